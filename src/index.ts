export type { AccountConnection, Auth, WorkspaceConnection } from "./resources/connections";
export type { LookupOptions } from "./lookups/lookup";

export * from "./resources/access";
export * from "./resources/account";
export * from "./resources/catalog";
export * from "./resources/compute";
export * from "./resources/files";
export * from "./resources/jobs";
export * from "./resources/spot";
export * from "./resources/sql";
export * from "./resources/stack-connections";
export * from "./resources/azure";

export * from "./lookups/catalog";
export * from "./lookups/cluster";
export * from "./lookups/cluster-policy";
export * from "./lookups/current-user";
export * from "./lookups/external-location";
export * from "./lookups/group";
export * from "./lookups/instance-pool";
export * from "./lookups/job";
export * from "./lookups/metastore";
export * from "./lookups/node-type";
export * from "./lookups/schema";
export * from "./lookups/service-principal";
export * from "./lookups/spark-version";
export * from "./lookups/user";
