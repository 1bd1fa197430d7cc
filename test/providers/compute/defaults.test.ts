import _ from "lodash";
import { DirectStack, emulated } from "../../direct/index.js";
import * as jobs from "../jobs/setting.js";
import { EDIT, etl } from "./setting.js";

const service = emulated();
let stack: DirectStack;
beforeEach(() => void (stack = new DirectStack(service)));

const cluster = () => service.cluster("etl");
const [OLD, NEW] = ["15.4.x-scala2.12", "16.4.x-scala2.12"];
const BY_DEFAULT = { sparkVersion: undefined, applyPolicyDefaultValues: true };

/** `edition` changes something that has nothing to do with the test. */
const HOLDERS = {
  "a cluster": {
    program: (spec, edition = "1") => etl({ ...spec, sparkEnvVars: { edition } }),
    live: () => cluster().details,
  },
  "a job cluster": {
    program: (spec, edition = "1") =>
      jobs.etl({
        description: edition,
        jobClusters: [{ jobClusterKey: "main", newCluster: { ...jobs.SPEC, ...spec } }],
      }),
    live: () => service.job("etl").settings.job_clusters[0].new_cluster,
  },
};

describe.each(Object.entries(HOLDERS))("%s", (_name, { program, live }) => {
  test.each([
    ["allows the old one", (version) => ({ type: "unlimited", defaultValue: version })],
    ["refuses the old one", (version) => ({ type: "allowlist", values: [version], defaultValue: version })],
  ])("follows a policy's new defaults at its next edit, where the policy %s", async (_case, rule) => {
    const definition = (version) => ({
      spark_version: rule(version),
      "custom_tags.runtime": rule(version),
      "init_scripts.0.workspace.destination": rule(`/${version}.sh`),
    });
    const policy = service.addPolicy({ name: "team", definition: definition(OLD) });
    const spec = { ...BY_DEFAULT, policyId: policy.id };
    await stack.up(program(spec));
    await stack.up(program(spec, "2"));
    policy.edit({ definition: definition(NEW) });
    await stack.expectQuiet(program(spec, "2"));

    expect((await stack.up(program(spec, "3"))).warnings.join()).not.toContain("still has");
    expect(live()).toMatchObject({
      spark_version: NEW,
      custom_tags: { runtime: NEW },
      init_scripts: [{ workspace: { destination: `/${NEW}.sh` } }],
    });
  });

  test("is edited under optional limits that the service's own defaults break", async () => {
    const { id: policyId } = service.addPolicy({
      name: "team",
      definition: {
        "aws_attributes.first_on_demand": { type: "range", minValue: 1, isOptional: true },
        "aws_attributes.zone_id": { type: "allowlist", values: ["us-east-1a"], isOptional: true },
        autotermination_minutes: { type: "range", minValue: 10, isOptional: true },
        enable_elastic_disk: { type: "allowlist", values: [true], isOptional: true },
      },
    });
    const spec = { policyId, autoterminationMinutes: undefined };
    await stack.up(program(spec));
    expect((await stack.up(program(spec, "2"))).writes).toHaveLength(1);
  });

  test("goes back to the zone auto after someone named one", async () => {
    const spec = { awsAttributes: { zoneId: "auto" } };
    await stack.up(program(spec));
    const patch = { aws_attributes: { zone_id: "us-east-1b" } };
    if (service.clusters().length > 0) cluster().edit(patch);
    else service.job("etl").editCluster("main", patch);
    await stack.up(program(spec), { refresh: true });
    expect(live().aws_attributes.zone_id).toBe("auto");
  });

  test.each([false, true])("is quiet if the service chooses a zone for auto (no spec: %s)", async (specAbsent) => {
    Object.assign(service.switches, { autoZoneResolved: true, specAbsent });
    await stack.up(program({ awsAttributes: { zoneId: "auto" } }));
    await stack.expectQuiet(program({ awsAttributes: { zoneId: "auto" } }));
  });
});

test("a cluster keeps the runtime and the size that someone chose over a policy's defaults", async () => {
  const definition = {
    spark_version: { type: "unlimited", defaultValue: OLD },
    num_workers: { type: "unlimited", defaultValue: 1 },
  };
  const spec = { ...BY_DEFAULT, numWorkers: undefined, policyId: service.addPolicy({ name: "team", definition }).id };
  await stack.up(etl(spec));
  cluster().edit({ spark_version: NEW });
  cluster().resize({ num_workers: 7 });
  await stack.up(etl({ ...spec, sparkConf: { a: "1" } }));
  expect(cluster().details).toMatchObject({ spark_version: NEW, num_workers: 7 });
});

test("a value that a policy requires is sent back, though it is the service's default", async () => {
  const definition = { "aws_attributes.first_on_demand": { type: "range", maxValue: 1 } };
  const { id: policyId } = service.addPolicy({ name: "team", definition });
  await stack.up(etl({ policyId, awsAttributes: { firstOnDemand: 0 } }));
  expect((await stack.up(etl({ policyId, sparkConf: { a: "1" } }))).writes).toEqual([EDIT]);
});

test.each([
  [{}, { workloadType: { clients: { jobs: true, notebooks: true } } }],
  [{}, { applyPolicyDefaultValues: true }],
  [{}, { awsAttributes: { availability: "SPOT_WITH_FALLBACK", firstOnDemand: 0, zoneId: "auto" } }],
  [{}, { awsAttributes: { spotBidPricePercent: 100, ebsVolumeCount: 0 }, enableElasticDisk: false }],
  [{}, { driverNodeTypeId: "m5d.large", runtimeEngine: "NULL", workerNodeTypeFlexibility: {} }],
  [{ isSingleNode: true, numWorkers: undefined }, { kind: "CLASSIC_PREVIEW" }],
  [
    { clusterLogConf: { s3: { destination: "s3://logs" } } },
    { clusterLogConf: { s3: { enableEncryption: false, encryptionType: "sse-s3" } } },
  ],
])("beside %j, declaring or dropping %j announces no restart", async (base, defaults) => {
  await stack.up(etl(base));
  for (const args of [_.merge({}, base, defaults), base]) {
    expect(await stack.up(etl(args))).toMatchObject({ writes: [], warnings: [] });
    await stack.expectQuiet(etl(args));
  }
});
