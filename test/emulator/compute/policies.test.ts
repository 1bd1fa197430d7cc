import { emulated, invalid, OK, refused, SPEC } from "../client";

const fixed = (value) => ({ type: "fixed", value });
const FORBIDDEN = { type: "forbidden" };
const script = (kind, destination) => ({ [kind]: { destination } });

/** A policy with these rules, and a way to try a cluster under it. */
async function under(definition, options = {}) {
  const client = await emulated(options);
  const policy = client.emulator.addPolicy({ name: "team", definition });
  const create = (fields = {}) => client.post("clusters/create", { ...SPEC, policy_id: policy.id, ...fields });
  const launch = (fields = {}) => client.launch({ policy_id: policy.id, ...fields });
  return { ...client, policy, create, launch };
}

describe("a policy", () => {
  test("keeps its definition byte for byte, and an edit replaces every field", async () => {
    const { emulator, get, post } = await emulated();
    const fields = { name: "team", definition: '{ "b" : 1,\n"a": 2}', description: "d", max_clusters_per_user: 0 };
    const { policy_id } = (await post("policies/clusters/create", fields)).body;
    expect(policy_id).toMatch(/^[\dA-F]{16}$/);
    const made = {
      policy_id,
      created_at_timestamp: emulator.clock.now(),
      creator_user_name: "deployer@example.com",
      is_default: false,
    };
    expect((await get("policies/clusters/get", { policy_id })).body).toEqual({ ...fields, ...made });

    await post("policies/clusters/edit", { policy_id, name: "TEAM", definition: "{}", libraries: [] });
    expect((await get("policies/clusters/get", { policy_id })).body).toEqual({
      name: "TEAM",
      definition: "{}",
      ...made,
    });
  });

  test.each([
    [{ name: "PERSONAL compute" }, "already exists"],
    [{ name: "" }, "name"],
    [{ name: "n".repeat(101) }, "name"],
    [{ description: "d".repeat(1001) }, "description"],
    [{ definition: {} }, "definition"],
    [{ definition: "{}", policy_family_id: "personal-vm" }, "cannot be used together"],
    [{ policy_family_definition_overrides: "{}" }, "requires policy_family_id"],
    [{ policy_family_id: "personal-vm", policy_family_definition_overrides: "[]" }, "must be a JSON object"],
    [{ max_clusters_per_user: 0 }, "at least 1"],
  ])("is refused for bad fields (%#)", async (fields, message) => {
    const { emulator, post } = await emulated({ switches: { zeroClusterLimitRefused: true } });
    expect(await post("policies/clusters/create", { name: "team", ...fields })).toEqual(invalid(message));
    expect(emulator.policies()).toEqual([]);
  });

  test("of a family reads back with the merged definition, which may not be sent back", async () => {
    const { emulator, get, post } = await emulated();
    const overrides = { num_workers: fixed(1) };
    const { details } = emulator.addPolicy({
      name: "mine",
      policy_family_id: "personal-vm",
      policy_family_definition_overrides: overrides,
    });
    const family = (await get("policy-families/personal-vm")).body;
    expect(JSON.parse(details.definition)).toEqual({ ...JSON.parse(family.definition), ...overrides });
    expect(await post("policies/clusters/edit", details)).toEqual(invalid("cannot be used together"));
  });

  test("that is built in can be edited, but neither deleted nor moved to another family", async () => {
    const { emulator, post } = await emulated();
    const { id: policy_id, name, details } = emulator.policy("Personal Compute");
    const edit = (policy_family_id) => post("policies/clusters/edit", { policy_id, name, policy_family_id });
    expect(details.is_default).toBe(true);
    expect(await edit("personal-vm")).toEqual(OK);
    expect(await edit("power-user")).toEqual(invalid("cannot be changed"));
    expect(await post("policies/clusters/delete", { policy_id })).toEqual(invalid("cannot be deleted"));
  });

  test("that is deleted leaves its clusters running, and they cannot be edited", async () => {
    const { emulator, get, post, read, launch, policy } = await under({});
    const cluster_id = await launch();
    expect(await post("policies/clusters/delete", { policy_id: policy.id })).toEqual(OK);
    const missing = (status) => refused("RESOURCE_DOES_NOT_EXIST", "Can't find a cluster policy with id", status);
    expect(await post("clusters/edit", { ...SPEC, cluster_id })).toEqual(missing(400));
    expect((await read(cluster_id)).state).toBe("RUNNING");
    emulator.switches.missingIs404 = true;
    expect(await get("policies/clusters/get", { policy_id: policy.id })).toEqual(missing(404));
  });

  test("limits the clusters of each user", async () => {
    const { emulator, create, policy } = await under({});
    policy.edit({ max_clusters_per_user: 1 });
    emulator.addCluster({ ...SPEC, policy_id: policy.id });
    expect((await create()).status).toBe(200);
    expect(await create()).toEqual(invalid("at most 1"));
  });

  test("is listed in one answer, while families come in pages", async () => {
    const { get } = await emulated();
    const { policies } = (await get("policies/clusters/list", { sort_column: "POLICY_NAME", sort_order: "ASC" })).body;
    expect(policies.map(({ name }) => name)).toEqual([
      "Job Compute",
      "Personal Compute",
      "Power User Compute",
      "Shared Compute",
    ]);
    const first = (await get("policy-families", { max_results: 3 })).body;
    const second = (await get("policy-families", { max_results: 3, page_token: first.next_page_token })).body;
    expect([first.policy_families.length, second.policy_families.length, second.next_page_token]).toEqual([
      3,
      1,
      undefined,
    ]);
  });
});

// prettier-ignore
const RULES = [
  ["cluster_name", fixed("etl"), {}, { cluster_name: "x" }, 'Validation failed for cluster_name, the value must be etl (is "x")'],
  ["custom_tags.a.b", fixed(1), { custom_tags: { "a.b": "1" } }, { custom_tags: { "a.b": "2" } }, 'Cluster validation error: Validation failed for custom_tags, a.b must be 1 (is "2")'],
  ["docker_image.url", FORBIDDEN, {}, { docker_image: { url: "u" } }, "must be absent"],
  ["num_workers", { type: "allowlist", values: [2] }, {}, { num_workers: 3 }, "must be one of [2]"],
  ["num_workers", { type: "whitelist", values: ["2"] }, {}, { num_workers: 3 }, "must be one of [2]"],
  ["cluster_name", { type: "blocklist", values: ["ETL"] }, {}, { cluster_name: "ETL" }, "must not be one of"],
  ["cluster_name", { type: "regex", pattern: "a|etl" }, {}, { cluster_name: "my-etl" }, "must match"],
  ["num_workers", { type: "range", minValue: 2 }, {}, { num_workers: 1 }, "at least 2"],
  ["num_workers", { type: "range", maxValue: 2 }, {}, { num_workers: 3 }, "at most 2"],
  ["custom_tags.team", { type: "unlimited" }, { custom_tags: { team: "" } }, {}, "must be present"],
  ["autotermination_minutes", { type: "range", maxValue: 60, isOptional: true }, {}, { autotermination_minutes: 61 }, "at most 60"],
  ["autotermination_minutes", { type: "unlimited", defaultValue: 30 }, { apply_policy_default_values: true }, {}, "must be present"],
  ["spark_conf.*", fixed("1"), { spark_conf: { a: "1" } }, { spark_conf: { a: "1", "b.c": "2" } }, "spark_conf, b.c must be 1"],
  ["init_scripts.*.s3.destination", FORBIDDEN, { init_scripts: [script("volumes", "a")] }, { init_scripts: [script("volumes", "a"), script("s3", "b")] }, "init_scripts.1.s3.destination"],
  ["cluster_log_conf.type", fixed("NONE"), {}, { cluster_log_conf: script("dbfs", "a") }, '(is "DBFS")'],
  ["dbus_per_hour", { type: "range", maxValue: 3 }, {}, { num_workers: undefined, autoscale: { min_workers: 1, max_workers: 3 } }, '(is "4")'],
  ["spark_version", { type: "allowlist", values: ["auto:prev-lts"] }, { spark_version: "17.3.x-scala2.13" }, {}, "must be one of [17.3.x-scala2.13]"],
];

test.each(RULES)("the rule %s: %j admits one cluster and refuses another", async (path, rule, good, bad, message) => {
  const { create } = await under({ [path]: rule });
  expect((await create(good)).body).toEqual({ cluster_id: expect.any(String) });
  expect(await create(bad)).toEqual(invalid(message));
});

test("an index beats a star, and several violations are joined", async () => {
  const { create } = await under({
    "ssh_public_keys.*": FORBIDDEN,
    "ssh_public_keys.0": fixed("a"),
    cluster_type: fixed("job"),
  });
  expect((await create({ ssh_public_keys: ["a", "b"] })).body.message).toBe(
    'Cluster validation error: Validation failed for ssh_public_keys.1, the value must be absent (is "b"); ' +
      'Validation failed for cluster_type, the value must be job (is "all-purpose")',
  );
});

test.each(["{", "[]", '{"a":{"type":"odd"}}', '{"a":{"type":"fixed","value":1,"defaultValue":1}}'])(
  "the definition %s is stored, and fails at launch",
  async (definition) => {
    const { create } = await under(definition);
    expect(await create()).toEqual(invalid("malformed policy definition"));
  },
);

test("fixed values are injected key by key, before the server's defaults, and outlast an edit", async () => {
  const { post, read, launch, policy } = await under({
    spark_version: fixed("auto:latest-lts"),
    node_type_id: fixed("m5d.large"),
    "custom_tags.cost": fixed(7),
    "spark_conf.spark.a.b": fixed(true),
    "cluster_log_conf.path": fixed("s3://logs"),
    "cluster_log_conf.type": fixed("S3"),
    "cluster_log_conf.region": fixed("us-east-1"),
    "init_scripts.0.volumes.destination": fixed("/Volumes/a.sh"),
  });
  const sent = { num_workers: 1, policy_id: policy.id, custom_tags: { team: "x" } };
  const cluster_id = await launch({
    ...sent,
    cluster_name: undefined,
    spark_version: undefined,
    node_type_id: undefined,
  });
  const cluster = await read(cluster_id);
  expect(cluster).toMatchObject({
    spark_version: "18.x-scala2.13",
    driver_node_type_id: "m5d.large",
    custom_tags: { team: "x", cost: "7" },
    spark_conf: { "spark.a.b": "true" },
    cluster_log_conf: { s3: { destination: "s3://logs", region: "us-east-1" } },
    init_scripts: [script("volumes", "/Volumes/a.sh")],
  });
  expect(cluster.spec).toEqual(sent);
  await post("clusters/edit", { ...sent, cluster_id, custom_tags: undefined });
  expect((await read(cluster_id)).custom_tags).toEqual({ cost: "7" });
});

test("defaults are injected only if asked for, and the flag comes back only in spec", async () => {
  const { read, launch } = await under({
    autotermination_minutes: { type: "unlimited", defaultValue: 30, isOptional: true },
  });
  const minutes = async (fields) => (await read(await launch(fields))).autotermination_minutes;
  const asked = { apply_policy_default_values: true };
  expect([await minutes({}), await minutes(asked), await minutes({ ...asked, autotermination_minutes: 0 })]).toEqual([
    0, 30, 0,
  ]);
  const cluster = await read(await launch(asked));
  expect([cluster.apply_policy_default_values, cluster.spec.apply_policy_default_values]).toEqual([undefined, true]);
});

test("a zero clashes with autoscaling that the policy supplies", async () => {
  const { create } = await under({ "autoscale.min_workers": fixed(1), "autoscale.max_workers": fixed(2) });
  expect(await create({ num_workers: 0 })).toEqual(invalid("Exactly 1 of"));
  expect((await create({ num_workers: undefined })).status).toBe(200);
});

test("switches decide whether a resize is checked, and whether a server default counts", async () => {
  const { emulator, post, create, launch, policy, settle } = await under({
    num_workers: { type: "range", maxValue: 2 },
  });
  const resize = { cluster_id: await launch(), num_workers: 3 };
  expect(await post("clusters/resize", resize)).toEqual(OK);
  settle();
  policy.edit({
    definition: { num_workers: { type: "range", maxValue: 2 }, driver_node_type_id: { type: "unlimited" } },
  });
  expect(await create()).toEqual(invalid("driver_node_type_id"));

  Object.assign(emulator.switches, { resizeAndStartCheckPolicy: true, serverDefaultsSatisfyPolicy: true });
  expect(await post("clusters/resize", resize)).toEqual(invalid("at most 2"));
  expect((await create()).status).toBe(200);
});

describe("compliance", () => {
  /** A running cluster whose policy has since gained these rules. */
  async function outOfDate(definition, fields = {}) {
    const client = await under({});
    const cluster_id = await client.launch(fields);
    client.policy.edit({ definition });
    return {
      cluster: client.emulator.cluster(cluster_id),
      compliance: async () => (await client.get("policies/clusters/get-compliance", { cluster_id })).body,
      enforce: async (more = {}) =>
        (await client.post("policies/clusters/enforce-compliance", { cluster_id, ...more })).body,
    };
  }

  test("an edit of the policy changes no cluster until it is enforced, which restarts", async () => {
    const { cluster, compliance, enforce } = await outOfDate(
      { "custom_tags.a": fixed("2") },
      { custom_tags: { a: "1" } },
    );
    expect(await compliance()).toEqual({
      is_compliant: false,
      violations: { "custom_tags.a": expect.stringContaining("must be 2") },
    });
    const changes = [{ field: "custom_tags.a", previous_value: "1", new_value: "2" }];
    expect(await enforce({ validate_only: true })).toEqual({ has_changes: true, changes });
    expect(cluster).toMatchObject({ restarts: 0, details: { custom_tags: { a: "1" } } });

    expect(await enforce()).toMatchObject({ has_changes: true, changes });
    expect(cluster).toMatchObject({ restarts: 1, details: { custom_tags: { a: "2" } } });
    expect([await compliance(), (await enforce()).has_changes]).toEqual([{ is_compliant: true }, false]);
  });

  test("a deferred enforcement waits for the cluster to stop", async () => {
    const { cluster, compliance, enforce } = await outOfDate({ "custom_tags.a": fixed("2") });
    await enforce({ enforce_mode: "WAIT_FOR_TERMINATION" });
    expect(await compliance()).toHaveProperty("pending_enforcement");
    cluster.stop();
    expect([await compliance(), cluster.restarts]).toEqual([{ is_compliant: true }, 0]);
  });

  const logs = { cluster_log_conf: script("dbfs", "dbfs:/logs") };
  const scripts = { init_scripts: [script("dbfs", "a"), script("volumes", "b")] };
  test.each([
    [{ "cluster_log_conf.type": fixed("DBFS") }, logs, logs.cluster_log_conf],
    [{ "cluster_log_conf.type": fixed("NONE") }, logs, undefined],
    [{ "cluster_log_conf.path": FORBIDDEN }, logs, undefined],
    [{ "init_scripts.*.dbfs.destination": FORBIDDEN }, scripts, [script("volumes", "b")]],
    [{ "spark_conf.a.b": FORBIDDEN }, { spark_conf: { "a.b": "1", c: "2" } }, { c: "2" }],
  ])("enforcing %j touches only what breaks it", async (definition, fields, expected) => {
    const { cluster, compliance, enforce } = await outOfDate(definition, fields);
    expect(await enforce()).toHaveProperty("has_changes");
    expect(cluster.details[Object.keys(fields)[0]]).toEqual(expected);
    expect(await compliance()).toEqual({ is_compliant: true });
  });
});
