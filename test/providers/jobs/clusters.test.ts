import _ from "lodash";
import { DirectStack, emulated } from "../../direct/index.js";
import { etl, RESET, sentBy, SPEC, task } from "./setting.js";

const service = emulated();
const job = () => service.job("etl");

/** The three places of a cluster specification: how to declare one, and where the service holds it. */
const PLACES = {
  "a job cluster": {
    args: (newCluster) => ({ jobClusters: [{ jobClusterKey: "main", newCluster }] }),
    path: "job_clusters.0.new_cluster",
  },
  "a task's cluster": {
    args: (newCluster) => ({ tasks: [task("load", { newCluster })] }),
    path: "tasks.0.new_cluster",
  },
  "the cluster of a task in a loop": {
    args: (newCluster) => ({
      tasks: [{ taskKey: "loop", forEachTask: { inputs: "[]", task: task("in", { newCluster }) } }],
    }),
    path: "tasks.0.for_each_task.task.new_cluster",
  },
};

describe.each(Object.entries(PLACES))("%s", (_name, { args, path }) => {
  const program = (spec, more = {}) => etl({ ...args(spec), ...more });
  const live = () => _.get(job().settings, path);

  test("takes a new Docker image in place, and keeps its hidden password secret and set", async () => {
    service.switches.passwordsHidden = true;
    const image = (url) => ({
      ...SPEC,
      dockerImage: { url, basicAuth: { username: "ci", password: "hunter2-hunter2" } },
    });
    const stack = new DirectStack(service);
    await stack.up(program(image("etl:1")));
    const { id } = job();

    const result = await stack.up(program(image("etl:2")));
    expect(result).toMatchObject({ changes: { etl: "update" }, writes: RESET, warnings: [] });
    expect(_.get(sentBy(result), path).docker_image.basic_auth.password).toBe("hunter2-hunter2");
    expect([job().id, live().docker_image.url]).toEqual([id, "etl:2"]);
    expect(stack.stateText()).not.toContain("hunter2");
    await stack.expectQuiet(program(image("etl:2")));
  });

  test("is quiet under a policy, and follows the policy's new values at the next edit", async () => {
    const definition = (team) => ({
      "custom_tags.team": { type: "fixed", value: team },
      spark_version: { type: "unlimited", defaultValue: SPEC.sparkVersion },
    });
    const policy = service.addPolicy({ name: "jobs", definition: definition("data") });
    const spec = { ...SPEC, sparkVersion: undefined, policyId: policy.id, applyPolicyDefaultValues: true };
    const stack = new DirectStack(service);
    await stack.up(program(spec));
    expect(live()).toMatchObject({ custom_tags: { team: "data" }, spark_version: SPEC.sparkVersion });
    policy.edit({ definition: definition("finance") });
    await stack.expectQuiet(program(spec));

    await stack.up(program(spec, { description: "New" }));
    expect(live().custom_tags).toEqual({ team: "finance" });
    const flagless = program({ ...spec, applyPolicyDefaultValues: false }, { description: "New" });
    expect((await stack.up(flagless)).writes).toEqual([]);
  });

  test("moves into a pool, is edited there, and moves out again", async () => {
    service.switches.poolRefusesCloudAttributes = true;
    const pool = service.addPool({ instance_pool_name: "workers", node_type_id: "i3.xlarge" });
    const pooled = { ...SPEC, nodeTypeId: undefined, instancePoolId: pool.id };
    const stack = new DirectStack(service);
    await stack.up(program(SPEC));
    await stack.up(program(pooled));
    await stack.up(program(pooled, { description: "New" }));
    expect(live()).toMatchObject({ instance_pool_id: pool.id, driver_node_type_id: "i3.xlarge" });

    await stack.up(program(SPEC));
    expect(live()).toMatchObject({ node_type_id: "m5d.large", driver_node_type_id: "m5d.large" });
    expect(live()).not.toHaveProperty("driver_instance_pool_id");
  });

  test("is quiet as a single node whose declared master the service overrides", async () => {
    const single = program({ ...SPEC, numWorkers: 0, isSingleNode: true, sparkConf: { "spark.master": "local[*]" } });
    const stack = new DirectStack(service);
    await stack.up(single);
    await stack.expectQuiet(single);
  });

  test("loses a tag that the service renames, also after a failed deploy", async () => {
    const stack = new DirectStack(service);
    await stack.up(program({ ...SPEC, customTags: { Creator: "us" } }));
    service.inject({ path: /jobs\/reset/, fault: { status: 400 } });
    await stack.failing.up(program(SPEC));
    await stack.up(program(SPEC));
    expect(live()).not.toHaveProperty("custom_tags.x_Creator");
  });

  test("is quiet as a single node with a tag that the service renames, and sheds both", async () => {
    const single = { ...SPEC, numWorkers: undefined, isSingleNode: true, customTags: { Creator: "us" } };
    const stack = new DirectStack(service);
    await stack.up(program(single));
    expect(live().custom_tags).toEqual({ x_Creator: "us", ResourceClass: "SingleNode" });
    await stack.expectQuiet(program(single));

    await stack.up(program(SPEC));
    expect(_.pick(live(), "num_workers", "spark_conf", "custom_tags")).toEqual({ num_workers: 2 });
  });
});

describe("a cluster that someone else added", () => {
  const theirs = { spark_version: SPEC.sparkVersion, num_workers: 1 };

  test("stays as it is through an edit, though the service would refuse it as read", async () => {
    const pool = service.addPool({ instance_pool_name: "workers", node_type_id: "i3.xlarge" });
    const stack = new DirectStack(service);
    await stack.up(etl());
    job().editCluster("theirs", { ...theirs, instance_pool_id: pool.id });
    const { job_clusters } = job().settings;
    await stack.up(etl({ description: "New" }));
    expect(job().settings).toMatchObject({ description: "New", job_clusters });
  });

  test("stops an edit that would erase its hidden password", async () => {
    service.switches.passwordsHidden = true;
    const stack = new DirectStack(service);
    await stack.up(etl());
    const docker_image = { url: "etl:1", basic_auth: { username: "ci", password: "hunter2" } };
    job().editCluster("theirs", { ...theirs, node_type_id: "i3.xlarge", docker_image });
    expect(await stack.failing.up(etl({ description: "New" }))).toMatchObject({
      errors: [expect.stringContaining('erase dockerImage.basicAuth.password of job cluster "theirs"')],
      writes: [],
    });
  });
});
