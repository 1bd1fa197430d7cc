import { plainPath } from "../files/path";

const can = (...levels: string[]): string[] => levels.map((level) => `CAN_${level}`);

export const OWNER = "IS_OWNER";
export const MANAGE = "CAN_MANAGE";

const CONTENT = can("READ", "RUN", "EDIT", "MANAGE");
const USABLE = can("USE", "MANAGE");
const AGENT = can("QUERY", "MANAGE");

/** The levels of each type of object, by the type's name in the API's paths. */
export const LEVELS = {
  alertsv2: CONTENT,
  apps: USABLE,
  authorization: can("USE"),
  "cluster-policies": can("USE"),
  clusters: can("ATTACH_TO", "RESTART", "MANAGE"),
  dashboards: CONTENT,
  "database-instances": USABLE,
  "database-projects": USABLE,
  "dbsql-dashboards": CONTENT,
  directories: CONTENT,
  experiments: can("READ", "EDIT", "MANAGE"),
  files: CONTENT,
  "instance-pools": can("ATTACH_TO", "MANAGE"),
  jobs: [...can("VIEW", "MANAGE_RUN", "MANAGE"), OWNER],
  "knowledge-assistants": AGENT,
  notebooks: CONTENT,
  pipelines: [...can("VIEW", "RUN", "MANAGE"), OWNER],
  "registered-models": can("READ", "EDIT", "MANAGE_STAGING_VERSIONS", "MANAGE_PRODUCTION_VERSIONS", "MANAGE"),
  repos: CONTENT,
  "serving-endpoints": can("VIEW", "QUERY", "MANAGE"),
  "sql/alerts": CONTENT,
  "sql/queries": CONTENT,
  "sql/warehouses": [...can("VIEW", "MONITOR", "USE", "MANAGE"), OWNER],
  "supervisor-agents": AGENT,
  "vector-search-endpoints": USABLE,
} satisfies Record<string, string[]>;

export type ObjectType = keyof typeof LEVELS;

/** The vendor's SDKs list three types under shorter names. */
const ALIASES: Readonly<Record<string, ObjectType>> = {
  alerts: "sql/alerts",
  queries: "sql/queries",
  warehouses: "sql/warehouses",
};

export const TYPE_NAMES = [...Object.keys(LEVELS), ...Object.keys(ALIASES)].sort() as [string, ...string[]];

export function objectTypeOf(name: string): ObjectType {
  return ALIASES[name] ?? (name as ObjectType);
}

/** The arguments that name an object of one type. */
const TYPED_FIELDS = {
  clusterId: "clusters",
  jobId: "jobs",
  instancePoolId: "instance-pools",
  clusterPolicyId: "cluster-policies",
  directoryPath: "directories",
  notebookPath: "notebooks",
  workspaceFilePath: "files",
  authorization: "authorization",
} as const satisfies Record<string, ObjectType>;

type ObjectField = keyof typeof TYPED_FIELDS | "objectId";
export type Naming = { readonly [Field in ObjectField]?: string | number } & { readonly objectType?: string };

export const OBJECT_FIELDS = [...Object.keys(TYPED_FIELDS), "objectId"] as ObjectField[];

/** An object as the arguments name it. */
export interface Target {
  readonly type: ObjectType;
  /** Its id or, for one that goes by its path, that path. */
  readonly name: string;
  readonly isPath: boolean;
}

/** It reads no id, so it gives the type even in a preview that does not know the object yet. */
export function typeOf(args: Naming): ObjectType | undefined {
  const field = fieldOf(args);
  if (field !== "objectId") return TYPED_FIELDS[field];
  return args.objectType === undefined ? undefined : objectTypeOf(args.objectType);
}

export function targetOf(args: Naming): Target {
  const field = fieldOf(args);
  const isPath = field.endsWith("Path");
  const name = String(args[field]);
  return { type: typeOf(args) as ObjectType, name: isPath ? plainPath(name) : name, isPath };
}

/** Whether the arguments name `"tokens"` or `"passwords"`. */
export function isAuthorization(args: Naming, name: "tokens" | "passwords"): boolean {
  return typeOf(args) === "authorization" && targetOf(args).name === name;
}

function fieldOf(args: Naming): ObjectField {
  return OBJECT_FIELDS.find((field) => field in args) ?? "objectId";
}
