import _ from "lodash";
import { computeWith, DAY, launching, OFF } from "./groups.js";
import { spotSetting, workers } from "./setting.js";

const { service, deployed } = spotSetting();
const persistence = { shouldPersistRootDevice: true, shouldPersistBlockDevices: true, shouldPersistPrivateIp: true };
const stateful = (more = {}) => ({ strategy: { persistence }, ...more });
const roll = { batchSizePercentage: 50 };
const newImage = launching({ imageId: "ami-2" });
const EVERYTHING = ["volumes", "snapshots", "images", "networkInterfaces"];
const deleteAll = {
  statefulDeallocation: {
    shouldDeleteVolumes: true,
    shouldDeleteSnapshots: true,
    shouldDeleteImages: true,
    shouldDeleteNetworkInterfaces: true,
  },
};

describe("a roll", () => {
  test("is refused at preview, and other changes still deploy", async () => {
    const { stack, result } = await deployed(stateful({ roll }));
    expect(result.warnings).toEqual([expect.stringContaining("Spot cannot roll")]);
    await stack.expectQuiet(workers(stateful({ roll })));
    await stack.up(workers(stateful({ roll, description: "new" })));
    expect(await stack.trying.preview(workers(stateful({ roll, ...newImage })))).toMatchObject({
      errors: [expect.stringMatching(/imageId.*Spot cannot roll.*Remove roll/)],
      requests: [],
    });
    const { warnings } = await stack.up(workers(stateful(newImage)));
    expect(warnings).toEqual([expect.stringContaining("Recycle them in Spot")]);
  });

  test("is refused before any write if someone else made the group stateful", async () => {
    const { stack, group } = await deployed({ roll });
    group.edit(stateful());
    expect(await stack.failing.up(workers({ roll, ...newImage }))).toMatchObject({
      errors: [expect.stringContaining("Spot cannot roll")],
      writes: [],
    });
    await stack.up(workers(newImage));
    expect(group.fields).toMatchObject({ compute: { launchSpecification: { imageId: "ami-2" } } });
  });
});

test("raising the capacity resumes the paused instances", async () => {
  const { stack, group } = await deployed(stateful());
  const ids = _.map(group.instances, "id").sort();
  const { requests } = await stack.up(workers(stateful({ capacity: OFF })));
  expect([group.pausedInstances.length, _.some(requests, "query.shouldResumeStateful")]).toEqual([2, false]);
  await stack.up(workers(stateful({ capacity: DAY })));
  expect([_.map(group.instances, "id").sort(), group.pausedInstances]).toEqual([ids, []]);
});

test("preview says what an instance no longer keeps", async () => {
  const { stack } = await deployed(stateful());
  const less = { strategy: { persistence: { ...persistence, shouldPersistBlockDevices: false } } };
  expect((await stack.preview(workers(less))).warnings).toEqual([
    expect.stringContaining("no longer keeps data volumes"),
  ]);
});

describe("a delete", () => {
  test.each([
    [{}, EVERYTHING, ["volumes, snapshots, images and network interfaces"]],
    [
      { statefulDeallocation: { shouldDeleteVolumes: true } },
      EVERYTHING.slice(1),
      ["any snapshots, images and network"],
    ],
    [deleteAll, [], []],
  ])("with %j leaves %j, and says so", async (option, left, words) => {
    const { stack, group } = await deployed(stateful(option));
    const { warnings } = await stack.destroy();
    expect([group.leftBehind, warnings]).toEqual([left, words.map((each) => expect.stringContaining(each))]);
  });

  test("keeps all of a group that someone else made stateful", async () => {
    const { stack, group } = await deployed();
    group.edit(stateful());
    expect([(await stack.destroy()).warnings.length, group.leftBehind]).toEqual([1, EVERYTHING]);
  });
});

describe("a replacement", () => {
  const windows = { compute: computeWith({}, { product: "Windows" }) };
  const allowed = { ...windows, allowReplace: true };

  test.each([
    [{}, windows, "set allowReplace: true"],
    [deleteAll, { ...windows, ...deleteAll }, "set allowReplace: true"],
    [deleteAll, allowed, "statefulDeallocation as it was last deployed"],
  ])("from %j to %j is refused", async (before, after, words) => {
    const { stack } = await deployed(stateful(before));
    expect(await stack.failing.up(workers(stateful(after)))).toMatchObject({
      errors: [expect.stringContaining(words)],
      writes: [],
    });
  });

  test.each([
    [{}, allowed, EVERYTHING],
    [{}, { ...allowed, ...deleteAll }, EVERYTHING],
    [deleteAll, { ...allowed, ...deleteAll }, []],
  ])("from %j to %j leaves %j", async (before, after, left) => {
    const { stack, group } = await deployed(stateful(before));
    await stack.up(workers(stateful(after)));
    expect([group.leftBehind, service.elastigroups().length]).toEqual([left, 1]);
  });
});
