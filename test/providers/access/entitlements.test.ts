import { DirectStack, emulated } from "../../direct/index.js";
import { deployed, nothing, one, patches, together } from "./setting.js";

const service = emulated();
const [ACCESS, SQL, CLUSTERS] = ["workspace-access", "databricks-sql-access", "allow-cluster-create"];

describe.each(["Group", "Entitlements"])("on %s", (type) => {
  const entitling = (args) =>
    one(type, "data", {
      ...(type === "Group" ? { ifExists: "adopt" } : { groupId: service.group("data").id }),
      ...args,
    });

  beforeEach(() => {
    Object.assign(service.switches, { entitlementRemoveDropsAll: true, idlePatchRefused: true });
  });

  test("false removes that entitlement and no other", async () => {
    const group = service.addGroup("data", { entitlements: [ACCESS, CLUSTERS] });
    const stack = await deployed(service, entitling({ allowClusterCreate: false }));
    expect(group.entitlements).toEqual([ACCESS]);
    await stack.expectQuiet(entitling({ allowClusterCreate: false }));
  });

  test("false removes the last one", async () => {
    const group = service.addGroup("data", { entitlements: [CLUSTERS] });
    await deployed(service, entitling({ allowClusterCreate: false }));
    expect(group.entitlements).toEqual([]);
  });

  test("false sends no operation for one that is not held", async () => {
    service.addGroup("data");
    const stack = new DirectStack(service);
    expect(await stack.up(entitling({ allowClusterCreate: false }))).toMatchObject({ writes: [] });
    const granted = await stack.up(entitling({ allowClusterCreate: false, workspaceAccess: true }));
    expect(patches(granted)).toEqual([[{ op: "add", path: "entitlements", value: [{ value: ACCESS }] }]]);
  });

  test("one that is granted by hand against a false is drift, and stays once the false is dropped", async () => {
    const group = service.addGroup("data");
    const stack = await deployed(service, entitling({ allowClusterCreate: false }));
    group.edit({ entitlements: [CLUSTERS] });
    expect((await stack.refresh()).warnings).toEqual([expect.stringContaining("allowClusterCreate")]);
    expect(await stack.up(entitling({}))).toMatchObject({ writes: [] });
    await stack.expectQuiet(entitling({}));
  });

  test("full access gives way to consumer access in one write, as the two cannot be held together", async () => {
    const group = service.addGroup("data");
    const stack = await deployed(service, entitling({ workspaceAccess: true, databricksSqlAccess: true }));
    expect((await stack.up(entitling({ workspaceConsume: true }))).writes).toHaveLength(1);
    expect(group.entitlements).toEqual(["workspace-consume"]);
  });
});

describe("Entitlements", () => {
  const on = ({ id }, name, args) => one("Entitlements", name, { groupId: id, ...args });

  test("that share a principal, and are removed at once, take away only their own", async () => {
    const group = service.addGroup("data", { entitlements: [SQL] });
    const stack = await deployed(
      service,
      together(on(group, "a", { workspaceAccess: true }), on(group, "b", { allowClusterCreate: true })),
    );
    expect(group.entitlements).toEqual([CLUSTERS, SQL, ACCESS]);
    await stack.up(nothing);
    expect(group.entitlements).toEqual([SQL]);
  });

  test("that are renamed, or move onto the group's own resource, stay", async () => {
    const group = service.addGroup("data");
    const stack = await deployed(service, on(group, "old", { workspaceAccess: true }));
    expect(await stack.up(on(group, "new", { workspaceAccess: true }))).toMatchObject({ writes: [] });
    const moved = await stack.up(one("Group", "data", { ifExists: "adopt", workspaceAccess: true }));
    expect(moved).toMatchObject({ changes: { new: "delete" }, writes: [] });
  });

  test("of the admins, which cannot be taken back, are dropped and destroyed with no write", async () => {
    const admins = service.group("admins");
    const stack = await deployed(service, on(admins, "admins", { workspaceAccess: true, allowClusterCreate: true }));
    expect(await stack.up(on(admins, "admins", { workspaceAccess: true }))).toMatchObject({ writes: [] });
    expect(await stack.destroy()).toMatchObject({ writes: [] });
  });

  test("of a principal that has left go without an error, by refresh or by destroy", async () => {
    const group = service.addGroup("data");
    const program = on(group, "data", { workspaceAccess: true });
    const [refreshed, destroyed] = [await deployed(service, program), await deployed(service, program)];
    group.delete();
    expect((await refreshed.refresh()).changes).toEqual({ data: "delete" });
    expect(await destroyed.destroy()).toMatchObject({ writes: [] });
  });

  test("of an account's group that is not in the workspace say to assign it", async () => {
    const stack = new DirectStack(service);
    const { errors } = await stack.failing.up(
      on(service.accountIdentities.addGroup("data"), "data", { workspaceAccess: true }),
    );
    expect({ errors, state: stack.state }).toEqual({
      errors: [expect.stringContaining("must be assigned to the workspace first")],
      state: [],
    });
  });
});
