import _ from "lodash";
import { SMALL_CLUSTER } from "../contract/subjects/compute.js";
import type { Difference } from "./argument-types.js";

const account = { accountId: "00000000-0000-0000-0000-000000000000" };
const warehouseId = "1234567890abcdef";
const table = { sourceTable: "orders", destinationCatalog: "sales", destinationSchema: "raw" };

/** Our types that take the arguments of an official one: its name if that differs, and arguments that are valid. */
export const COMPARED: Record<string, { official?: string; args: object }> = {
  Cluster: { args: SMALL_CLUSTER },
  Library: { args: { clusterId: "0101-000000-abcdefgh", jar: "/Volumes/main/code/etl.jar" } },
  ClusterPolicy: { args: { definition: "{}", libraries: [{ jar: "/Volumes/main/code/etl.jar" }] } },
  InstancePool: { args: { nodeTypeId: "m5d.large" } },
  Pipeline: {
    args: { catalog: "sales", schema: "raw", ingestionDefinition: { connectionName: "crm", objects: [{ table }] } },
  },
  SqlWarehouse: { official: "SqlEndpoint", args: { clusterSize: "Small" } },
  Query: { args: { warehouseId, queryText: "SELECT 1" } },
  Alert: {
    official: "AlertV2",
    args: {
      warehouseId,
      queryText: "SELECT 1 AS one",
      evaluation: { source: { name: "one" }, comparisonOperator: "EQUAL", threshold: { value: { doubleValue: 2 } } },
      schedule: { quartzCronSchedule: "0 0 7 * * ?", timezoneId: "UTC" },
    },
  },
  Dashboard: { args: { warehouseId, serializedDashboard: "{}" } },
  VolumeFile: { official: "File", args: { path: "/Volumes/main/default/libs/setup.sh", content: "echo 1" } },
  WorkspaceConf: { args: { customConfig: { maxTokenLifetimeDays: "90" } } },
  InstanceProfile: { args: { instanceProfileArn: "arn:aws:iam::123456789012:instance-profile/etl" } },
  RuleSet: { official: "AccessControlRuleSet", args: { groupId: "42", grantRules: [] } },
  ServicePrincipalSecret: { args: { servicePrincipalId: "42" } },
  FederationPolicy: {
    official: "ServicePrincipalFederationPolicy",
    args: { account, oidcPolicy: { issuer: "https://issuer.example.com" } },
  },
  NetworkConnectivityConfig: { official: "MwsNetworkConnectivityConfig", args: { account, region: "eu-west-1" } },
  PrivateEndpointRule: {
    official: "MwsNccPrivateEndpointRule",
    args: { account, networkConnectivityConfigId: "config", gcpEndpoint: { allVpcScServices: true } },
  },
  NetworkPolicy: {
    official: "AccountNetworkPolicy",
    args: { account, egress: { networkAccess: { restrictionMode: "FULL_ACCESS" } } },
  },
};

/** Spells a path as the manual does, with one entry for an argument that many types or blocks share. */
export const asListed = (path: string): string =>
  path
    .replace(/^.*\.providerConfig$/, "*.providerConfig")
    .replace(
      /^Pipeline\..*\.(sequenceBies|daysOfWeeks|connectorOptions|fanoutOptions|workdayReport.*)$/,
      "Pipeline.*.$1",
    );

const each = (type: string, fields: string, advice: string) =>
  Object.fromEntries(fields.split(" ").map((field) => [`${type}.${field}`, advice]));

/** Each argument that only `@pulumi/databricks` takes, with what its refusal must say to do. */
export const ONLY_THEIRS: Record<string, string> = {
  "*.providerConfig": "workspace: { host, workspaceId }",
  "Cluster.clearCloudAttributesOnRemove": "Remove it: attributes that are no longer declared are always cleared",
  "Cluster.clusterMountInfos": "pass cluster_mount_infos in extra",
  "Cluster.idempotencyToken": "use ifExists or import",
  "Library.libraryId": "Remove it: declaring a library that is installed takes it over",
  "InstancePool.instancePoolFleetAttributes": "Give a fleet as nodeTypeId",
  "InstancePool.instancePoolId": "use the import option",

  "Pipeline.allowDuplicateNames": 'ifExists: "createAnother"',
  "Pipeline.filters.excludes": "exclude?",
  "Pipeline.filters.includes": "include?",
  "Pipeline.gatewayDefinition.connectionId": "Give connectionName",
  "Pipeline.gatewayDefinition.connectionParameters": "goes in extra",
  "Pipeline.libraries[].whl": "environment.dependencies",
  "Pipeline.pipelineId": "use the import option",
  "Pipeline.trigger": "Set continuous",
  "Pipeline.*.connectorOptions": "as connector_options",
  "Pipeline.*.daysOfWeeks": "daysOfWeek?",
  "Pipeline.*.fanoutOptions": "goes in extra",
  "Pipeline.*.sequenceBies": "sequenceBy?",
  ...each("Pipeline.*.workdayReportParameters", "incremental reportParameters", "Remove it"),
  ...each("Pipeline", "cause clusterId creatorUserName health lastModified latestUpdates", "Remove it"),
  ...each("Pipeline", "expectedLastModified ingestionDefinition.sourceType runAsUserName state url", "Remove it"),
  "Pipeline.deployment": "Remove it",
  "Pipeline.ingestionDefinition.sourceConfigurations": "as source_configurations",

  "SqlWarehouse.dataSourceId": "by warehouseId",
  "SqlWarehouse.sqlEndpointId": "use the import option",
  "SqlWarehouse.tags.customTags": "Give tags as a map",
  "Alert.runAsUserName": "Give runAs",
  ...each("Alert.evaluation", "lastEvaluatedAt state", "Remove it"),
  ...each("Alert.evaluation.notification", "effectiveNotifyOnOk effectiveRetriggerSeconds", "Remove it"),
  ...each("Dashboard", "etag md5", "Remove it"),
  ...each("Dashboard", "createTime dashboardChangeDetected lifecycleState path updateTime", "Remove it"),
  "Dashboard.dashboardId": "use the import option",
  "VolumeFile.contentBase64": "as content, or a local file as source",
  ...each("VolumeFile", "md5 remoteFileModified", "Remove it"),

  "RuleSet.api": "Give workspace or account",
  "ServicePrincipalSecret.api": "Give workspace or account",
  "ServicePrincipalSecret.expireTime": "Set lifetime",
  "ServicePrincipalSecret.servicePrincipalSecretId": "Remove it",
  ...each("ServicePrincipalSecret", "createTime secret secretHash status updateTime", "Remove it"),

  "NetworkConnectivityConfig.accountId": "account: { accountId }",
  "NetworkConnectivityConfig.egressConfig": "Declare a PrivateEndpointRule",
  ...each("NetworkConnectivityConfig", "creationTime updatedTime", "Remove it"),
  "NetworkConnectivityConfig.networkConnectivityConfigId": "use the import option",
  "PrivateEndpointRule.gcpEndpoint.pscEndpointUri": "Remove it",
  "NetworkPolicy.accountId": "account: { accountId }",
  "NetworkPolicy.ingress": "set it in the account console",
  "NetworkPolicy.ingressDryRun": "as ingress_dry_run",
};

const REQUIRED_HERE = [
  "InstancePool.nodeTypeId",
  "Pipeline.notifications[].alerts",
  "Pipeline.notifications[].emailRecipients",
  "SqlWarehouse.channel.name",
  "WorkspaceConf.customConfig",
  "RuleSet.grantRules",
  "FederationPolicy.oidcPolicy",
  "PrivateEndpointRule.gcpEndpoint.googleApiEndpoints.endpoints",
  "NetworkPolicy.egress",
];

/** All that keeps a program for `@pulumi/databricks` from compiling here. */
export const DIFFERENCES: Record<string, Difference> = {
  ..._.mapValues(ONLY_THEIRS, () => "only theirs" as const),
  ...Object.fromEntries(REQUIRED_HERE.map((path) => [path, "required here" as const])),
  "FederationPolicy.servicePrincipalId": "another type",
};
