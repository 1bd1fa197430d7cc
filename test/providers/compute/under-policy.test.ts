import { DirectStack, emulated } from "../../direct/index.js";
import * as jobs from "../jobs/setting.js";
import { ETL, etl } from "./setting.js";

const service = emulated();
let stack: DirectStack;
beforeEach(() => void (stack = new DirectStack(service)));

const cluster = () => service.cluster("etl");
const fixed = (value: string | number) => ({ type: "fixed", value });
const script = (name: string) => ({ workspace: { destination: `/Shared/${name}.sh` } });

test("a script and a key that someone put after the policy's stay there, also when the policy changes its own", async () => {
  const definition = (name: string) => ({
    "init_scripts.0.workspace.destination": fixed(script(name).workspace.destination),
    "ssh_public_keys.0": fixed(name),
  });
  const policy = service.addPolicy({ name: "team", definition: definition("old") });
  const listing = (name: string) => ({
    init_scripts: [script(name), script("theirs")],
    ssh_public_keys: [name, "theirs"],
  });
  await stack.up(etl({ policyId: policy.id }));
  cluster().edit(listing("old"));

  await stack.up(etl({ policyId: policy.id, sparkConf: { a: "1" } }));
  expect(cluster().details).toMatchObject(listing("old"));
  policy.edit({ definition: definition("new") });
  await stack.up(etl({ policyId: policy.id, sparkConf: { a: "2" } }));
  expect(cluster().details).toMatchObject(listing("new"));
});

test("logs keep a path that someone chose, until the policy fixes one", async () => {
  const definition = (path: object) => ({ "cluster_log_conf.type": fixed("DBFS"), "cluster_log_conf.path": path });
  const policy = service.addPolicy({
    name: "team",
    definition: definition({ type: "unlimited", defaultValue: "dbfs:/default" }),
  });
  const program = (a: string) => etl({ policyId: policy.id, applyPolicyDefaultValues: true, sparkConf: { a } });
  await stack.up(program("1"));
  cluster().edit({ cluster_log_conf: { dbfs: { destination: "dbfs:/theirs" } } });

  await stack.up(program("2"));
  expect(cluster().details.cluster_log_conf).toEqual({ dbfs: { destination: "dbfs:/theirs" } });
  policy.edit({ definition: definition(fixed("dbfs:/fixed")) });
  await stack.up(program("3"));
  expect(cluster().details.cluster_log_conf).toEqual({ dbfs: { destination: "dbfs:/fixed" } });
});

test("leaving to the policy a block that it fixes restarts nothing", async () => {
  const { id: policyId } = service.addPolicy({
    name: "team",
    definition: {
      "autoscale.min_workers": fixed(1),
      "autoscale.max_workers": fixed(8),
      "cluster_log_conf.path": fixed("dbfs:/logs"),
    },
  });
  const blocks = {
    autoscale: { minWorkers: 1, maxWorkers: 8 },
    clusterLogConf: { dbfs: { destination: "dbfs:/logs" } },
  };
  await stack.up(etl({ policyId, numWorkers: undefined, ...blocks }));
  expect((await stack.up(etl({ policyId, numWorkers: undefined }))).writes).toEqual([]);
  await stack.expectQuiet(etl({ policyId, numWorkers: undefined }));
});

test("an adopted cluster keeps the defaults that it took, though the program does not ask for defaults", async () => {
  const definition = { "custom_tags.budget": { type: "unlimited", defaultValue: "42", isOptional: true } };
  const { id: policyId } = service.addPolicy({ name: "team", definition });
  service.addCluster({ ...ETL, policy_id: policyId, apply_policy_default_values: true });
  for (const a of ["1", "2"]) await stack.up(etl({ policyId, ifExists: "adopt", sparkConf: { a } }));
  expect(cluster().details).toMatchObject({ custom_tags: { budget: "42" }, spark_conf: { a: "2" } });
});

describe.each([
  ["node_type_id", () => ETL.node_type_id],
  ["instance_pool_id", () => service.addPool({ instance_pool_name: "warm", node_type_id: "i3.xlarge" }).id],
])("a driver's %s that the policy requires, and that is the workers' too, is sent back", (field, machine) => {
  function theirs() {
    const value = machine();
    const definition = { [`driver_${field}`]: { type: "allowlist", values: [value] } };
    const { id: policy_id } = service.addPolicy({ name: "team", definition });
    return { spark_version: ETL.spark_version, num_workers: 1, policy_id, [field]: value, [`driver_${field}`]: value };
  }

  test("for an adopted cluster", async () => {
    const spec = theirs();
    service.addCluster({ ...spec, cluster_name: "etl" });
    const adopted = { nodeTypeId: undefined, policyId: spec.policy_id, ifExists: "adopt" };
    await stack.up(etl(adopted));
    await stack.up(etl({ ...adopted, sparkConf: { a: "1" } }));
    expect(cluster().details).toMatchObject({ [`driver_${field}`]: spec[field], spark_conf: { a: "1" } });
  });

  test("for a job cluster that someone added", async () => {
    const new_cluster = theirs();
    await stack.up(jobs.etl());
    service.job("etl").editCluster("theirs", new_cluster);
    await stack.up(jobs.etl({ description: "New" }));
    expect(service.job("etl").settings).toMatchObject({ description: "New", job_clusters: [{ new_cluster }] });
  });
});

test("a setting that a policy fixed and now forbids is left out, and one that someone chose is not", async () => {
  const policy = service.addPolicy({ name: "team", definition: { "spark_conf.old": fixed("1") } });
  const program = (a: string) => etl({ policyId: policy.id, sparkConf: { a } });
  await stack.up(program("1"));
  policy.edit({ definition: { "spark_conf.old": { type: "forbidden" } } });
  await stack.up(program("2"));
  expect(cluster().details.spark_conf).toEqual({ a: "2" });

  cluster().edit({ spark_conf: { a: "2", theirs: "1" } });
  policy.edit({ definition: { "spark_conf.theirs": { type: "forbidden" } } });
  expect((await stack.failing.up(program("3"))).errors).toEqual([expect.stringContaining("theirs must be absent")]);
});
