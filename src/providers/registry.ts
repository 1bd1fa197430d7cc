import type { AnyHandler } from "./handler";
import { type ResourceType, resourceType } from "./lifecycle/provider";

/** Every resource type, with the module that exports its handler. A module is loaded when its type is first used. */
const MODULES: Readonly<Record<string, string>> = {
  ClusterPolicy: "./compute/cluster-policy",
  Cluster: "./compute/cluster",
  InstancePool: "./compute/instance-pool",
  Library: "./compute/library",
  Entitlements: "./access/entitlements",
  GroupMembers: "./access/group-members",
  Group: "./access/group",
  Permissions: "./access/permissions",
  SecretAcl: "./access/secret-acl",
  SecretScope: "./access/secret-scope",
  Secret: "./access/secret",
  ServicePrincipal: "./access/service-principal",
  Token: "./access/token",
  User: "./access/user",
  InstanceProfile: "./roles/instance-profile",
  Roles: "./roles/roles",
  RuleSet: "./roles/rule-set",
  FederationPolicy: "./credentials/federation-policy",
  ServicePrincipalSecret: "./credentials/service-principal-secret",
  Directory: "./files/directory",
  Notebook: "./files/notebook",
  WorkspaceFile: "./files/workspace-file",
  WorkspaceFolder: "./files/folder/folder",
  Job: "./jobs/job",
  AwsCredentials: "./account/aws-parts",
  AwsStorage: "./account/aws-parts",
  CustomerManagedKey: "./account/customer-managed-key",
  Metastore: "./account/metastore",
  MetastoreAssignment: "./account/metastore-assignment",
  AwsNetwork: "./account/network",
  GcpNetwork: "./account/network",
  PrivateAccessSettings: "./account/private-access-settings",
  VpcEndpoint: "./account/vpc-endpoint",
  WorkspaceAssignment: "./account/workspace-assignment",
  AwsWorkspace: "./account/workspace",
  GcpWorkspace: "./account/workspace",
  AccessConnector: "./azure/access-connector",
  AzureWorkspace: "./azure/workspace",
  Catalog: "./catalog/data-objects",
  Grants: "./catalog/grants",
  RegisteredModel: "./catalog/data-objects",
  Schema: "./catalog/data-objects",
  Volume: "./catalog/data-objects",
  ServiceCredential: "./catalog/credentials",
  StorageCredential: "./catalog/credentials",
  ExternalConnection: "./catalog/external-connection",
  ExternalLocation: "./catalog/external-location",
  IpAccess: "./ip-access/ip-access",
  Pipeline: "./pipelines/pipeline",
  NetworkConnectivityConfig: "./networking/network-connectivity-config",
  NetworkPolicy: "./networking/network-policy",
  PrivateEndpointRule: "./networking/private-endpoint-rule",
  WorkspaceNetwork: "./networking/workspace-network",
  Query: "./sql/query",
  AccountSettings: "./settings/typed-settings",
  WorkspaceConf: "./settings/workspace-conf",
  WorkspaceSettings: "./settings/typed-settings",
  SqlWarehouse: "./warehouses/warehouse",
  Alert: "./sql/alert",
  Dashboard: "./sql/dashboard",
  VolumeFile: "./volume-files/volume-file",
  Elastigroup: "./spot/elastigroup",
};

/** The types that a class declares beside itself. They stand for no object, and no program declares one. */
const COMPANIONS: Readonly<Record<string, string>> = {
  WorkspaceFolderCleanup: "./files/folder/cleanup",
};

export const TYPE_NAMES: readonly string[] = Object.keys(MODULES);

export function handlerOf(type: string): AnyHandler {
  const modules = Object.hasOwn(COMPANIONS, type) ? COMPANIONS : MODULES;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- The engine's calls cannot wait for an import.
  const exported = Object.hasOwn(modules, type) ? (require(modules[type] ?? "") as object) : {};
  const handler = (Object.values(exported) as (Partial<AnyHandler> | undefined)[]).find(
    (each) => each?.definition?.type === type,
  );
  if (handler) return handler as AnyHandler;
  throw new Error(
    `The installed pulumi-plumbline has no resource ${type}. Upgrade it to the version that made this stack.`,
  );
}

export function resourceTypeOf(type: string): ResourceType {
  return resourceType(handlerOf(type));
}

/** Loads every type. */
export function resourceTypes(): ResourceType[] {
  return TYPE_NAMES.map(resourceTypeOf);
}
