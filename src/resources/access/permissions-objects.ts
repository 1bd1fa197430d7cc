import { plainPath } from "../files/path";
import { OBJECT_TYPES, type ObjectType } from "./permissions-levels";

/** The vendor's SDKs list three types under shorter names. */
const ALIASES: Readonly<Record<string, ObjectType>> = {
  alerts: "sql/alerts",
  queries: "sql/queries",
  warehouses: "sql/warehouses",
};

export const TYPE_NAMES = [...OBJECT_TYPES, ...Object.keys(ALIASES)].sort() as [string, ...string[]];

export function objectTypeOf(name: string): string {
  return (Object.hasOwn(ALIASES, name) ? ALIASES[name] : undefined) ?? name;
}

/** The arguments that name an object of one type. */
const TYPED_FIELDS = {
  clusterId: "clusters",
  jobId: "jobs",
  instancePoolId: "instance-pools",
  clusterPolicyId: "cluster-policies",
  pipelineId: "pipelines",
  sqlEndpointId: "sql/warehouses",
  sqlQueryId: "sql/queries",
  alertV2Id: "alertsv2",
  dashboardId: "dashboards",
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
  /** It may be one that this version does not know. */
  readonly type: string;
  /** Its id or, for one that goes by its path, that path. */
  readonly name: string;
  readonly isPath: boolean;
}

/** It reads no id, so it gives the type even in a preview that does not know the object yet. */
export function typeOf(args: Naming): string | undefined {
  const field = fieldOf(args);
  if (field !== "objectId") return TYPED_FIELDS[field];
  return args.objectType === undefined ? undefined : objectTypeOf(args.objectType);
}

export function targetOf(args: Naming): Target {
  const field = fieldOf(args);
  const isPath = field.endsWith("Path");
  const name = String(args[field]);
  return { type: typeOf(args) ?? "", name: isPath ? plainPath(name) : name, isPath };
}

/** Whether the arguments name `"tokens"` or `"passwords"`. */
export function isAuthorization(args: Naming, name: "tokens" | "passwords"): boolean {
  return typeOf(args) === "authorization" && targetOf(args).name === name;
}

function fieldOf(args: Naming): ObjectField {
  return OBJECT_FIELDS.find((field) => field in args) ?? "objectId";
}
