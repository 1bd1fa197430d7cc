import type { Listing } from "../verdict.js";

/** What the clients can send and the library does not type, by the reason to leave it out. */
export const ONLY_THEIRS: Listing = {
  file: "test/conformance/reasons/only-theirs.ts",
  problem:
    "A vendor's client has these, and the library does not. Type each that a user would want. If one is typed under " +
    "another name, give its type a line in RESHAPED, in test/conformance/declarable.ts.",
  reasons: {
    // Compute
    "It copies another cluster's libraries once, at create. A program declares them instead": [
      "POST /api/2.1/clusters/create clone_from",
    ],
    "A job's cluster is named after its run and ends with it, and does not support a workload type": [
      "compute.ClusterSpec.autotermination_minutes",
      "compute.ClusterSpec.cluster_name",
      "compute.ClusterSpec.workload_type",
    ],

    // Settings
    "Databricks works it out, and ignores it in a write": [
      "settings.ClusterAutoRestartMessage.can_toggle",
      "settings.ClusterAutoRestartMessage.enablement_details",
    ],
    "It means no standard, which a program says by leaving the list out": ["settings.ComplianceStandard.NONE"],
    // Serverless networking
    "The service fills it in on a config, a rule or a policy": [
      "PATCH /api/2.0/accounts/{account_id}/network-connectivity-configs/{network_connectivity_config_id} account_id",
      "PATCH /api/2.0/accounts/{account_id}/network-connectivity-configs/{network_connectivity_config_id} creation_time",
      "PATCH /api/2.0/accounts/{account_id}/network-connectivity-configs/{network_connectivity_config_id} egress_config",
      "PATCH /api/2.0/accounts/{account_id}/network-connectivity-configs/{network_connectivity_config_id} network_connectivity_config_id",
      "PATCH /api/2.0/accounts/{account_id}/network-connectivity-configs/{network_connectivity_config_id} updated_time",
      "PATCH /api/2.0/accounts/{account_id}/network-connectivity-configs/{network_connectivity_config_id}/private-endpoint-rules/{private_endpoint_rule_id} error_message",
      "POST /api/2.0/accounts/{account_id}/network-connectivity-configs/{network_connectivity_config_id}/private-endpoint-rules error_message",
      "POST /api/2.0/accounts/{account_id}/network-policies account_id",
      "settings.GcpEndpoint.psc_endpoint_uri",
    ],
    "It takes a workspace that is bound to the config already, so no first deploy could set it. It can go in extra": [
      "PATCH /api/2.0/accounts/{account_id}/network-connectivity-configs/{network_connectivity_config_id} billing_workspace_id",
    ],
    "It governs who reaches a workspace, and could shut the deployer out. An update sends back what it read": [
      "POST /api/2.0/accounts/{account_id}/network-policies cross_workspace_policy",
      "POST /api/2.0/accounts/{account_id}/network-policies ingress",
      "POST /api/2.0/accounts/{account_id}/network-policies ingress_dry_run",
      "PUT /api/2.0/accounts/{account_id}/network-policies/{network_policy_id} cross_workspace_policy",
      "PUT /api/2.0/accounts/{account_id}/network-policies/{network_policy_id} ingress",
      "PUT /api/2.0/accounts/{account_id}/network-policies/{network_policy_id} ingress_dry_run",
    ],

    // Jobs
    "A Permissions resource grants access to a job": ["POST /api/2.2/jobs/create access_control_list"],
    "It marks a job as managed by another tool, such as a bundle": [
      "POST /api/2.2/jobs/create deployment",
      "jobs.JobSettings.deployment",
    ],
    "The service ignores it in a write": ["POST /api/2.2/jobs/create format", "jobs.JobSettings.format"],
    "It describes the state of a repository, and is not a setting": [
      "jobs.GitSource.git_snapshot",
      "jobs.JobSource.dirty_state",
    ],
    "Any text is taken, as a provider's name is compared without case or underscores": ["jobs.GitProvider.*"],
    "Deprecated in e-mail settings. notificationSettings has it": [
      "jobs.JobEmailNotifications.no_alert_for_skipped_runs",
      "jobs.TaskEmailNotifications.no_alert_for_skipped_runs",
    ],
    "Deprecated. A JAR is given in libraries, and the other field can only be true": [
      "jobs.SparkJarTask.jar_uri",
      "jobs.SparkJarTask.run_as_repl",
    ],
    "Typed on a task, but not on the task inside a for-each, as those do not nest": ["jobs.Task.for_each_task"],

    // Pipelines
    'It is sent for ifExists: "createAnother"': ["POST /api/2.0/pipelines allow_duplicate_names"],
    "The service picks a new pipeline's id, and a preview makes no call": [
      "POST /api/2.0/pipelines dry_run",
      "POST /api/2.0/pipelines id",
    ],
    "It marks a pipeline as managed by another tool, such as a bundle. An edit carries it": [
      "POST /api/2.0/pipelines deployment",
      "PUT /api/2.0/pipelines/{pipeline_id} deployment",
    ],
    "Only a pipeline's test runs use it. It goes in extra": [
      "POST /api/2.0/pipelines testing",
      "PUT /api/2.0/pipelines/{pipeline_id} testing",
    ],
    "Deprecated in a pipeline, which types what took its place": [
      "POST /api/2.0/pipelines trigger",
      "PUT /api/2.0/pipelines/{pipeline_id} trigger",
      "pipelines.IngestionGatewayPipelineDefinition.connection_id",
      "pipelines.IngestionPipelineDefinitionWorkdayReportParameters.incremental",
      "pipelines.IngestionPipelineDefinitionWorkdayReportParameters.report_parameters",
      "pipelines.PipelineLibrary.whl",
    ],
    "The client marks it as internal, or as an output": [
      "pipelines.IngestionGatewayPipelineDefinition.connection_parameters",
      "pipelines.IngestionPipelineDefinition.source_type",
    ],
    "Each ingestion connector has options of its own, and new connectors keep coming. They go in extra": [
      "pipelines.IngestionPipelineDefinition.source_configurations",
      "pipelines.SchemaSpec.connector_options",
      "pipelines.SchemaSpec.fanout_options",
      "pipelines.TableSpec.connector_options",
    ],

    // SQL warehouses
    "The service sets it on a warehouse, and ignores it in a write": [
      "POST /api/2.0/sql/warehouses creator_name",
      "POST /api/2.0/sql/warehouses customer_version_label",
      "POST /api/2.0/sql/warehouses/{id}/edit creator_name",
      "POST /api/2.0/sql/warehouses/{id}/edit customer_version_label",
    ],
    "It tunes a kind of warehouse that the client does not offer. It can be given in extra": [
      "POST /api/2.0/sql/warehouses reyden_cluster_size_multiplier",
      "POST /api/2.0/sql/warehouses/{id}/edit reyden_cluster_size_multiplier",
    ],
    "It stands for a warehouse setting that is left out": [
      "sql.CreateWarehouseRequestWarehouseType.TYPE_UNSPECIFIED",
      "sql.EditWarehouseRequestWarehouseType.TYPE_UNSPECIFIED",
      "sql.SpotInstancePolicy.POLICY_UNSPECIFIED",
    ],

    // Alerts and dashboards
    "The service sets it. The client uses one model for an alert's or a dashboard's requests and answers": [
      "POST /api/2.0/alerts create_time",
      "POST /api/2.0/alerts effective_run_as",
      "POST /api/2.0/alerts id",
      "POST /api/2.0/alerts lifecycle_state",
      "POST /api/2.0/alerts owner_user_name",
      "POST /api/2.0/alerts update_time",
      "PATCH /api/2.0/alerts/{id} create_time",
      "PATCH /api/2.0/alerts/{id} effective_run_as",
      "PATCH /api/2.0/alerts/{id} id",
      "PATCH /api/2.0/alerts/{id} lifecycle_state",
      "PATCH /api/2.0/alerts/{id} owner_user_name",
      "PATCH /api/2.0/alerts/{id} update_time",
      "sql.AlertV2Evaluation.last_evaluated_at",
      "sql.AlertV2Evaluation.state",
      "POST /api/2.0/lakeview/dashboards create_time",
      "POST /api/2.0/lakeview/dashboards dashboard_id",
      "POST /api/2.0/lakeview/dashboards lifecycle_state",
      "POST /api/2.0/lakeview/dashboards path",
      "POST /api/2.0/lakeview/dashboards update_time",
      "PATCH /api/2.0/lakeview/dashboards/{dashboard_id} create_time",
      "PATCH /api/2.0/lakeview/dashboards/{dashboard_id} dashboard_id",
      "PATCH /api/2.0/lakeview/dashboards/{dashboard_id} lifecycle_state",
      "PATCH /api/2.0/lakeview/dashboards/{dashboard_id} path",
      "PATCH /api/2.0/lakeview/dashboards/{dashboard_id} update_time",
      "POST /api/2.0/lakeview/dashboards etag",
    ],
    "Deprecated in favour of runAs": [
      "POST /api/2.0/alerts run_as_user_name",
      "PATCH /api/2.0/alerts/{id} run_as_user_name",
    ],

    // Files
    "The service would guess what the content is. A Notebook or a WorkspaceFile says which it is": [
      "workspace.ImportFormat.AUTO",
    ],
    "A Notebook is declared as source or as Jupyter, the two forms whose content it can compare": [
      "workspace.ImportFormat.DBC",
      "workspace.ImportFormat.HTML",
      "workspace.ImportFormat.R_MARKDOWN",
    ],

    // Access
    "The service fills it in": [
      "POST /api/2.0/accounts/{account_id}/scim/v2/Groups id",
      "POST /api/2.0/accounts/{account_id}/scim/v2/Groups meta",
      "POST /api/2.0/accounts/{account_id}/scim/v2/ServicePrincipals id",
      "POST /api/2.0/accounts/{account_id}/scim/v2/Users id",
      "POST /api/2.0/preview/scim/v2/Groups id",
      "POST /api/2.0/preview/scim/v2/Groups meta",
      "POST /api/2.0/preview/scim/v2/ServicePrincipals id",
      "POST /api/2.0/preview/scim/v2/Users id",
      "settings.PublicTokenInfo.autoscope_state",
      "settings.PublicTokenInfo.backfill_scopes",
      "settings.PublicTokenInfo.creation_time",
      "settings.PublicTokenInfo.effective_scopes",
      "settings.PublicTokenInfo.expiry_time",
      "settings.PublicTokenInfo.inferred_scopes",
      "settings.PublicTokenInfo.token_id",
    ],
    "The service fills it in for a federation policy": [
      "PATCH /api/2.0/accounts/{account_id}/federationPolicies/{policy_id} create_time",
      "PATCH /api/2.0/accounts/{account_id}/federationPolicies/{policy_id} name",
      "PATCH /api/2.0/accounts/{account_id}/federationPolicies/{policy_id} uid",
      "PATCH /api/2.0/accounts/{account_id}/federationPolicies/{policy_id} update_time",
      "PATCH /api/2.0/accounts/{account_id}/servicePrincipals/{service_principal_id}/federationPolicies/{policy_id} create_time",
      "PATCH /api/2.0/accounts/{account_id}/servicePrincipals/{service_principal_id}/federationPolicies/{policy_id} name",
      "PATCH /api/2.0/accounts/{account_id}/servicePrincipals/{service_principal_id}/federationPolicies/{policy_id} uid",
      "PATCH /api/2.0/accounts/{account_id}/servicePrincipals/{service_principal_id}/federationPolicies/{policy_id} update_time",
      "POST /api/2.0/accounts/{account_id}/federationPolicies create_time",
      "POST /api/2.0/accounts/{account_id}/federationPolicies name",
      "POST /api/2.0/accounts/{account_id}/federationPolicies uid",
      "POST /api/2.0/accounts/{account_id}/federationPolicies update_time",
      "POST /api/2.0/accounts/{account_id}/servicePrincipals/{service_principal_id}/federationPolicies create_time",
      "POST /api/2.0/accounts/{account_id}/servicePrincipals/{service_principal_id}/federationPolicies name",
      "POST /api/2.0/accounts/{account_id}/servicePrincipals/{service_principal_id}/federationPolicies uid",
      "POST /api/2.0/accounts/{account_id}/servicePrincipals/{service_principal_id}/federationPolicies update_time",
    ],
    "GroupMembers owns memberships, one by one": [
      "POST /api/2.0/accounts/{account_id}/scim/v2/Groups groups",
      "POST /api/2.0/accounts/{account_id}/scim/v2/Groups members",
      "POST /api/2.0/accounts/{account_id}/scim/v2/ServicePrincipals groups",
      "POST /api/2.0/accounts/{account_id}/scim/v2/Users groups",
      "POST /api/2.0/preview/scim/v2/Groups groups",
      "POST /api/2.0/preview/scim/v2/Groups members",
      "POST /api/2.0/preview/scim/v2/ServicePrincipals groups",
      "POST /api/2.0/preview/scim/v2/Users groups",
    ],
    "Roles owns the roles of a principal, one by one": [
      "POST /api/2.0/accounts/{account_id}/scim/v2/Groups roles",
      "POST /api/2.0/accounts/{account_id}/scim/v2/ServicePrincipals roles",
      "POST /api/2.0/accounts/{account_id}/scim/v2/Users roles",
      "POST /api/2.0/preview/scim/v2/Groups roles",
      "POST /api/2.0/preview/scim/v2/ServicePrincipals roles",
      "POST /api/2.0/preview/scim/v2/Users roles",
    ],
    "A user is declared by userName, which is the e-mail address, and by displayName": [
      "POST /api/2.0/accounts/{account_id}/scim/v2/Users emails",
      "POST /api/2.0/accounts/{account_id}/scim/v2/Users name",
      "POST /api/2.0/preview/scim/v2/Users emails",
      "POST /api/2.0/preview/scim/v2/Users name",
    ],
    "An entitlement is sent as its value alone": [
      "iam.ComplexValue.$ref",
      "iam.ComplexValue.display",
      "iam.ComplexValue.primary",
      "iam.ComplexValue.type",
    ],
    "The handler sends these, but the subjects do not send each to every kind of principal": [
      "iam.PatchOp.add",
      "iam.PatchOp.remove",
    ],
    "A user is made with SCIM's core schema alone": [
      "iam.UserSchema.urn:ietf:params:scim:schemas:extension:workspace:2.0:User",
    ],
    "Deprecated. disableAutoscoping takes its place": [
      "POST /api/2.0/token-management/on-behalf-of/tokens autoscope_enabled",
      "POST /api/2.0/token/create autoscope_enabled",
    ],

    // Workspaces
    "The request shares its model with the answer, and the account fills this in": [
      "PATCH /api/2.0/accounts/{account_id}/workspaces/{workspace_id} account_id",
      "PATCH /api/2.0/accounts/{account_id}/workspaces/{workspace_id} azure_workspace_info",
      "PATCH /api/2.0/accounts/{account_id}/workspaces/{workspace_id} creation_time",
      "PATCH /api/2.0/accounts/{account_id}/workspaces/{workspace_id} storage_mode",
      "PATCH /api/2.0/accounts/{account_id}/workspaces/{workspace_id} workspace_id",
      "PATCH /api/2.0/accounts/{account_id}/workspaces/{workspace_id} workspace_status",
      "PATCH /api/2.0/accounts/{account_id}/workspaces/{workspace_id} workspace_status_message",
      "PUT /api/2.0/accounts/{account_id}/private-access-settings/{private_access_settings_id} account_id",
      "PUT /api/2.0/accounts/{account_id}/private-access-settings/{private_access_settings_id} private_access_settings_id",
      "provisioning.GcpVpcEndpointInfo.psc_connection_id",
      "provisioning.GcpVpcEndpointInfo.service_attachment_id",
    ],
    "Obsolete: it is for workspaces that ran on GKE": [
      "PATCH /api/2.0/accounts/{account_id}/workspaces/{workspace_id} gke_config",
      "POST /api/2.0/accounts/{account_id}/workspaces gke_config",
      "provisioning.GcpManagedNetworkConfig.gke_cluster_pod_ip_range",
      "provisioning.GcpManagedNetworkConfig.gke_cluster_service_ip_range",
      "provisioning.GcpNetworkInfo.pod_ip_range_name",
      "provisioning.GcpNetworkInfo.service_ip_range_name",
    ],
    "The account decides the cloud": [
      "PATCH /api/2.0/accounts/{account_id}/workspaces/{workspace_id} cloud",
      "POST /api/2.0/accounts/{account_id}/workspaces cloud",
    ],
    "Deprecated. networkId takes its place": ["PATCH /api/2.0/accounts/{account_id}/workspaces/{workspace_id} network"],
    "It is only for the staged setup of a least-privilege workspace on Google Cloud, which is not supported": [
      "PATCH /api/2.0/accounts/{account_id}/workspaces/{workspace_id} expected_workspace_status",
    ],
    "On Azure, keys are arguments of AzureWorkspace": [
      "POST /api/2.0/accounts/{account_id}/customer-managed-keys azure_key_info",
    ],
    "A placeholder, which nobody would ask for": [
      "iam.WorkspacePermission.UNKNOWN",
      "provisioning.PricingTier.UNKNOWN",
    ],
    "The name of a SKU decides its tier": ["azure.sku.tier"],
    "ARM fills it in": [
      "azure.workspaceCustomBooleanParameter.type",
      "azure.workspaceCustomStringParameter.type",
      "azure.workspaceEncryptionParameter.type",
      "azure.workspaceNoPublicIPBooleanParameter.type",
      "azure.workspaceProperties.createdBy",
      "azure.workspaceProperties.managedDiskIdentity",
      "azure.workspaceProperties.storageAccountIdentity",
      "azure.workspaceProperties.updatedBy",
    ],

    // Unity Catalog
    "The request shares its model with the answer, and the metastore fills this in": [
      "PATCH /api/2.1/unity-catalog/models/{full_name} browse_only",
      "PATCH /api/2.1/unity-catalog/models/{full_name} created_at",
      "PATCH /api/2.1/unity-catalog/models/{full_name} created_by",
      "PATCH /api/2.1/unity-catalog/models/{full_name} metastore_id",
      "PATCH /api/2.1/unity-catalog/models/{full_name} updated_at",
      "PATCH /api/2.1/unity-catalog/models/{full_name} updated_by",
      "POST /api/2.1/unity-catalog/models browse_only",
      "POST /api/2.1/unity-catalog/models created_at",
      "POST /api/2.1/unity-catalog/models created_by",
      "POST /api/2.1/unity-catalog/models full_name",
      "POST /api/2.1/unity-catalog/models metastore_id",
      "POST /api/2.1/unity-catalog/models updated_at",
      "POST /api/2.1/unity-catalog/models updated_by",
    ],
    "A model's aliases are left to whoever trains it": [
      "PATCH /api/2.1/unity-catalog/models/{full_name} aliases",
      "POST /api/2.1/unity-catalog/models aliases",
    ],
    "The service works it out, or gives it to an identity or a queue": [
      "PATCH /api/2.1/unity-catalog/external-locations/{name} effective_enable_file_events",
      "PATCH /api/2.1/unity-catalog/external-locations/{name} effective_file_event_queue",
      "POST /api/2.1/unity-catalog/external-locations effective_enable_file_events",
      "POST /api/2.1/unity-catalog/external-locations effective_file_event_queue",
      "catalog.AwsIamRole.external_id",
      "catalog.AwsIamRole.unity_catalog_iam_arn",
      "catalog.AwsSqsQueue.managed_resource_id",
      "catalog.AzureManagedIdentity.credential_id",
      "catalog.AzureManagedIdentityResponse.credential_id",
      "catalog.AzureQueueStorage.managed_resource_id",
      "catalog.DatabricksGcpServiceAccount.credential_id",
      "catalog.DatabricksGcpServiceAccount.email",
      "catalog.DatabricksGcpServiceAccount.private_key_id",
      "catalog.GcpPubsub.managed_resource_id",
    ],
    "Typed on a queue of your own. One that Databricks makes shares the model, and needs no address": [
      "catalog.AwsSqsQueue.queue_url",
      "catalog.AzureQueueStorage.queue_url",
      "catalog.GcpPubsub.subscription_name",
    ],
    "It is for storage alone, and a StorageCredential sends it to the route of storage credentials": [
      "PATCH /api/2.1/unity-catalog/credentials/{name_arg} azure_service_principal",
      "PATCH /api/2.1/unity-catalog/credentials/{name_arg} read_only",
      "POST /api/2.1/unity-catalog/credentials azure_service_principal",
      "POST /api/2.1/unity-catalog/credentials read_only",
      "catalog.CredentialPurpose.STORAGE",
    ],
    "A root credential writes the managed data of every workspace, so it is neither read-only nor isolated": [
      "catalog.CreateAccountsStorageCredential.read_only",
      "catalog.UpdateAccountsStorageCredential.isolation_mode",
      "catalog.UpdateAccountsStorageCredential.read_only",
    ],
    "A connection inside a schema is not supported, and the argument is refused with that advice": [
      "POST /api/2.1/unity-catalog/connections parent",
    ],
    "It stands for a kind of source that the client does not know": ["catalog.ConnectionType.UNKNOWN_CONNECTION_TYPE"],
    "Grants needs the answer, as proof of a grant that reads are slow to show": [
      "PATCH /api/2.1/unity-catalog/permissions/{securable_type}/{full_name} omit_permissions_in_response",
    ],
    "An older name, which the service stores as its successor. Grants refuses it, and names that one": [
      "catalog.Privilege.CREATE",
      "catalog.Privilege.USAGE",
    ],
    "No type of object that Grants takes is known to have it. The list is open, so it is sent with a warning": [
      "catalog.Privilege.CREATE_FEATURE",
      "catalog.Privilege.CREATE_VIEW",
      "catalog.Privilege.EXECUTE_CLEAN_ROOM_TASK",
      "catalog.Privilege.MODIFY_CLEAN_ROOM",
      "catalog.Privilege.READ_FEATURE",
      "catalog.Privilege.READ_PRIVATE_FILES",
      "catalog.Privilege.USE_PATH",
      "catalog.Privilege.WRITE_PRIVATE_FILES",
    ],

    // Spot
    "It holds credentials, and is not typed. It can be given in extra, as a secret": [
      "spot.ThirdPartyIntegrations.chef",
      "spot.ThirdPartyIntegrations.kubernetes",
      "spot.ThirdPartyIntegrations.nomad",
      "spot.ThirdPartyIntegrations.rancher",
      "spot.ThirdPartyIntegrations.rightScale",
    ],
    "It is rarely used. It can be given in extra": [
      "spot.ThirdPartyIntegrations.dockerSwarm",
      "spot.ThirdPartyIntegrations.elasticBeanstalk",
      "spot.ThirdPartyIntegrations.mesosphere",
      "spot.ThirdPartyIntegrations.opsWorks",
    ],
  },
};
