import _ from "lodash";
import { DirectStack, emulated } from "../../direct/index.js";
import { ADA, LEVELS } from "./levels.js";
import { deployed, DEPLOYER, GRACE, nothing, one, patches, stackAt, together } from "./setting.js";

const service = emulated();
const EDSGER = "edsger@example.com";

describe.each(LEVELS)("in the $level", (place) => {
  function setUp() {
    const { stack, at, people } = stackAt(service, place);
    const group = people.addGroup("data");
    const [ada, grace, edsger] = [ADA, GRACE, EDSGER].map((userName) => people.addUser(userName));
    const members = (list, more = {}, resource = "members") =>
      one("GroupMembers", resource, { ...at, groupId: group.id, memberIds: _.map(list, "id"), ...more });
    return { stack, people, group, ada, grace, edsger, members };
  }

  test("without exclusive, others' members are never touched", async () => {
    const { stack, group, ada, grace, edsger, members } = setUp();
    group.addMembers(edsger);
    await stack.up(members([ada]));
    await stack.expectQuiet(members([ada]));

    expect(patches(await stack.up(members([grace])))).toEqual([
      [
        { op: "add", path: "members", value: [{ value: grace.id }] },
        { op: "remove", path: `members[value eq "${ada.id}"]` },
      ],
    ]);
    await stack.destroy();
    expect(group.members).toEqual([EDSGER]);
  });

  test("exclusive removes what others added, at create and later, and names each", async () => {
    const { stack, group, ada, grace, edsger, members } = setUp();
    const program = members([ada], { exclusive: true });
    const naming = ({ id }) => expect.stringMatching(new RegExp(`removed .*${id}.* as exclusive is set`));
    group.addMembers(grace, edsger);
    const { warnings } = await stack.up(program);
    expect(warnings).toHaveLength(3);
    expect(warnings).toEqual(
      expect.arrayContaining([expect.stringContaining("may remove"), naming(grace), naming(edsger)]),
    );
    expect(group.members).toEqual([ADA]);

    group.addMembers(grace);
    expect(await stack.refresh()).toMatchObject({ warnings: [expect.stringContaining(grace.id)], writes: [] });
    expect((await stack.up(program)).warnings).toContainEqual(naming(grace));
    expect(group.members).toEqual([ADA]);
    await stack.expectQuiet(program);
  });

  test("turning exclusive on is a change of its own", async () => {
    const { stack, group, ada, grace, members } = setUp();
    group.addMembers(grace);
    await stack.up(members([ada]));
    expect((await stack.up(members([ada], { exclusive: true }))).warnings).toEqual([
      expect.stringContaining("may remove"),
      expect.stringContaining(grace.id),
    ]);
    expect(group.members).toEqual([ADA]);
  });

  test("another order, or an id given twice, sends nothing", async () => {
    const { stack, ada, grace, members } = setUp();
    await stack.up(members([ada, grace]));
    expect(await stack.up(members([grace, ada, grace]))).toMatchObject({ writes: [] });
  });

  test.each([false, true])("members who swap resources in one deploy stay (reads lag: %s)", async (memberReadsLag) => {
    Object.assign(service.switches, { memberReadsLag, idlePatchRefused: true });
    const { stack, group, ada, grace, members } = setUp();
    await stack.up(together(members([ada], {}, "a"), members([grace], {}, "b")));
    const swapped = together(members([grace], {}, "a"), members([ada], {}, "b"));
    await stack.up(swapped);
    expect(group.members).toEqual([ADA, GRACE]);
    await stack.expectQuiet(swapped);
  });

  test("a member who was removed by hand is drift, and is put back", async () => {
    const { stack, group, ada, grace, members } = setUp();
    await stack.up(members([ada, grace]));
    group.removeMembers(ada);
    expect((await stack.up(members([ada, grace]), { refresh: true })).warnings[0]).toContain(ada.id);
    expect(group.members).toEqual([ADA, GRACE]);
  });

  test("an id that the service passes over in silence is named, and the corrected program finishes", async () => {
    const { stack, group, ada, members } = setUp();
    const { errors } = await stack.failing.up(members([ada, { id: "404" }]));
    expect(errors).toEqual([expect.stringContaining("could not add or remove 404: ")]);
    await stack.up(members([ada]));
    await stack.expectQuiet(members([ada]));
    await stack.destroy();
    expect(group.members).toEqual([]);
  });

  test("a member that a failed deploy added goes when the program takes that deploy back", async () => {
    const { stack, group, ada, grace, members } = setUp();
    await stack.up(members([ada]));
    await stack.failing.up(members([ada, grace, { id: "404" }]));
    await stack.up(members([ada]));
    expect(group.members).toEqual([ADA]);
  });

  test("a member or a group that is gone counts as removed", async () => {
    service.switches.idlePatchRefused = true;
    const { stack, group, ada, grace, members } = setUp();
    await stack.up(members([ada, grace]));
    grace.delete();
    expect(await stack.up(members([ada]))).toMatchObject({ writes: [] });
    group.delete();
    expect(await stack.up(nothing)).toMatchObject({ writes: [] });
  });

  test("a group that is not there is named", async () => {
    const { stack, ada, members } = setUp();
    const { errors } = await stack.failing.up(members([ada], { groupId: "404" }));
    expect(errors).toEqual([expect.stringContaining("has a group that was not found (404)")]);
  });
});

test("a group and its members that were deleted by hand both come back", async () => {
  const program = async (declare) => {
    const [group, ada] = await Promise.all([declare("Group", "data"), declare("User", ADA)]);
    await declare("GroupMembers", "members", { groupId: group.id, memberIds: [ada.id] });
  };
  const stack = await deployed(service, program);
  service.group("data").delete();
  await stack.up(program, { refresh: true });
  expect(service.group("data").members).toEqual([ADA]);
});

test("the one who deploys stays among the admins, whether dropped or not declared under exclusive", async () => {
  const admins = (list, more = {}) =>
    one("GroupMembers", "admins", { groupId: service.group("admins").id, memberIds: _.map(list, "id"), ...more });
  const ada = service.addUser(ADA);
  const stack = new DirectStack(service);
  await stack.up(admins([ada, service.user(DEPLOYER)]));
  expect(await stack.up(admins([ada]))).toMatchObject({
    writes: [],
    warnings: [expect.stringContaining("leaves the one who deploys in admins")],
  });

  await stack.up(admins([ada], { exclusive: true }));
  expect(service.group("admins").members).toEqual([ADA, DEPLOYER]);
  await stack.expectQuiet(admins([ada], { exclusive: true }));
});

test("the group through which the one who deploys is an admin stays, until another takes its place", async () => {
  const [ada, admins] = [service.addUser(ADA), service.group("admins")];
  const [robots, platform, heirs] = ["robots", "platform", "heirs"].map((name) => service.addGroup(name));
  robots.addMembers(service.user(DEPLOYER));
  platform.addMembers(robots);
  heirs.addMembers(robots);
  admins.addMembers(platform);
  admins.removeMembers(service.user(DEPLOYER));
  const only = (...list) =>
    one("GroupMembers", "admins", { groupId: admins.id, memberIds: _.map(list, "id"), exclusive: true });

  const stack = await deployed(service, only(ada));
  expect(admins.members).toEqual([ADA, "platform"]);
  await stack.expectQuiet(only(ada));
  await stack.up(only(ada, heirs));
  expect(admins.members).toEqual([ADA, "heirs"]);
  await stack.destroy();
  expect(admins.members).toEqual(["heirs"]);
});
