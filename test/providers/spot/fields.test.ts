import _ from "lodash";
import { DirectStack } from "../../direct/index.js";
import { computeWith, ecs, launched, launching, onCpu, scaleTo } from "./groups.js";
import { sent, spotSetting, workers } from "./setting.js";

const { service, deployed } = spotSetting();
const roll = { batchSizePercentage: 50 };
const disk = (ebs: object) => launching({ blockDeviceMappings: [{ deviceName: "/dev/xvda", ebs }] });
const inZones = (...availabilityZones: object[]) => ({
  compute: computeWith({}, { subnetIds: undefined, availabilityZones }),
});
const zone = (letter: string, ...subnetIds: string[]) => ({ name: `eu-central-1${letter}`, subnetIds });
const plain = (value: object) => JSON.parse(JSON.stringify(value));

test.each([
  disk({
    volumeType: "gp3",
    throughput: 2000,
    dynamicVolumeSize: { baseSize: 50, resource: "CPU", sizePerResourceUnit: 20 },
  }),
  disk({ dynamicIops: { baseSize: 3000, resource: "CPU", sizePerResourceUnit: 20, untyped: true } }),
  { compute: computeWith({}, { privateIps: ["10.0.0.5"], elasticIps: ["eipalloc-1"] }) },
  { compute: computeWith({}, { volumeAttachments: { volumes: [{ deviceName: "/dev/xvdf", volumeId: "vol-1" }] } }) },
  launching({ resourceTagSpecification: { volumes: { shouldTag: true } } }),
  launching({
    networkInterfaces: [
      { deviceIndex: 0, groups: ["sg-1"], privateIpAddresses: [{ privateIpAddress: "10.0.0.5", primary: true }] },
    ],
  }),
  { scaling: { up: [onCpu("older", { action: undefined, adjustment: 1, shouldResumeStateful: true })] } },
  {
    scaling: {
      multipleMetrics: {
        metrics: [{ name: "m1", metricName: "Load", namespace: "App" }],
        expressions: [{ name: "e1", expression: "m1*2" }],
      },
    },
  },
  ecs({
    autoScale: {
      isEnabled: true,
      headroom: { cpuPerUnit: 1024, numOfUnits: 2 },
      attributes: [{ key: "a", value: "b" }],
    },
  }),
  {
    thirdPartiesIntegration: {
      route53: { domains: [{ hostedZoneId: "Z1", recordSets: [{ name: "a.example.com" }] }] },
    },
  },
])("%j is accepted, sent and quiet", async (args) => {
  const { stack, result, group } = await deployed(args);
  expect(result.warnings).toEqual([]);
  expect(group.fields).toMatchObject(plain(args));
  await stack.expectQuiet(workers(args));
});

test("a roll is sent all of its strategy", async () => {
  const strategy = { shouldDrainInstances: true, onFailure: { actionType: "DETACH_NEW", batchNum: 2 } };
  const { stack } = await deployed();
  const result = await stack.up(
    workers({ roll: { ...roll, strategy, comment: "for ECS" }, ...launching({ imageId: "ami-2" }) }),
  );
  expect(sent(result)[1]).toEqual({ ...roll, gracePeriod: 300, strategy });
});

test("an integration moves out of extra with no change", async () => {
  const { stack } = await deployed({ extra: ecs() });
  await stack.expectQuiet(workers(ecs()));
});

describe("preview", () => {
  const preview = (args: object) => new DirectStack(service).trying.preview(workers(args));
  const tasks = (...list: object[]) => ({ scheduling: { tasks: list } });
  const at = (cron: string) => scaleTo({ target: 2 }, cron);

  test.each([
    [disk({ throughput: 4000 }), "above the documented limit of 2000"],
    [{ strategy: { signals: [{ name: "INSTANCE_READY", timeout: 3600 }] } }, "above the documented limit of 1800"],
    [{ scaling: { up: [onCpu("busy", { period: 10 })] } }, "not a multiple of 60"],
    [{ scaling: { up: [onCpu("busy", { action: { type: "constructor" } })] } }, "does not know"],
    [tasks({ taskType: "statefulHibernate", cronExpression: "0 1 * * *", adjustment: 1 }), "does not know"],
    [tasks({ taskType: "backup_ami", frequency: "monthly" }, at("0 0 * * *")), "does not know"],
    [launching({ loadBalancersConfig: { loadBalancers: [{ type: "GATEWAY", name: "a" }] } }), "does not know"],
  ])("only warns of %j", async (args, words) => {
    expect(await preview(args)).toMatchObject({ errors: [], warnings: [expect.stringContaining(words)] });
  });

  test.each(["0 0 30 2 *", "0 0 31 4,6 *", "0 0 30-31 2 */2"])("refuses %s, which never fires", async (cron) => {
    expect((await preview(tasks(at(cron)))).errors).toEqual([expect.stringContaining("never fires")]);
  });

  test.each([
    at("0 0 29 2 *"),
    at("0 0 30 2 1"),
    at("0 0 31 1-2 *"),
    { ...scaleTo({ target: 2 }), extra: { cronExpression: "0 0 12 1/1 * ? *" } },
  ])("takes %j", async (task) => {
    expect(await preview(tasks(task, at("5 5 * * *")))).toMatchObject({ errors: [], warnings: [] });
  });
});

test("fields that are declared or dropped at their defaults write nothing and announce nothing", async () => {
  const bare = { roll, scaling: { up: [onCpu()] } };
  const spelt = {
    roll,
    strategy: { risk: 0, drainingTimeout: 120, considerODPricing: false, revertToSpot: { performAt: "always" } },
    scaling: { up: [onCpu("busy", { statistic: "average", period: 300, cooldown: 300, operator: "gte" })] },
    ...launching({ monitoring: false, tenancy: "default", healthCheckGracePeriod: 300, userDataBase64: "" }),
  };
  const { stack } = await deployed(bare);
  for (const args of [spelt, bare]) expect(await stack.up(workers(args))).toMatchObject({ writes: [], warnings: [] });
});

test.each([
  [
    "scheduling.tasks",
    (n) => ({ scheduling: { tasks: [scaleTo({ target: n }, "0 7 * * *")] } }),
    { taskType: "backup_ami", frequency: "daily" },
  ],
  [
    "scaling.up",
    (n) => ({ scaling: { up: [onCpu("busy", { threshold: n, action: { type: "adjustment", adjustment: "1" } })] } }),
    { metricName: "Load", adjustment: 1 },
  ],
  [
    "compute.launchSpecification.tags",
    (n) => launching({ tags: [{ tagKey: "n", tagValue: `${n}` }] }),
    { tagKey: "theirs" },
  ],
  [
    "compute.launchSpecification.blockDeviceMappings",
    (n) => disk({ volumeSize: n }),
    { deviceName: "/dev/xvdb", ebs: { volumeType: "gp3" } },
  ],
  [
    "compute.launchSpecification.networkInterfaces",
    (n) => launching({ networkInterfaces: [{ deviceIndex: 0, subnetId: `s-${n}` }] }),
    { deviceIndex: 1 },
  ],
  ["compute.availabilityZones", (n) => inZones(zone("a", `subnet-${n}`)), zone("b", "subnet-9")],
])("an edit of %s keeps others' entries, and their fields in ours", async (path, declared, theirs) => {
  Object.assign(service.switches, { spotNewerFields: true, spotVolumeTypeUpperCase: true });
  const { stack, group } = await deployed(declared(2));
  group.edit(_.set({}, path, [{ ..._.get(group.fields, path)[0], novel: { on: true } }, theirs]));
  await stack.up(workers(declared(3)));
  const [ours, other] = _.get(group.fields, path);
  expect(ours).toMatchObject({ ..._.get(declared(3), path)[0], novel: { on: true } });
  expect(ours.subnetId).toBe(_.get(declared(3), path)[0].subnetId);
  expect(_.omit(other, "statistic", "source", "period", "evaluationPeriods", "cooldown")).toEqual(theirs);
  await stack.expectQuiet(workers(declared(3)));
});

describe("zones", () => {
  test("take the place of the subnets from which Spot derived them, and give it back", async () => {
    const zones = [zone("a", "subnet-1"), zone("b", "subnet-2")];
    const { stack } = await deployed();
    expect(sent(await stack.up(workers(inZones(...zones))))).toEqual([
      { compute: { subnetIds: null, availabilityZones: zones } },
    ]);
    const back = await stack.up(workers());
    expect(sent(back)).toEqual([{ compute: { subnetIds: ["subnet-1", "subnet-2"], availabilityZones: null } }]);
    expect(back.warnings).toEqual([expect.stringContaining("for new instances only")]);
  });

  test("are the same with one entry for each subnet", async () => {
    const { stack } = await deployed(inZones(zone("a", "subnet-1", "subnet-2")));
    const entries = ["subnet-1", "subnet-2"].map((subnetId) => ({ name: "eu-central-1a", subnetId }));
    await stack.expectQuiet(workers(inZones(...entries)));
  });

  test("that differ only in their placement group are all kept up to date", async () => {
    const placed = (subnet) => inZones(zone("a", "subnet-1"), { ...zone("a", subnet), placementGroupName: "near" });
    const { stack, group } = await deployed(placed("subnet-2"));
    await stack.up(workers(placed("subnet-3")));
    expect(group.fields).toMatchObject(plain(placed("subnet-3")));
  });
});

test("balancers of an unknown type are told apart by name", async () => {
  const balancers = (...names) => ({
    loadBalancersConfig: { loadBalancers: names.map((name) => ({ type: "GATEWAY", name })) },
  });
  const { stack } = await deployed(launching(balancers("a")));
  expect(sent(await stack.up(workers(launching(balancers("a", "b")))))).toEqual([launched(balancers("a", "b"))]);
});
