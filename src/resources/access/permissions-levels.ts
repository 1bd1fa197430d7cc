export const OWNER = "IS_OWNER";
export const MANAGE = "CAN_MANAGE";

/** Levels of which each gives all that those before it give. */
type Ladder = readonly string[];

const can = (...levels: string[]): Ladder => levels.map((level) => `CAN_${level}`);
const owned = (...levels: string[]): Ladder => [...can(...levels, "MANAGE"), OWNER];

const CONTENT = [can("READ", "RUN", "EDIT", "MANAGE")];
const USABLE = [can("USE", "MANAGE")];
const AGENT = [can("QUERY", "MANAGE")];

/** The levels of each type of object, by the type's name in the API's paths. Two that share no ladder have no known order. */
const LADDERS = {
  alertsv2: CONTENT,
  apps: USABLE,
  authorization: [can("USE")],
  "cluster-policies": [can("USE")],
  clusters: [can("ATTACH_TO", "RESTART", "MANAGE")],
  dashboards: CONTENT,
  "database-instances": USABLE,
  "database-projects": USABLE,
  "dbsql-dashboards": CONTENT,
  directories: CONTENT,
  experiments: [can("READ", "EDIT", "MANAGE")],
  files: CONTENT,
  // Its levels are not published.
  genie: [],
  "instance-pools": [can("ATTACH_TO", "MANAGE")],
  jobs: [owned("VIEW", "MANAGE_RUN"), owned("VIEW", "EDIT")],
  "knowledge-assistants": AGENT,
  notebooks: CONTENT,
  pipelines: [owned("VIEW", "RUN"), owned("VIEW", "EDIT")],
  "registered-models": [
    can("READ", "EDIT", "MANAGE_STAGING_VERSIONS", "MANAGE_PRODUCTION_VERSIONS", "MANAGE"),
    can("CREATE_REGISTERED_MODEL", "MANAGE"),
  ],
  repos: CONTENT,
  "serving-endpoints": [can("VIEW", "QUERY", "MANAGE")],
  "sql/alerts": CONTENT,
  "sql/queries": CONTENT,
  "sql/warehouses": [owned("VIEW", "MONITOR"), owned("USE", "MONITOR")],
  "supervisor-agents": AGENT,
  "vector-search-endpoints": [can("USE", "MANAGE"), can("CREATE", "MANAGE")],
  "zero-ops-agents": [can("VIEW", "MANAGE"), can("MANAGE_INSIGHTS", "MANAGE")],
} satisfies Record<string, readonly Ladder[]>;

export type ObjectType = keyof typeof LADDERS;

export const OBJECT_TYPES = Object.keys(LADDERS);

/** Levels that the API has, and that it documents for no type. */
const UNPLACED_LEVELS = can("BIND", "CREATE_APP", "EDIT_METADATA", "MONITOR_ONLY", "VIEW_METADATA");

export const LEVELS = [...new Set([...OBJECT_TYPES.flatMap(levelsOf), ...UNPLACED_LEVELS])].sort() as [
  string,
  ...string[],
];

/** The levels that a type is known to have. An unknown type has none. */
export function levelsOf(type: string): string[] {
  const levels = [...new Set(laddersOf(type).flat())];
  return levels.sort((a, b) => [MANAGE, OWNER].indexOf(a) - [MANAGE, OWNER].indexOf(b));
}

/** Whether `to` is another level that is known to give all that `from` gives. An owner may do everything. */
export function isRaise(type: string, from: string, to: string): boolean {
  if (to === OWNER) return from !== OWNER;
  return laddersOf(type).some((ladder) => ladder.includes(from) && ladder.indexOf(from) < ladder.indexOf(to));
}

function laddersOf(type: string): readonly Ladder[] {
  return Object.hasOwn(LADDERS, type) ? LADDERS[type as ObjectType] : [];
}
