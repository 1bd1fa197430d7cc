import { SMALL_CLUSTER } from "../contract/subjects/compute.js";
import { DirectStack, emulated, type Program } from "../direct/index.js";
import { EDIT, ETL, etl } from "../providers/compute/setting.js";
import { COMPARED } from "./differences.js";

const service = emulated({ metastore: true });

test("objects that another provider made move with no write, and stay quiet once import is taken out", async () => {
  const definition = { "custom_tags.team": { type: "fixed", value: "data" } };
  const policy = service.addPolicy({ name: "team-4f9c2e1", definition });
  const pool = service.addPool({ instance_pool_name: "warm", node_type_id: "m5d.large" });
  const cluster = service.addCluster({ ...ETL, policy_id: policy.id });
  cluster.install("polars");
  const moved =
    (isImporting: boolean): Program =>
    async (declare) => {
      const from = ({ id }: { id: string }) => (isImporting ? { import: id } : {});
      const rules = { name: "team-4f9c2e1", definition: JSON.stringify(definition) };
      await declare("ClusterPolicy", "team", rules, from(policy));
      await declare("InstancePool", "warm", { nodeTypeId: "m5d.large" }, from(pool));
      await declare("Cluster", "etl", { ...SMALL_CLUSTER, policyId: policy.id }, from(cluster));
      await declare("Library", "polars", { clusterId: cluster.id, pypi: { package: "polars" } });
    };
  const stack = new DirectStack(service);

  expect(await stack.up(moved(true))).toMatchObject({ writes: [], warnings: [] });
  await stack.expectQuiet(moved(true));
  expect(await stack.up(moved(false))).toMatchObject({ writes: [], warnings: [] });
  await stack.expectQuiet(moved(false));

  expect(["team", "warm", "etl"].map((name) => stack.resource(name).id)).toEqual([policy.id, pool.id, cluster.id]);
  expect(cluster).toMatchObject({ restarts: 0, libraries: ["polars"] });
});

test("a moved cluster keeps the 60 idle minutes that it was given and does not declare, through an edit too", async () => {
  const cluster = service.addCluster({ ...ETL, autotermination_minutes: 60 });
  const stack = new DirectStack(service);
  await stack.up(etl({ autoterminationMinutes: undefined }, { import: cluster.id }));

  const { writes } = await stack.up(etl({ autoterminationMinutes: undefined, sparkConf: { a: "b" } }));

  expect(writes).toEqual([EDIT]);
  expect(cluster.details.autotermination_minutes).toBe(60);
});

test("a name that the program leaves out restarts nothing in the move, and declaring it ends the drift", async () => {
  const cluster = service.addCluster({ ...ETL, cluster_name: "Nightly ETL" });
  const stack = new DirectStack(service);

  const { writes, warnings } = await stack.up(etl({}, { import: cluster.id }));
  expect(writes).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining("has drifted: clusterName")]);

  expect((await stack.up(etl({ clusterName: "Nightly ETL" }))).writes).toEqual([]);
  await stack.expectQuiet(etl({ clusterName: "Nightly ETL" }));
  expect(cluster.restarts).toBe(0);
});

const WAREHOUSE = { warehouse_id: "1234567890abcdef", display_name: "moved" };
const PROFILE = "arn:aws:iam::123456789012:instance-profile/etl";
const inAccount = () => ({ account: { accountId: service.accountId } });
const addConfig = () => service.networking.configs.add({ name: "moved", region: "eu-west-1" });

/** Each makes an object as another provider would have, and gives its arguments and what the manual says to import. */
const MOVES: Record<string, () => { args?: object; id?: string }> = {
  SqlWarehouse: () => ({
    id: service.warehouses.add({ name: "moved", cluster_size: "Small", max_num_clusters: 1 }).id,
  }),
  Pipeline() {
    const settings = { catalog: "main", schema: "default", serverless: true, libraries: [{ file: { path: "/a.py" } }] };
    return { args: settings, id: service.pipelines.add({ name: "moved", ...settings }).id };
  },
  Query: () => ({ id: service.queries.add({ ...WAREHOUSE, query_text: "SELECT 1" }).id }),
  Alert() {
    const evaluation = {
      source: { name: "one" },
      comparison_operator: "EQUAL",
      threshold: { value: { double_value: 2 } },
    };
    const schedule = { quartz_cron_schedule: "0 0 7 * * ?", timezone_id: "UTC" };
    return { id: service.alerts.add({ ...WAREHOUSE, query_text: "SELECT 1 AS one", evaluation, schedule }).id };
  },
  InstanceProfile() {
    service.instanceProfiles.add({ instance_profile_arn: PROFILE });
    return { id: PROFILE };
  },
  NetworkConnectivityConfig: () => ({ args: { ...inAccount(), region: "eu-west-1" }, id: addConfig().id }),
  FederationPolicy() {
    const issuer = "https://issuer.example.com";
    service.federationPolicies().add({ policy_id: "moved", oidc_policy: { issuer } });
    return { args: { ...inAccount(), oidcPolicy: { issuer } }, id: "moved" };
  },
  WorkspaceConf() {
    service.conf.set({ maxTokenLifetimeDays: "90" });
    return {};
  },
  WorkspaceSettings() {
    service.settings.set("disable_legacy_dbfs", { value: true });
    return { args: { disableLegacyDbfs: true } };
  },
  IpAccess() {
    service.ipLists.add({ label: "office", list_type: "ALLOW", ip_addresses: ["203.0.113.0/24"] });
    service.ipLists.setSwitch(true);
    return {
      args: { enabled: true, lists: [{ label: "office", listType: "ALLOW", ipAddresses: ["203.0.113.0/24"] }] },
    };
  },
  RuleSet() {
    const applicationId = service.addServicePrincipal("robot").name;
    const [role, principal] = ["roles/servicePrincipal.user", "groups/engineers"];
    service.accountIdentities.addGroup("engineers");
    service.ruleSet(`servicePrincipals/${applicationId}`).grant(role, principal);
    return { args: { applicationId, grantRules: [{ role, principals: [principal] }] } };
  },
};

test.each(Object.keys(MOVES))("%s moves with no write, by the id that the manual gives or with none", async (type) => {
  const { args = COMPARED[type].args, id } = MOVES[type]();
  const moved: Program = (declare) => declare(type, "moved", args, { import: id });
  const stack = new DirectStack(service, "account" in args ? { env: service.accountEnv } : {});

  expect((await stack.up(moved)).writes).toEqual([]);
  await stack.expectQuiet(moved);
});

test("a file in a volume is imported by its full path, and uploaded once more", async () => {
  const path = "/Volumes/main/default/libs/setup.sh";
  service.volumes.add({
    catalog_name: "main",
    schema_name: "default",
    name: "libs",
    volume_type: "MANAGED",
    owner: "deployer@example.com",
  });
  service.volumeFiles.put(path, "echo 1");
  const moved: Program = (declare) => declare("VolumeFile", "moved", COMPARED.VolumeFile.args, { import: path });
  const stack = new DirectStack(service);

  expect((await stack.up(moved)).writes).toEqual([`PUT /api/2.0/fs/files${path}`]);
  await stack.expectQuiet(moved);
});

test("a dashboard is imported by its id, and keeps its embedded credentials", async () => {
  const dashboard = service.dashboards.add({ ...WAREHOUSE, serialized_dashboard: "{}" });
  dashboard.publish({ embed_credentials: true });
  const moved: Program = (declare) => declare("Dashboard", "moved", COMPARED.Dashboard.args, { import: dashboard.id });
  const stack = new DirectStack(service);

  await stack.up(moved);

  expect(service.dashboards.list()).toMatchObject([{ id: dashboard.id, published: { embed_credentials: true } }]);
  await stack.expectQuiet(moved);
});
