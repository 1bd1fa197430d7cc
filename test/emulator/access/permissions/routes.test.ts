import { emulated, invalid } from "../../client.js";

const OWNER = { user_name: "colleague@example.com", permission_level: "IS_OWNER" };
const users = (permission_level) => ({ group_name: "users", permission_level });

async function withJob(switches = {}) {
  const { emulator, call } = await emulated({ switches });
  const { id } = emulator.addJob({ name: "nightly" });
  const write = (method, access_control_list, object = `jobs/${id}`) =>
    call(`/api/2.0/permissions/${object}`, {
      method,
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ access_control_list }),
    });
  const read = async (more = "") => (await call(`/api/2.0/permissions/jobs/${id}${more}`)).body;
  return { emulator, write, read, grants: emulator.grantsOn("jobs", id) };
}

test("a new job has its creator as owner, and inherits the admins", async () => {
  const { read } = await withJob();
  expect((await read()).access_control_list).toEqual([
    {
      group_name: "admins",
      all_permissions: [{ permission_level: "CAN_MANAGE", inherited: true, inherited_from_object: ["/jobs/"] }],
    },
    { user_name: OWNER.user_name, all_permissions: [{ permission_level: "IS_OWNER", inherited: false }] },
  ]);
  expect((await read("/permissionLevels")).permission_levels).toHaveLength(4);
});

test("a write that breaks a rule changes nothing", async () => {
  const { emulator, write, grants } = await withJob();
  const shared = `directories/${emulator.objectAt("/Shared").id}`;
  const stranger = { user_name: "x", permission_level: "CAN_VIEW" };

  expect(await write("PUT", [users("CAN_VIEW")])).toEqual(invalid("The job must have exactly one owner."));
  expect(await write("PUT", [users("IS_OWNER")])).toEqual(invalid("Groups cannot be owners"));
  expect(await write("PATCH", [users("CAN_USE")])).toEqual(invalid("not supported"));
  expect(await write("PATCH", [users("CAN_VIEW"), stranger])).toEqual(invalid("Principal: UserName(x) does not exist"));
  expect(await write("PUT", [], "directories/0")).toEqual(invalid("Cannot remove admins's"));
  expect(await write("PUT", [], "authorization/tokens")).toEqual(invalid("group 'admins' to None"));
  expect(await write("PATCH", [users("CAN_READ")], shared)).toEqual(invalid("Cannot modify permissions"));
  expect(grants.levels).toEqual({ [OWNER.user_name]: "IS_OWNER" });
});

test.each([
  [false, "CAN_VIEW"],
  [true, "CAN_MANAGE"],
])("with patchCannotLowerGrant %s, a PATCH down leaves %s", async (patchCannotLowerGrant, level) => {
  const { write, grants } = await withJob({ patchCannotLowerGrant });
  await write("PUT", [OWNER, users("CAN_MANAGE"), users("CAN_MANAGE_RUN")]);
  await write("PATCH", [users("CAN_VIEW")]);
  expect(grants.levels.users).toBe(level);
});

test("with grantReadsLag, a write shows only after a while", async () => {
  const { emulator, write, read } = await withJob({ grantReadsLag: true });
  await write("PATCH", [users("CAN_VIEW")]);
  expect((await read()).access_control_list).toHaveLength(2);
  emulator.clock.advance(emulator.durations.grantReadLag);
  expect((await read()).access_control_list).toHaveLength(3);
});
