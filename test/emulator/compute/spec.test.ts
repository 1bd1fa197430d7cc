import { emulated, invalid, SPEC } from "../client";

const NODES = { aws: "i3.xlarge", azure: "Standard_DS3_v2", gcp: "n2-standard-4" };
const AUTOSCALE = { min_workers: 1, max_workers: 2 };
const SINGLE = { kind: "CLASSIC_PREVIEW", is_single_node: true };
const DOCKER = { docker_image: { url: "u", basic_auth: { username: "me", password: "p" } } };

async function readBack(fields, { cloud = "aws", switches = {} } = {}) {
  const { read, launch } = await emulated({ cloud, switches });
  return read(await launch({ node_type_id: NODES[cloud], ...fields }));
}

// prettier-ignore
test.each([
  [{ spark_version: undefined }, "spark_version"],
  [{ spark_version: "auto:latest-lts" }, "Invalid spark version auto:latest-lts."],
  [{ node_type_id: undefined }, "node_type_id"],
  [{ driver_node_type_id: "Standard_DS3_v2" }, "Node type Standard_DS3_v2 is not supported"],
  [{ num_workers: undefined }, "Exactly 1 of virtual_cluster_size, num_workers or autoscale must be specified."],
  [{ autoscale: AUTOSCALE }, "Exactly 1 of"],
  [{ num_workers: undefined, autoscale: { min_workers: 3, max_workers: 2 } }, "must not be less"],
  [{ num_workers: 1e9 }, "num_workers"],
  [{ autotermination_minutes: 9 }, "autotermination_minutes"],
  [{ spark_conf: { a: 1 } }, "spark_conf.a"],
  [{ ssh_public_keys: Array(11).fill("k") }, "ssh_public_keys"],
  [{ init_scripts: [{ s3: { destination: "a" }, file: { destination: "b" } }] }, "exactly one of"],
  [{ driver_node_type_flexibility: { alternate_node_type_ids: "m5d.large" } }, "alternate_node_type_ids"],
  [{ policy_id: "" }, "'' is not a valid cluster policy ID"],
  [{ is_single_node: true }, "unspecified kind"],
  [{ spark_version: "15.4.x-photon-scala2.12", runtime_engine: "PHOTON" }, "runtime_engine"],
  [{ azure_attributes: {} }, "azure_attributes"],
  [{ node_type_id: "m5.large" }, "At least one EBS volume"],
  [{ aws_attributes: { ebs_volume_type: "THROUGHPUT_OPTIMIZED_HDD", ebs_volume_count: 1, ebs_volume_size: 100 } }, "between 500"],
  [{ driver_instance_pool_id: "p" }, "Worker must use a pool if driver uses a pool"],
])("a cluster with %j is refused", async (fields, message) => {
  const { emulator, post } = await emulated();
  expect(await post("clusters/create", { ...SPEC, ...fields })).toEqual(invalid(message));
  expect(emulator.clusters()).toEqual([]);
});

// prettier-ignore
test.each([
  ["aws", { availability: "SPOT_WITH_FALLBACK", first_on_demand: 0, zone_id: "auto", spot_bid_price_percent: 100, ebs_volume_count: 0 }, { first_on_demand: 1 }],
  ["azure", { availability: "ON_DEMAND_AZURE", first_on_demand: 1, spot_bid_max_price: -1 }, { availability: "SPOT_AZURE" }],
  ["gcp", { availability: "ON_DEMAND_GCP", zone_id: "HA", first_on_demand: 1, use_preemptible_executors: false }, { zone_id: "auto", local_ssd_count: 0 }],
])("on %s the cloud's block comes back complete, but not in spec", async (cloud, defaults, partial) => {
  const block = `${cloud}_attributes`;
  const bare = await readBack({}, { cloud });
  expect(bare).toMatchObject({ driver_node_type_id: NODES[cloud], enable_elastic_disk: cloud === "azure", enable_local_disk_encryption: false });
  expect([bare[block], bare.spec]).toEqual([defaults, { ...SPEC, node_type_id: NODES[cloud] }]);
  const filled = await readBack({ [block]: partial }, { cloud });
  expect([filled[block], filled.spec[block]]).toEqual([{ ...defaults, ...partial }, partial]);
});

// prettier-ignore
test.each([
  [{ data_security_mode: "DATA_SECURITY_MODE_STANDARD" }, { data_security_mode: "USER_ISOLATION" }],
  [{ data_security_mode: "DATA_SECURITY_MODE_DEDICATED" }, { data_security_mode: "SINGLE_USER", single_user_name: "deployer@example.com", assigned_principal: "user:deployer@example.com" }],
  [{ custom_tags: { Vendor: "me" } }, { custom_tags: { x_Vendor: "me" }, default_tags: { Vendor: "Databricks", ClusterName: "etl" } }],
  [{ workload_type: { clients: { jobs: false } } }, { workload_type: { clients: { jobs: false, notebooks: true } } }],
  [{ num_workers: 0, autoscale: AUTOSCALE }, { autoscale: AUTOSCALE, executors: [{}] }],
  [SINGLE, { num_workers: 0, custom_tags: { ResourceClass: "SingleNode" }, spark_conf: { "spark.databricks.cluster.profile": "singleNode" } }],
  [{ kind: "CLASSIC_PREVIEW", use_ml_runtime: true }, { spark_version: SPEC.spark_version, effective_spark_version: "15.4.x-cpu-ml-scala2.12" }],
  [{ cluster_log_conf: { dbfs: { destination: "dbfs:/logs" } } }, { cluster_log_status: { last_attempted: expect.any(Number) } }],
  [{ a_new_field: { a: 0 } }, { a_new_field: { a: 0 } }],
])("%j reads back as %j", async (fields, expected) => {
  expect(await readBack(fields)).toMatchObject(expected);
});

// prettier-ignore
test.each([
  ["specAbsent", {}, (c) => c.spec, SPEC, undefined],
  ["specHasAdditions", SINGLE, (c) => c.spec.num_workers, 2, 0],
  ["passwordsHidden", DOCKER, (c) => [c, c.spec].map((each) => each.docker_image.basic_auth.password), ["p", "p"], [undefined, undefined]],
  ["autoscalingShowsWorkers", { num_workers: undefined, autoscale: AUTOSCALE }, (c) => [c.num_workers, c.autoscale.target_workers], [undefined, undefined], [1, 1]],
  ["accessModeChosen", {}, (c) => c.data_security_mode, undefined, "SINGLE_USER"],
  ["autoModeIsDedicated", { data_security_mode: "DATA_SECURITY_MODE_AUTO" }, (c) => c.data_security_mode, "USER_ISOLATION", "SINGLE_USER"],
  ["autoZoneResolved", {}, (c) => c.aws_attributes.zone_id, "auto", "us-east-1a"],
  ["dependencyModeResolved", {}, (c) => c.dependency_mode, undefined, "DEPENDENCY_MODE_CLUSTER_LIBRARIES"],
  ["s3LogDefaultsFilled", { cluster_log_conf: { s3: { destination: "s3://a" } } }, (c) => c.cluster_log_conf.s3.enable_encryption, undefined, false],
  ["deltaPreviewConfAdded", {}, (c) => c.spark_conf, undefined, { "spark.databricks.delta.preview.enabled": "true" }],
  ["emptyTagsReturned", { custom_tags: {} }, (c) => c.custom_tags, undefined, {}],
  ["localCoresFollowNodeType", { ...SINGLE, node_type_id: "m5d.large" }, (c) => c.spark_conf["spark.master"], "local[*, 4]", "local[*, 2]"],
])("the switch %s changes what a read shows", async (name, fields, pick, off, on) => {
  expect([pick(await readBack(fields)), pick(await readBack(fields, { switches: { [name]: true } }))]).toEqual([off, on]);
});

test("a pool fills in the node types, so that a read cannot be sent back as an edit", async () => {
  const { emulator, post, read, launch } = await emulated();
  const { id } = emulator.addPool({ instance_pool_name: "warm", node_type_id: "m5d.large", custom_tags: { a: "1" } });
  const pooled = { node_type_id: undefined, instance_pool_id: id };
  const cluster = await read(await launch(pooled));
  expect(cluster).toMatchObject({ node_type_id: "m5d.large", driver_instance_pool_id: id, default_tags: { a: "1" } });
  expect(await post("clusters/edit", cluster)).toEqual(
    invalid("The field 'node_type_id' cannot be supplied when an instance pool ID is provided."),
  );
  await expect(launch({ ...pooled, custom_tags: { a: "2" } })).rejects.toThrow(
    "conflict with the pool's custom tag keys",
  );
});

test.each(Object.keys(NODES))("on %s every listed node type and runtime makes a cluster", async (cloud) => {
  const { emulator, get } = await emulated({ cloud });
  const { node_types } = (await get("clusters/list-node-types")).body;
  const { versions } = (await get("clusters/spark-versions")).body;
  const states = versions.map(({ key }, index) => {
    const { node_type_id } = node_types[index % node_types.length];
    return emulator.addCluster({ ...SPEC, spark_version: key, node_type_id, enable_elastic_disk: true }).state;
  });
  expect(new Set(states)).toEqual(new Set(["RUNNING"]));
  expect(versions.filter(({ key }) => /lts/i.test(key))).toEqual([]);
  const { zones, default_zone } = (await get("clusters/list-zones")).body;
  expect(zones).toContain(default_zone);
});
