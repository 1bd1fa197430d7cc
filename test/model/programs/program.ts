import _ from "lodash";
import { UNKNOWN } from "../../../src/diff/index.js";
import type { Declare, Declared, Program, ResourceOptions } from "../../direct/index.js";

export const GROUPS = ["data", "ops", "sales"];
export const USERS = GROUPS.map((group) => `${group}@example.com`);
export const TEAM = "team";

/** One resource of a small program. What its `values` mean depends on its kind. */
export interface Spec {
  readonly kind: KindName;
  readonly name: string;
  readonly values: readonly string[];
  /** The resource that it sits in or on. */
  readonly parent?: string;
  /** It names its parent as plain text and does not depend on it, where the parent has a name. */
  readonly isLoose?: boolean;
  readonly adopts?: boolean;
  readonly options?: Pick<
    ResourceOptions,
    "protect" | "deleteBeforeReplace" | "replacementTrigger" | "aliases" | "import"
  >;
}

/** How the engine comes to a resource in one deploy, after the one before it in the order. */
export type Arrival = "at once" | "reached later" | "resolved later" | "made later";

/** How a program declares one kind of resource, and what must then exist. */
interface Blueprint {
  readonly type: string;
  readonly parent?: string;
  readonly choices: readonly string[];
  /** It takes any number of the choices, where others take one. */
  readonly isList?: true;
  /** No two resources may declare one such object. */
  readonly isObject?: true;
  /** What children know it by, if that is not an id that the service picks. */
  address?(value: string, parent: string): string;
  args(values: readonly string[], parent: string, userIds: Record<string, string>): object;
  /** What must exist while it is declared. */
  items(values: readonly string[], parent: string): string[];
}

const grants = (groups: readonly string[], permissionLevel: string) =>
  groups.map((groupName) => ({ groupName, permissionLevel }));
const pypi = (name: string) => ({ pypi: { package: name } });
const each = (word: string) => (values: readonly string[], parent: string) =>
  values.map((value) => _.compact([word, parent, value]).join(" "));
const SMALL_CLUSTER = { sparkVersion: "16.4.x-scala2.12", nodeTypeId: "m5d.large", numWorkers: 1 };
const LIBRARIES = ["polars", "numpy"];
const ENTITLEMENTS = ["allowClusterCreate", "databricksSqlAccess"];
const entitled = (values: readonly string[]) => Object.fromEntries(values.map((field) => [field, true]));

export const KINDS = {
  cluster: {
    type: "Cluster",
    choices: LIBRARIES,
    isList: true,
    isObject: true,
    args: (values) => ({
      ...SMALL_CLUSTER,
      clusterName: "etl",
      autoterminationMinutes: 0,
      libraries: values.map(pypi),
    }),
    items: (values) => ["cluster", ...each("library")(values, "")],
  },
  library: {
    type: "Library",
    parent: "cluster",
    choices: LIBRARIES,
    args: ([name = ""], clusterId) => ({ clusterId, ...pypi(name) }),
    items: each("library"),
  },
  tokens: {
    type: "Permissions",
    choices: GROUPS,
    isList: true,
    args: (values) => ({ authorization: "tokens", accessControls: grants(values, "CAN_USE") }),
    items: each("tokens"),
  },
  group: {
    type: "Group",
    choices: ENTITLEMENTS,
    isList: true,
    isObject: true,
    args: (values) => ({ displayName: TEAM, ...entitled(values) }),
    items: (values) => ["group", ...each("entitlement")(values, "")],
  },
  members: {
    type: "GroupMembers",
    parent: "group",
    choices: USERS,
    isList: true,
    args: (values, groupId, userIds) => ({ groupId, memberIds: values.map((name) => userIds[name]) }),
    items: each("member"),
  },
  entitlements: {
    type: "Entitlements",
    parent: "group",
    choices: ENTITLEMENTS,
    isList: true,
    args: (values, groupId) => ({ groupId, ...entitled(values) }),
    items: each("entitlement"),
  },
  teamGrant: {
    type: "Permissions",
    parent: "group",
    choices: ["/shared-by-hand"],
    args: ([directoryPath]) => ({ directoryPath, accessControls: grants([TEAM], "CAN_READ") }),
    items: (values) => values.map((path) => `grant ${path} ${TEAM}`),
  },
  scope: {
    type: "SecretScope",
    choices: ["red", "green", "blue"],
    isObject: true,
    address: (name) => name,
    args: ([name]) => ({ name }),
    items: each("scope"),
  },
  secret: {
    type: "Secret",
    parent: "scope",
    choices: ["password", "key"],
    isObject: true,
    args: ([key], scope) => ({ scope, key, stringValue: "swordfish" }),
    items: each("secret"),
  },
  acl: {
    type: "SecretAcl",
    parent: "scope",
    choices: GROUPS,
    args: ([principal], scope) => ({ scope, principal, permission: "READ" }),
    items: each("acl"),
  },
  directory: {
    type: "Directory",
    choices: ["/north", "/south"],
    address: (path) => path,
    args: ([path]) => ({ path, deleteRecursive: true }),
    items: each("path"),
  },
  notebook: {
    type: "Notebook",
    parent: "directory",
    choices: ["/ingest", "/report"],
    isObject: true,
    address: (name, directory) => directory + name,
    args: ([name], directory) => ({ path: directory + name, content: "SELECT 1", language: "SQL" }),
    items: ([name], directory) => [`path ${directory}${name}`],
  },
  pinnedNotebook: {
    type: "Notebook",
    choices: ["/north/pinned", "/south/pinned"],
    isObject: true,
    args: ([path]) => ({ path, content: "SELECT 1", language: "SQL" }),
    items: each("path"),
  },
  grant: {
    type: "Permissions",
    parent: "notebook",
    choices: GROUPS,
    isList: true,
    args: (values, notebookPath) => ({ notebookPath, accessControls: grants(values, "CAN_READ") }),
    items: each("grant"),
  },
  job: {
    type: "Job",
    choices: ["etl", "etl-legacy", "nightly"],
    isObject: true,
    args: ([name]) => ({ name, tasks: [{ taskKey: "a", notebookTask: { notebookPath: "/a" } }] }),
    items: each("job"),
  },
} satisfies Record<string, Blueprint>;

export type KindName = keyof typeof KINDS;

export const kindOf = ({ kind }: Pick<Spec, "kind">): Blueprint => KINDS[kind];

const parentOf = (specs: readonly Spec[], { parent }: Spec) => specs.find(({ name }) => name === parent);

export function addressOf(specs: readonly Spec[], spec: Spec | undefined): string {
  return (spec && kindOf(spec).address?.(spec.values[0] ?? "", addressOf(specs, parentOf(specs, spec)))) ?? "";
}

export function itemsOf(specs: readonly Spec[], spec: Spec): string[] {
  return kindOf(spec).items(spec.values, addressOf(specs, parentOf(specs, spec)));
}

export const declaredBy = (specs: readonly Spec[]): string[] => _.uniq(specs.flatMap((spec) => itemsOf(specs, spec)));

/** Every parent is there, and no object is declared twice. */
export function isValid(specs: readonly Spec[]): boolean {
  const objects = specs.filter((spec) => kindOf(spec).isObject).map((spec) => itemsOf(specs, spec)[0]);
  const hasParents = specs.every((spec) => parentOf(specs, spec)?.kind === kindOf(spec).parent);
  return hasParents && _.uniq(objects).length === objects.length;
}

function isLoose(specs: readonly Spec[], spec: Spec): boolean {
  return spec.isLoose === true && (addressOf(specs, parentOf(specs, spec)) !== "" || spec.kind === "teamGrant");
}

function withDependencies(specs: readonly Spec[], spec: Spec): Spec[] {
  const parent = parentOf(specs, spec);
  return parent && !isLoose(specs, spec) ? [...withDependencies(specs, parent), spec] : [spec];
}

/** The resources in this order, but with each after a parent that it depends on. */
export function programOf(
  specs: readonly Spec[],
  arrivals: readonly Arrival[],
  userIds: Record<string, string>,
): Program {
  return async (declare: Declare) => {
    const declared = new Map<string, Promise<Declared>>();
    let previous: Promise<unknown> = Promise.resolve();

    for (const spec of _.uniq(specs.flatMap((each) => withDependencies(specs, each)))) {
      const [kind, parent] = [kindOf(spec), parentOf(specs, spec)];
      const arrival = arrivals[declared.size % arrivals.length];
      if (arrival === "made later") await previous;

      const argsIn = (address: string) => ({
        ...kind.args(spec.values, address, userIds),
        ...(spec.adopts && kind.isObject && { ifExists: "adopt" }),
      });
      const dependency = parent && !isLoose(specs, spec) ? declared.get(parent.name) : undefined;
      const plain = argsIn(addressOf(specs, parent));
      // After a failure the engine does not reach the resource, so its arguments no longer matter.
      const awaited = dependency ?? (arrival === "resolved later" ? previous.then(_.noop) : undefined);
      const later = awaited?.then((made) => (made ? argsIn(made.id) : plain), _.constant(plain));
      const isOutput = (key: string) =>
        dependency ? !_.isEqual(plain[key], argsIn("?")[key]) : key !== "authorization";
      const args = _.mapValues(plain, (value, key) =>
        later && isOutput(key) ? later.then((all) => (String(all[key]).includes(UNKNOWN) ? UNKNOWN : all[key])) : value,
      );
      const reachedAfter = arrival === "at once" ? undefined : previous;
      const result = declare(kind.type, spec.name, args, {
        ...spec.options,
        dependsOn: _.compact([dependency]),
        reachedAfter,
      });
      declared.set(spec.name, result);
      previous = result;
    }
    await Promise.all(declared.values());
  };
}
