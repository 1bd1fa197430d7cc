import _ from "lodash";
import { DirectStack, secret } from "../../direct/index.js";
import { computeWith, DAY, GROUP, monday, NIGHTLY, OFF, officeHours, onCpu, scaleTo } from "./groups.js";
import { sent, spotSetting, workers } from "./setting.js";

const { service, deployed } = spotSetting();
const launching = (launch: object) => ({ compute: computeWith(launch) });
const launched = (launchSpecification: object) => ({ compute: { launchSpecification } });
const tasksOf = (group) => group.fields.scheduling?.tasks;

describe("what is no longer declared is cleared with null", () => {
  const balancers = { loadBalancers: [{ type: "TARGET_GROUP", arn: "arn:web" }] };
  test.each([
    [{ scheduling: NIGHTLY }, {}, { scheduling: { tasks: null } }],
    [{ scheduling: NIGHTLY }, { scheduling: { tasks: [] } }, { scheduling: { tasks: null } }],
    [launching({ tags: [{ tagKey: "env", tagValue: "" }] }), {}, launched({ tags: null })],
    [launching({ userData: "echo", iamRole: { name: "app" } }), {}, launched({ userData: null, iamRole: null })],
    [
      launching({ iamRole: { name: "app" } }),
      launching({ iamRole: { arn: "arn:app" } }),
      launched({ iamRole: { name: null, arn: "arn:app" } }),
    ],
    [
      {},
      launching({ imageId: undefined, images: [{ id: "ami-2" }] }),
      launched({ imageId: null, images: [{ id: "ami-2" }] }),
    ],
    [launching({ loadBalancersConfig: balancers }), {}, launched({ loadBalancersConfig: { loadBalancers: null } })],
    [{ scaling: { up: [onCpu()] } }, {}, { scaling: { up: null } }],
    [
      { strategy: { onDemandCount: 0, signals: [{ name: "INSTANCE_READY" }] } },
      { strategy: { signals: [] } },
      { strategy: { onDemandCount: null, signals: null } },
    ],
    [{ extra: { thirdPartiesIntegration: { ecs: { clusterName: "apps" } } } }, {}, { thirdPartiesIntegration: null }],
    [
      { ...launching({ monitoring: true }), strategy: { availabilityVsCost: "cheapest" } },
      {},
      { ...launched({ monitoring: false }), strategy: { availabilityVsCost: "balanced" } },
    ],
  ])("%j", async (before, after, body) => {
    const { stack } = await deployed(before);
    expect(sent(await stack.up(workers(after)))).toEqual([body]);
    await stack.expectQuiet(workers(after));
  });

  test("as is what someone set in place of a declared field", async () => {
    const { stack, group } = await deployed();
    group.edit(launched({ imageId: null, images: [{ id: "ami-9" }] }));
    expect(sent(await stack.up(workers(), { refresh: true }))).toEqual([launched({ imageId: "ami-1", images: null })]);
  });
});

test("a group made with subnetIds reads back with derived zones, and is quiet", async () => {
  const { stack } = await deployed();
  await stack.expectQuiet(workers());
  const moved = workers({ compute: computeWith({}, { subnetIds: ["subnet-3"] }) });
  expect(sent(await stack.up(moved))).toEqual([{ compute: { subnetIds: ["subnet-3"] } }]);
});

test.each(["ZWNobw==", "date", "#!/bin/sh\r\necho grüße ☃\n", ""])("user data %j is encoded once", async (userData) => {
  const args = launching({ userData, shutdownScript: userData });
  const { stack, group } = await deployed(args);
  const encoded = Buffer.from(userData).toString("base64");
  expect(group.fields).toMatchObject(launched({ userData: encoded, shutdownScript: encoded }));
  await stack.expectQuiet(workers(args));
});

test("secret user data shows in no state and no error, encoded or not", async () => {
  const [script, encoded] = ["export KEY=hunter2hunter2", btoa("export KEY=hunter2hunter2")];
  const { stack } = await deployed();
  service.inject({ method: "PUT", path: /sig-/, fault: { status: 400, message: `Bad userData ${encoded}` } });
  const { errors } = await stack.failing.up(workers(launching({ userData: secret(script) })));
  expect(errors).toEqual([expect.stringContaining("Bad userData [secret]")]);
  expect(stack.stateText()).not.toMatch(new RegExp(`hunter2|${encoded}`));
});

test("a secret schedule keeps its tasks secret", async () => {
  const { stack } = await deployed({ capacitySchedule: secret(officeHours()) });
  expect(stack.stateText()).not.toContain("3-10");
});

test("operands go as text, and are the same as numbers", async () => {
  const scaling = {
    up: [onCpu("busy", { action: { type: "updateCapacity", minimum: 0, target: "MAX(currCapacity,2)" } })],
  };
  const { stack, result } = await deployed({ scaling });
  expect(sent(result)[0].scaling.up[0].action).toEqual({
    type: "updateCapacity",
    minimum: "0",
    target: "MAX(currCapacity,2)",
  });
  await stack.expectQuiet(workers({ scaling }));
});

describe("tasks", () => {
  const once = (time: string) => ({ ...scaleTo({ target: 3 }), startTime: monday(time) });

  test("that ran once and were deleted are quiet, and are not made again", async () => {
    const scheduling = { tasks: [once("13:00")] };
    const { stack, group } = await deployed({ scheduling });
    service.clock.set(monday("14:00"));
    expect([tasksOf(group), group.capacity.target]).toEqual([[], 3]);
    await stack.expectQuiet(workers({ scheduling }));

    await stack.up(workers({ scheduling: { tasks: [once("13:00"), ...NIGHTLY.tasks] } }));
    expect(tasksOf(group)).toMatchObject(NIGHTLY.tasks);
  });

  test("that were deleted before their time come back", async () => {
    const scheduling = { tasks: [once("13:00")] };
    const { stack, group } = await deployed({ scheduling });
    group.edit({ scheduling: null });
    await stack.up(workers({ scheduling }), { refresh: true });
    expect(tasksOf(group)).toMatchObject(scheduling.tasks);
  });

  test("whose only time is past are not sent, with a warning", async () => {
    const { result, group } = await deployed({ scheduling: { tasks: [once("11:00")] } });
    expect(result.warnings).toEqual([
      'Elastigroup "workers" does not send scheduling.tasks[0], as its startTime is past.',
    ]);
    expect(tasksOf(group)).toBeUndefined();
  });

  test("run where Spot needs isEnabled, and stay paused if someone pauses them", async () => {
    service.switches.spotTasksOffByDefault = true;
    const { stack, group } = await deployed({ scheduling: NIGHTLY });
    service.clock.set(monday("23:00"));
    expect(group.capacity).toEqual(OFF);

    group.edit({ scheduling: { tasks: tasksOf(group).map((task) => ({ ...task, isEnabled: false })) } });
    await stack.up(
      workers({ scheduling: { tasks: [NIGHTLY.tasks[0], scaleTo({ ...DAY, maximum: 5 }, "0 7 * * 1-5")] } }),
    );
    expect(tasksOf(group)).toMatchObject([{ isEnabled: false }, { isEnabled: false, scaleMaxCapacity: 5 }]);
  });

  test("that someone changed are put right, not doubled", async () => {
    const { stack, group } = await deployed({ scheduling: NIGHTLY });
    group.edit({ scheduling: { tasks: [scaleTo(DAY, "0 20 * * 1-5"), NIGHTLY.tasks[1]] } });
    await stack.up(workers({ scheduling: NIGHTLY }), { refresh: true });
    expect(tasksOf(group)).toMatchObject(NIGHTLY.tasks);
  });

  test.each([false, true])("of one type and time are kept apart (shuffled reads: %s)", async (shuffles) => {
    service.switches.spotListsShuffled = shuffles;
    const [first, second, theirs] = [{ minimum: 1 }, { maximum: 6 }, { target: 3 }].map((set) =>
      scaleTo(set, "0 9 * * *"),
    );
    const { stack, group } = await deployed({ scheduling: { tasks: [first, second] } });
    group.edit({ scheduling: { tasks: [theirs, ...tasksOf(group)] } });
    await stack.expectQuiet(workers({ scheduling: { tasks: [first, second] } }));

    await stack.up(workers({ scheduling: { tasks: [second] } }));
    expect(tasksOf(group).map((task) => _.omit(task, "isEnabled"))).toEqual([second, theirs]);
    await stack.expectQuiet(workers({ scheduling: { tasks: [second] } }));
  });
});

describe("a create", () => {
  test.each(["instanceProfile", "image", "group", "throttled"] as const)(
    "is tried again after the refusal %s",
    async (reason) => {
      service.refuseElastigroupCreates(reason, 3);
      expect((await deployed()).result.writes).toHaveLength(4);
      expect(service.elastigroups()).toHaveLength(1);
    },
  );

  test("that stays too early fails with Spot's reason", async () => {
    service.refuseElastigroupCreates("instanceProfile", Infinity);
    const { errors } = await new DirectStack(service).failing.up(workers());
    expect(errors).toEqual([expect.stringContaining("Invalid IAM Instance Profile")]);
  });

  test("whose answer is lost finds its own group beside a namesake", async () => {
    const { group: namesake } = await deployed();
    service.inject({ method: "POST", path: "/aws/ec2/group", fault: "lostAnswer" });
    const stack = new DirectStack(service);
    await stack.up(workers({ ifExists: "createAnother" }));
    expect(_.map(service.elastigroups(), "id")).toEqual([namesake.id, stack.resource("workers").id]);
  });

  test("adopts a sleeping group without waking it", async () => {
    await deployed({ scheduling: NIGHTLY });
    service.clock.set(monday("23:00"));
    expect((await new DirectStack(service).up(workers({ scheduling: NIGHTLY, ifExists: "adopt" }))).writes).toEqual([]);
  });
});

test("many groups deploy under the rate limit, and wait as long as it asks", async () => {
  service.limitSpotCalls(10);
  const stack = new DirectStack(service);
  const { requests } = await stack.up((declare) =>
    Promise.all(_.times(25, (n) => declare("Elastigroup", `g${n}`, GROUP))),
  );
  expect(service.elastigroups()).toHaveLength(25);
  expect(_.filter(requests, { status: 429 }).length).toBeGreaterThan(0);
  expect(_.filter(requests, { method: "GET" })).toHaveLength(1);
});

test.each([undefined, "spotMissingGroup404", "spotMissingGroupEmpty"])(
  "a group deleted by hand is made again (%s)",
  async (name) => {
    if (name) service.switches[name] = true;
    const { stack, group } = await deployed();
    group.delete();
    service.clock.advance(120_000);
    expect((await stack.up(workers(), { refresh: true })).writes).toEqual(["POST /aws/ec2/group"]);
  },
);

test.each([
  [{ region: "eu-west-1" }, "replace"],
  [{ capacity: { ...DAY, unit: "weight" } }, "replace"],
  [{ capacity: { ...DAY, unit: "instance" } }, "update"],
])("%j is a %s", async (change, step) => {
  const { stack } = await deployed();
  expect((await stack.up(workers(change))).changes).toEqual({ workers: step });
  await stack.expectQuiet(workers(change));
});

describe("the account", () => {
  test("is the one that accountId picks, and another one replaces the group", async () => {
    const accountId = service.addSpotAccount();
    const { stack, group, result } = await deployed({ accountId });
    expect([group.accountId, _.uniq(_.map(result.requests, "query.accountId"))]).toEqual([accountId, [accountId]]);
    await stack.up(workers());
    expect(service.elastigroups()).toMatchObject([{ accountId: service.env.SPOTINST_ACCOUNT }]);
  });

  test("is recorded, so that another in the environment stops the deploy", async () => {
    const { stack } = await deployed();
    const { errors, writes } = await stack.failing.up(workers(), {
      env: { SPOTINST_ACCOUNT: service.addSpotAccount() },
    });
    expect([errors, writes]).toEqual([
      [expect.stringContaining(`is in the Spot account ${service.env.SPOTINST_ACCOUNT}`)],
      [],
    ]);
  });

  test("may be named later, if the group is there", async () => {
    const { stack } = await deployed({}, { env: { SPOTINST_ACCOUNT: undefined } });
    const { errors } = await stack.failing.up(workers({ accountId: service.addSpotAccount() }));
    expect(errors).toEqual([expect.stringContaining("was not found")]);
    expect(await stack.up(workers({ accountId: service.env.SPOTINST_ACCOUNT }))).toMatchObject({
      changes: { workers: "update" },
      writes: [],
    });
  });

  test("that refuses the token drops nothing, and the error names where the token is from", async () => {
    const { stack } = await deployed();
    const { errors } = await stack.failing.refresh({ env: { SPOTINST_TOKEN: "stale" } });
    expect([errors, stack.state.length]).toEqual([
      [expect.stringContaining("Spot refused the token of SPOTINST_TOKEN")],
      1,
    ]);
  });
});

describe("a group that has its region from its zones", () => {
  const inZone = (name: string, region?: string) => ({
    region,
    compute: computeWith({}, { subnetIds: undefined, availabilityZones: [{ name }] }),
  });

  test("is quiet when that region is declared, and when it no longer is", async () => {
    const { stack } = await deployed(inZone("us-west-2-lax-1a"));
    await stack.expectQuiet(workers(inZone("us-west-2-lax-1a", "us-west-2")));
    await stack.expectQuiet(workers(inZone("us-west-2-lax-1a")));
  });

  test("is adopted under that region, though Spot holds none", async () => {
    const { compute } = inZone("eu-central-1a");
    service.addElastigroup({
      name: "workers",
      capacity: { ...DAY, unit: "instance" },
      strategy: { availabilityVsCost: "balanced" },
      compute: {
        ...compute,
        subnetIds: undefined,
        launchSpecification: { ...compute.launchSpecification, monitoring: false },
      },
    });
    const args = { ...inZone("eu-central-1a", "eu-central-1"), ifExists: "adopt" };
    const { stack, result } = await deployed(args);
    expect(result.writes).toEqual([]);
    await stack.expectQuiet(workers(args));
  });

  test.each([
    ["eu-central-1b", "update"],
    ["us-east-1a", "replace"],
  ])("moves to %s by: %s", async (zone, step) => {
    const { stack } = await deployed(inZone("eu-central-1a"));
    expect((await stack.up(workers(inZone(zone)))).changes).toEqual({ workers: step });
  });
});
