export type { AccountConnection, Auth, WorkspaceConnection } from "./resources/connections";
export type { LookupOptions } from "./resources/lookups/lookup";

export * from "./resources/account";
export * from "./resources/compute";
export { Permissions, type PermissionsArgs } from "./resources/access/permissions";
export type { AccessControl } from "./resources/access/permissions-entries";
export * from "./resources/files";
export * from "./resources/jobs";
export * from "./resources/lookups/cluster";
export * from "./resources/lookups/cluster-policy";
export * from "./resources/lookups/instance-pool";
export * from "./resources/lookups/job";
export * from "./resources/lookups/node-type";
export * from "./resources/lookups/spark-version";
export * from "./resources/stack-connections";
export * from "./resources/workspaces/azure";
