import { SMALL_CLUSTER } from "../contract/subjects/compute.js";
import { DirectStack, emulated, type Program } from "../direct/index.js";
import { EDIT, ETL, etl } from "../providers/compute/setting.js";

const service = emulated();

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
