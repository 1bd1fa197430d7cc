// A workspace and an account that people have clicked together, with an object of every type that an export covers.
import type { Emulator } from "../../src/emulator/index.js";
import { addEstate, NAMES, notebook, PASSWORD, SPEC } from "./estate.js";

const role = (name: string) => ({ aws_iam_role: { role_arn: `arn:aws:iam::123456789012:role/${name}` } });
const PROFILE = "arn:aws:iam::123456789012:instance-profile/etl";

/** Unity Catalog takes anything in a name but a dot, a space, a slash and a control character. */
export const SCHEMA_NAMES = ["raw", "class", "2024", "`${x}`", 'q"uo\\te', "данные", "__proto__"];
export const DASHBOARD_NAMES = ["Sales", "sales!", "..", "CON", "数据", 'a\\..\\"b`'];
export const CONTENT = '{"pages":[{"name":"one","displayName":"`${a}` */"}],"datasets":[],"big":12345678901234567890}';

export function addWholeWorkspace(service: Emulator) {
  const { pool, policy, etl, load } = addEstate(service);
  const { ada, bot, engineers } = addPeople(service);
  addUnityCatalog(service, bot.name);
  const { warehouse, query, alert, dashboard } = addSql(service);

  const builtIn = service.policy("Personal Compute");
  service.addCluster({
    ...SPEC,
    cluster_name: "mine",
    num_workers: 0,
    node_type_id: "i3.xlarge",
    policy_id: builtIn.id,
  });
  const pipeline = service.pipelines.add({
    name: NAMES[2],
    catalog: "sales",
    schema: "raw",
    libraries: [{ notebook: { path: "/ingest" } }],
    clusters: [{ label: "default", instance_pool_id: pool.id, num_workers: 1 }],
  });
  service.pipelines.add({ name: "legacy", libraries: [{ notebook: { path: "/old" } }] });
  service.addJob({
    name: "report",
    schedule: { quartz_cron_expression: "0 0 6 * * ?", timezone_id: "UTC", pause_status: "PAUSED" },
    tasks: [
      { task_key: "refresh", pipeline_task: { pipeline_id: pipeline.id } },
      { task_key: "ask", sql_task: { warehouse_id: warehouse.id, query: { query_id: query.id } } },
      notebook("mail"),
    ],
  });

  for (const [type, { id }, level] of [
    ["instance-pools", pool, "CAN_ATTACH_TO"],
    ["cluster-policies", policy, "CAN_USE"],
    ["clusters", etl, "CAN_RESTART"],
    ["jobs", load, "CAN_VIEW"],
    ["pipelines", pipeline, "CAN_RUN"],
    ["sql/warehouses", warehouse, "CAN_USE"],
    ["sql/queries", query, "CAN_RUN"],
    ["alertsv2", alert, "CAN_RUN"],
    ["dashboards", dashboard, "CAN_READ"],
  ])
    service.grantsOn(type, String(id)).grant(engineers.name, level);
  for (const { name } of [ada, bot]) service.grantsOn("clusters", etl.id).grant(name, "CAN_ATTACH_TO");

  const scope = service.addSecretScope("etl/prod");
  scope.put("password", PASSWORD);
  scope.setAcl(engineers.name, "READ");

  service.conf.set({ enableExportNotebook: "false", maxTokenLifetimeDays: "90" });
  service.settings.set("default_namespace_ws", { value: "sales" });
  service.settings.set("restrict_workspace_admins", { status: "RESTRICT_TOKENS_AND_JOB_RUN_AS" });
  service.ipLists.add({ label: NAMES[4], list_type: "ALLOW", ip_addresses: ["203.0.113.0/24"] });
  service.ipLists.add({ label: "old", list_type: "BLOCK", ip_addresses: ["198.51.100.1"] }).edit({ enabled: false });
  service.ipLists.setSwitch(true);
}

function addPeople(service: Emulator) {
  service.instanceProfiles.add({ instance_profile_arn: PROFILE });
  const ada = service.addUser("ada@example.com", { displayName: NAMES[0], entitlements: ["allow-cluster-create"] });
  const left = service.addUser("ada@example.org");
  left.edit({ active: false });
  const bot = service.addServicePrincipal("etl bot");
  const engineers = service.addGroup(NAMES[2], { entitlements: ["databricks-sql-access"], roles: [PROFILE] });
  engineers.addMembers(ada, bot, service.addGroup("config"));
  service.group("admins").addMembers(ada);
  const analysts = service.accountIdentities.addGroup("analysts");
  analysts.addMembers(ada);
  service.provisioning.workspace(service.workspaceId).assign(analysts.id, "USER");
  service.group("analysts").edit({ entitlements: ["workspace-access"] });
  return { ada, bot, engineers };
}

function addUnityCatalog(service: Emulator, bot: string) {
  service.storageCredentials.add({ name: "lake", ...role("lake") }).grant("analysts", "READ_FILES");
  service.serviceCredentials.add({ name: "queue", ...role("queue") }).grant("analysts", "ACCESS");
  service.externalLocations.add({ name: "lake", url: "s3://lake", credential_name: "lake" }).grant(bot, "READ_FILES");
  const options = { host: "db.example.com", user: "reader", password: PASSWORD };
  service.connections.add({ name: "shop", connection_type: "POSTGRESQL", options }).grant("analysts", "USE_CONNECTION");
  service.catalogs.add({ name: "shop", connection_name: "shop", options: { database: "shop" } });

  const sales = service.catalogs.add({ name: "sales", storage_root: "s3://lake/sales", comment: NAMES[4] });
  sales.bind(service.workspaceId);
  sales.edit({ isolation_mode: "ISOLATED", properties: { tier: "gold" } });
  sales.grant("analysts", "USE_CATALOG", "BROWSE");
  for (const name of SCHEMA_NAMES) service.schemas.add({ catalog_name: "sales", name });
  service.schemas.get("sales.raw").grant("ada@example.com", "USE_SCHEMA", "SELECT");
  service.schemas.add({ catalog_name: "main", name: "raw", storage_root: "s3://lake/main" });
  service.schemas.get("sales.default").grant("analysts", "USE_SCHEMA");

  const inRaw = { catalog_name: "sales", schema_name: "raw" };
  service.volumes.add({ ...inRaw, name: "inbox" }).grant("analysts", "READ_VOLUME");
  service.volumes.add({ ...inRaw, name: "drop", volume_type: "EXTERNAL", storage_location: "s3://lake/drop" });
  service.volumes.add({ catalog_name: "sales", schema_name: "default", name: "scratch" });
  service.registeredModels.add({ ...inRaw, name: "churn" }).grant("analysts", "EXECUTE");
  service.metastores.list()[0].grant("analysts", "CREATE_CATALOG");
}

function addSql(service: Emulator) {
  const size = { cluster_size: "Small", max_num_clusters: 1 };
  const starter = service.warehouses.add({ name: "Starter Warehouse", ...size });
  const warehouse = service.warehouses.add({ name: "BI", ...size, auto_stop_mins: 20 });
  const warehouse_id = warehouse.id;
  const query = service.queries.add({ display_name: NAMES[0], query_text: "SELECT `${a}`\n-- */", warehouse_id });
  service.queries.add({ display_name: "first", query_text: "SELECT 1", warehouse_id: starter.id });
  const alert = service.alerts.add({
    display_name: "late",
    query_text: "SELECT 1 AS late",
    warehouse_id,
    evaluation: { source: { name: "late" }, comparison_operator: "EQUAL", threshold: { value: { double_value: 0 } } },
    schedule: { quartz_cron_schedule: "0 30 7 * * ?", timezone_id: "UTC", pause_status: "UNPAUSED" },
  });
  const [dashboard] = DASHBOARD_NAMES.map((display_name) => {
    const added = service.dashboards.add({ display_name, warehouse_id, serialized_dashboard: CONTENT });
    added.publish({ embed_credentials: display_name === "Sales" });
    return added;
  });
  service.dashboards.add({ display_name: "draft", warehouse_id });
  return { warehouse, query, alert, dashboard };
}

export function addWholeAccount(service: Emulator) {
  const { accountIdentities: people, provisioning, networking } = service;
  const region = "eu-west-1";
  const ada = people.addUser("ada@example.com", { roles: ["account_admin"] });
  const bot = people.addServicePrincipal(NAMES[2]);
  const analysts = people.addGroup(NAMES[0]);
  analysts.addMembers(ada, bot);
  service.ruleSet(`servicePrincipals/${bot.name}`).grant("roles/servicePrincipal.user", `groups/${analysts.name}`);
  const oidc_policy = { issuer: "https://ci.example.com", audiences: ["acme"] };
  service.federationPolicies().add({ policy_id: "staff", oidc_policy });
  service.federationPolicies(bot.id).add({ policy_id: "ci", oidc_policy: { ...oidc_policy, subject: "repo:acme" } });

  const add = (collection, fields) => provisioning.addConfiguration(collection, fields).id;
  const endpoint = add("vpc-endpoints", { vpc_endpoint_name: "rest", aws_vpc_endpoint_id: "vpce-a", region });
  add("private-access-settings", {
    private_access_settings_name: "office",
    region,
    private_access_level: "ENDPOINT",
    allowed_vpc_endpoint_ids: [endpoint],
  });
  const config = networking.configs.add({ name: "europe", region });
  config.rules.add({ endpoint_service: "com.amazonaws.vpce.eu-west-1.vpce-svc-1", domain_names: ["db.example.com"] });
  networking.policies.add({
    network_policy_id: "strict",
    egress: { network_access: { restriction_mode: "RESTRICTED_ACCESS" } },
  });

  const prod = provisioning.addWorkspace({
    workspace_name: "prod `${x}`",
    aws_region: region,
    credentials_id: add("credentials", {
      credentials_name: "role",
      aws_credentials: { sts_role: role("databricks").aws_iam_role },
    }),
    storage_configuration_id: add("storage-configurations", {
      storage_configuration_name: "root",
      root_bucket_info: { bucket_name: "acme-root" },
    }),
    network_id: add("networks", {
      network_name: "private",
      vpc_id: "vpc-a",
      subnet_ids: ["subnet-a1", "subnet-a2"],
      security_group_ids: ["sg-a"],
    }),
    managed_services_customer_managed_key_id: add("customer-managed-keys", {
      use_cases: ["MANAGED_SERVICES"],
      aws_key_info: { key_arn: "arn:aws:kms:eu-west-1:123456789012:key/1234abcd" },
    }),
    network_connectivity_config_id: config.id,
  });
  prod.setMetastore(service.metastores.add({ name: "europe", region }).id);
  prod.assign(analysts.id, "USER");
  prod.assign(ada.id, "ADMIN");
  networking.bindPolicy(prod.id, "strict");

  service.accountSettings.set("disable_legacy_features", { value: true });
  service.accountIpLists.add({ label: "office", list_type: "ALLOW", ip_addresses: ["203.0.113.0/24"] });
  service.accountIpLists.setSwitch(true);
}

export function addGoogleWorkspace({ provisioning }: Emulator) {
  const gcp_network_info = {
    network_project_id: "acme",
    vpc_id: "data",
    subnet_id: "nodes",
    subnet_region: "europe-west1",
  };
  provisioning.addWorkspace({
    workspace_name: "prod",
    location: "europe-west1",
    cloud_resource_container: { gcp: { project_id: "acme" } },
    network_id: provisioning.addConfiguration("networks", { network_name: "private", gcp_network_info }).id,
  });
}
