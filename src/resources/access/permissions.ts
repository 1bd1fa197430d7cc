import type * as pulumi from "@pulumi/pulumi";
import { mapValues } from "lodash";
import { z } from "zod";
import { ignoringCase, inPlace, keyedBy, numberOrText, option, replace, normalisedText } from "../../diff";
import type { Cluster, ClusterPolicy, InstancePool } from "../compute";
import { INSTEAD_OF_PROVIDER_CONFIG, workspaceField, workspaceRule } from "../connections";
import {
  type Definition,
  exactlyOneOf,
  exclusiveField,
  type Inputs,
  numericId,
  oneOf,
  type Outputs,
  presenceIn,
  Resource,
  text,
} from "../core";
import type { Directory, Notebook, WorkspaceFile, WorkspaceFolder } from "../files";
import { absolutePath, plainPath } from "../files/path";
import type { Job } from "../jobs";
import type { Pipeline } from "../pipelines";
import type { Alert, Dashboard, Query } from "../sql";
import type { SqlWarehouse } from "../warehouses";
import { grantClaims } from "./permissions-claims";
import { accessControl, adviseOnLevels, entryChecks, type Principal, principalKey } from "./permissions-entries";
import type { ObjectType } from "./permissions-levels";
import { isAuthorization, OBJECT_FIELDS, objectTypeOf, TYPE_NAMES } from "./permissions-objects";

const schema = z.strictObject({
  ...workspaceField,
  /** Who gets which level. Only the principals named here are owned. */
  accessControls: z.array(accessControl),
  /** The object is this cluster. */
  clusterId: text.optional(),
  /** The object is this job. Its id may be a number or text. */
  jobId: numericId.optional(),
  /** The object is this instance pool. */
  instancePoolId: text.optional(),
  /** The object is this cluster policy. */
  clusterPolicyId: text.optional(),
  /** The object is this pipeline. */
  pipelineId: text.optional(),
  /** The object is this SQL warehouse. */
  sqlEndpointId: text.optional(),
  /** The object is this saved query. */
  sqlQueryId: text.optional(),
  /** The object is this alert. */
  alertV2Id: text.optional(),
  /** The object is this dashboard. */
  dashboardId: text.optional(),
  /** The object is the directory at this path. What it holds inherits the grants. */
  directoryPath: absolutePath.optional(),
  /** The object is the notebook at this path. */
  notebookPath: absolutePath.optional(),
  /** The object is the workspace file at this path. */
  workspaceFilePath: absolutePath.optional(),
  /** The grants are to use `"tokens"`, or to sign in with `"passwords"`. */
  authorization: oneOf("tokens", "passwords").optional(),
  /** Any other type of object, as the API's paths name it, such as `"serving-endpoints"` or `"experiments"`. */
  objectType: oneOf(...TYPE_NAMES).optional(),
  /** The id of the object of `objectType`. */
  objectId: z.union([text, z.int().min(0)], { error: "must be text or a whole number" }).optional(),
  ...exclusiveField,
});

export type PermissionsDeclaration = z.infer<typeof schema>;

const MOVED = "the grants are made on the new object, and revoked on the old";
const byId = replace(MOVED, { as: numberOrText });
const byPath = replace(MOVED, { as: normalisedText(plainPath) });
const name = inPlace({ as: ignoringCase });

/** The arguments by which `@pulumi/databricks` names the other types. */
const OFFICIAL_FIELDS: Readonly<Record<string, ObjectType>> = {
  appName: "apps",
  databaseInstanceName: "database-instances",
  databaseProjectName: "database-projects",
  directoryId: "directories",
  experimentId: "experiments",
  knowledgeAssistantId: "knowledge-assistants",
  notebookId: "notebooks",
  registeredModelId: "registered-models",
  repoId: "repos",
  repoPath: "repos",
  servingEndpointId: "serving-endpoints",
  sqlAlertId: "sql/alerts",
  sqlDashboardId: "dbsql-dashboards",
  supervisorAgentId: "supervisor-agents",
  vectorSearchEndpointId: "vector-search-endpoints",
  workspaceFileId: "files",
};

export const permissionsDefinition: Definition<PermissionsDeclaration> = {
  type: "Permissions",
  schema,
  shownInId: [...OBJECT_FIELDS.filter((field) => !field.endsWith("Path")), "objectType"],
  rules: {
    workspace: workspaceRule,
    accessControls: inPlace({ as: keyedBy((entry) => principalKey(entry as Principal)) }),
    "accessControls.userName": name,
    "accessControls.groupName": name,
    "accessControls.servicePrincipalName": name,
    clusterId: byId,
    jobId: byId,
    instancePoolId: byId,
    clusterPolicyId: byId,
    pipelineId: byId,
    sqlEndpointId: byId,
    sqlQueryId: byId,
    alertV2Id: byId,
    dashboardId: byId,
    directoryPath: byPath,
    notebookPath: byPath,
    workspaceFilePath: byPath,
    authorization: byId,
    objectType: replace(MOVED, { as: normalisedText(objectTypeOf) }),
    objectId: byId,
    exclusive: option(),
  },
  collection: "accessControls",
  references: {
    clusterId: { as: "cluster", to: { Cluster: "id" } },
    jobId: { as: "job", to: { Job: "id" } },
    instancePoolId: { as: "instancePool", to: { InstancePool: "id" } },
    clusterPolicyId: { as: "clusterPolicy", to: { ClusterPolicy: "id" } },
    pipelineId: { as: "pipeline", to: { Pipeline: "id" } },
    sqlEndpointId: { as: "warehouse", to: { SqlWarehouse: "id" } },
    sqlQueryId: { as: "query", to: { Query: "id" } },
    alertV2Id: { as: "alert", to: { Alert: "id" } },
    dashboardId: { as: "dashboard", to: { Dashboard: "id" } },
    directoryPath: { as: "directory", to: { Directory: "id", WorkspaceFolder: "id" }, holds: true },
    notebookPath: { as: "notebook", to: { Notebook: "id" }, holds: true },
    workspaceFilePath: { as: "workspaceFile", to: { WorkspaceFile: "id" }, holds: true },
    "accessControls.*.userName": { to: { User: "userName", ServicePrincipal: "applicationId" }, holds: true },
    "accessControls.*.groupName": { to: { Group: "displayName" }, holds: true },
    "accessControls.*.servicePrincipalName": { to: { ServicePrincipal: "applicationId" }, holds: true },
  },
  claims: grantClaims,
  insteadOf: {
    ...INSTEAD_OF_PROVIDER_CONFIG,
    ...mapValues(OFFICIAL_FIELDS, (type) => `Give objectType: "${type}" and objectId instead.`),
  },
  checks: [
    (args, report) => exactlyOneOf(presenceIn(args), OBJECT_FIELDS, report),
    (args, report) => {
      if ("objectType" in args !== "objectId" in args)
        report([], "needs objectType and objectId together, or neither.");
    },
    (args, report) => {
      if (
        args.objectType === "authorization" &&
        !["tokens", "passwords", undefined].includes(args.objectId?.toString())
      )
        report("objectId", 'must be "tokens" or "passwords" for this objectType. Give any other as authorization.');
    },
    ({ objectType }, report) => {
      // It becomes part of a path.
      if (objectType !== undefined && !/^[\w-]+(\/[\w-]+)*$/.test(objectType))
        report("objectType", 'must be words of letters, digits, - and _, as in "sql/warehouses".');
    },
    ({ directoryPath = "/" }, report) => {
      if (plainPath(directoryPath) === "/Shared")
        report("directoryPath", "is /Shared, whose grants cannot be changed. Use a directory outside it.");
    },
    ...entryChecks,
  ],
  advice: [
    adviseOnLevels,
    ({ args, changes, fields, renamed }) => {
      if (!isAuthorization(args, "tokens")) return undefined;
      // A grant follows its group through a rename, so nobody loses anything if the new name is declared.
      const keyOf = (groupName: string): string => principalKey({ groupName });
      const declared = args.accessControls.map(principalKey);
      const kept = [...renamed("Group")].flatMap(([from, to]) => (declared.includes(keyOf(to)) ? keyOf(from) : []));
      const removals = changes.filter(
        ({ kind, path: [field, key = ""] }) => kind === "removed" && field === "accessControls" && !kept.includes(key),
      );
      return removals.length > 0
        ? `takes token use from ${fields(removals)}. Whoever loses it has their tokens revoked for good.`
        : undefined;
    },
    ({ args, applied }) =>
      args.exclusive && !applied?.exclusive && isAuthorization(args, "tokens")
        ? "takes token use from all that it does not name, as exclusive is set. Their tokens are revoked for good."
        : undefined,
  ],
};

export interface PermissionsArgs extends Inputs<PermissionsDeclaration> {
  /** The cluster, in place of `clusterId`. It brings its workspace. */
  cluster?: pulumi.Input<Cluster>;
  /** The job, in place of `jobId`. It brings its workspace. */
  job?: pulumi.Input<Job>;
  /** The pool, in place of `instancePoolId`. It brings its workspace. */
  instancePool?: pulumi.Input<InstancePool>;
  /** The policy, in place of `clusterPolicyId`. It brings its workspace. */
  clusterPolicy?: pulumi.Input<ClusterPolicy>;
  /** The pipeline, in place of `pipelineId`. It brings its workspace. */
  pipeline?: pulumi.Input<Pipeline>;
  /** The SQL warehouse, in place of `sqlEndpointId`. It brings its workspace. */
  warehouse?: pulumi.Input<SqlWarehouse>;
  /** The saved query, in place of `sqlQueryId`. It brings its workspace. */
  query?: pulumi.Input<Query>;
  /** The alert, in place of `alertV2Id`. It brings its workspace. */
  alert?: pulumi.Input<Alert>;
  /** The dashboard, in place of `dashboardId`. It brings its workspace. */
  dashboard?: pulumi.Input<Dashboard>;
  /** The directory or the folder of code, in place of `directoryPath`. It brings its workspace. */
  directory?: pulumi.Input<Directory | WorkspaceFolder>;
  /** The notebook, in place of `notebookPath`. It brings its workspace. */
  notebook?: pulumi.Input<Notebook>;
  /** The file, in place of `workspaceFilePath`. It brings its workspace. */
  workspaceFile?: pulumi.Input<WorkspaceFile>;
}

export interface Permissions extends Outputs<PermissionsDeclaration> {}

/**
 * Grants on one object. It owns only the principals that it names, so several resources and stacks may share an object.
 * The owner, the admins and the deploying identity keep their access, even with `exclusive`.
 *
 * @example
 * declare const etl: Cluster;
 * new Permissions("etl", {
 *   cluster: etl,
 *   accessControls: [
 *     { groupName: "data-engineers", permissionLevel: "CAN_RESTART" },
 *     { userName: "ada@example.com", permissionLevel: "CAN_MANAGE" },
 *   ],
 * });
 */
export class Permissions extends Resource {
  constructor(name: string, args: PermissionsArgs, opts?: pulumi.CustomResourceOptions) {
    super(permissionsDefinition, name, args, opts);
  }
}
