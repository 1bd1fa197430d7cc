import type { Listing } from "../verdict.js";

/** What the library sends or takes and the clients lack, by the reason to keep it all the same. */
export const ONLY_OURS: Listing = {
  file: "test/conformance/reasons/only-ours.ts",
  problem:
    "No vendor's client has these. Fix each name. If an argument (Type.argument) is sent under another name, " +
    "give its type a line in RESHAPED, in test/conformance/declarable.ts.",
  reasons: {
    "SCIM defines it for every read, and the client has it on lists and users. If ignored, the answer is only longer": [
      "GET /api/2.0/accounts/{account_id}/scim/v2/Groups/{id} ?attributes",
      "GET /api/2.0/accounts/{account_id}/scim/v2/ServicePrincipals/{id} ?attributes",
      "GET /api/2.0/preview/scim/v2/Groups/{id} ?attributes",
      "GET /api/2.0/preview/scim/v2/ServicePrincipals/{id} ?attributes",
    ],
    "The client has only the account's calls. Databricks' Terraform provider makes these from inside a workspace": [
      "DELETE /api/2.0/preview/permissionassignments/principals/{id}",
      "GET /api/2.0/preview/permissionassignments",
      "POST /api/2.0/preview/permissionassignments",
      "PUT /api/2.0/preview/permissionassignments/principals/{id}",
      "WorkspaceAssignment.groupName",
      "WorkspaceAssignment.servicePrincipalName",
      "WorkspaceAssignment.userName",
    ],
    "It goes into the path of a SCIM patch, or into the value of one of its operations, which has no model": [
      "Entitlements.allowClusterCreate",
      "Entitlements.allowInstancePoolCreate",
      "Entitlements.databricksSqlAccess",
      "Entitlements.groupId",
      "Entitlements.servicePrincipalId",
      "Entitlements.userId",
      "Entitlements.workspaceAccess",
      "Entitlements.workspaceConsume",
      "GroupMembers.groupId",
      "GroupMembers.memberIds",
      "Roles.groupId",
      "Roles.roles",
      "Roles.servicePrincipalId",
      "Roles.userId",
    ],
    "The client sends the conf as a plain map, which has no model. These are the keys that the subject uses": [
      "PATCH /api/2.0/workspace-conf enableExportNotebook",
      "PATCH /api/2.0/workspace-conf enableVerboseAuditLogs",
      "PATCH /api/2.0/workspace-conf maxTokenLifetimeDays",
      "PATCH /api/2.0/workspace-conf enableIpAccessLists",
    ],
    "It only sets off a replacement, and is not sent": ["ServicePrincipalSecret.timeRotating"],
    "The client sends it from its hand-written download, which has no model": [
      "GET /api/2.0/workspace/export ?direct_download",
    ],
    "The client says that omitting a pool's capacity reservation clears it, so a pool that has one sends it back": [
      "POST /api/2.0/instance-pools/edit azure_attributes",
    ],
    "No argument: ARM adds it to a workspace, and a PUT sends back what it read": [
      "azure.workspaceCustomParameters.enableFedRampCertification",
    ],
    "Spot's Python client cannot roll an ECS cluster. Its Go client and its help pages have the route": [
      "POST /aws/ec2/group/{id}/clusterRoll",
    ],
    "Spot's OpenAPI document or its Go client has it, and it is sent only if declared": [
      "PUT /aws/ec2/group/{id}/roll drainingTimeout",
      "spot.EcsAutoScaleConfiguration.shouldScaleDownNonServiceTasks",
      "spot.EcsAutoScalerDownConfiguration.maxScaleDownPercentage",
      "spot.LaunchSpecification.loadBalancerNames",
      "spot.ScalingPolicy.adjustment",
      "spot.Strategy.minimumInstanceLifetime",
      "spot.TargetTrackingPolicy.evaluationPeriods",
      "spot.TargetTrackingPolicy.extendedStatistic",
      "spot.TargetTrackingPolicy.maxCapacityPerScale",
      "spot.TargetTrackingPolicy.period",
      "spot.TargetTrackingPolicy.predictive",
    ],
    "Spot's Java client has it, and it is sent only if declared": ["spot.EcsConfiguration.optimizeImages"],
  },
};
