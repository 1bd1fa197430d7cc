import _ from "lodash";
import { DirectStack, emulated, secret, UNKNOWN } from "../../direct/index.js";
import { ACCOUNT, ADA, APPLICATION, LEVELS } from "./levels.js";
import { AWKWARD_NAMES, deployed, DEPLOYER, GRACE, nothing, one, patches, stackAt, together } from "./setting.js";

const service = emulated();

describe.each(LEVELS)("in the $level", (place) => {
  test("a user name that the service lowers is quiet, and changing its case replaces nothing", async () => {
    const { stack, at, people } = stackAt(service, place);
    await stack.up(one("User", "ada", { ...at, userName: "Ada@Example.com" }));
    expect(_.map(people.users(), "name")).toEqual([ADA]);
    await stack.expectQuiet(one("User", "ada", { ...at, userName: "Ada@Example.com" }));

    const { changes, writes } = await stack.up(one("User", "ada", { ...at, userName: ADA }));
    expect(changes.ada).not.toBe("replace");
    expect(writes).toEqual([]);
  });

  test("a group that an identity provider fills and marks is quiet, and keeps both through a rename", async () => {
    const { stack, at, people } = stackAt(service, place);
    await stack.up(one("Group", "data", at));
    const group = people.group("data");
    group.addMembers(people.addUser(ADA), people.addUser(GRACE));
    group.edit({ externalId: "okta-7" });
    await stack.expectQuiet(one("Group", "data", at));

    const renamed = await stack.up(one("Group", "data", { ...at, displayName: "analytics" }));
    expect(patches(renamed)).toEqual([[{ op: "replace", path: "displayName", value: "analytics" }]]);
    expect(group).toMatchObject({ name: "analytics", externalId: "okta-7", members: [ADA, GRACE] });
  });

  test("an admin who is adopted keeps roles, groups and external id", async () => {
    const { stack, at, people } = stackAt(service, place);
    const ada = people.addUser(ADA, { roles: ["account_admin"], externalId: "okta-1" });
    people.addGroup("owners").addMembers(ada);

    const refused = await stack.failing.up(one("User", ADA, at));
    expect(refused).toMatchObject({ errors: [expect.stringContaining('ifExists: "adopt"')], writes: [] });

    expect(await stack.up(one("User", ADA, { ...at, ifExists: "adopt" }))).toMatchObject({ writes: [] });
    await stack.up(one("User", ADA, { ...at, ifExists: "adopt", displayName: "Ada" }));
    expect(ada).toMatchObject({ displayName: "Ada", roles: ["account_admin"], externalId: "okta-1" });
    expect(people.group("owners").members).toEqual([ADA]);
  });

  test.each(AWKWARD_NAMES)("the name %s finds its holder and no other", async (text) => {
    const { stack, at, people } = stackAt(service, place);
    people.addGroup("bystanders");
    const program = (more = {}) =>
      together(
        one("Group", "group", { ...at, displayName: text, ...more }),
        one("User", "user", { ...at, userName: `${text}@example.com`, ...more }),
        one("ServicePrincipal", "robot", { ...at, displayName: text, ...more }),
      );
    await stack.up(program());
    await stack.expectQuiet(program());
    expect(_.map(people.groups(), "name")).toEqual(["bystanders", text]);

    const other = stackAt(service, place).stack;
    expect(await other.up(program({ ifExists: "adopt" }))).toMatchObject({ writes: [] });
    for (const each of ["group", "user", "robot"]) expect(other.resource(each).id).toBe(stack.resource(each).id);
  });

  test("a user who was deleted by hand is made again after a refresh", async () => {
    const { stack, at, people } = stackAt(service, place);
    await stack.up(one("User", ADA, at));
    people.user(ADA).delete();
    expect((await stack.refresh()).changes).toEqual({ [ADA]: "delete" });
    await stack.up(one("User", ADA, at));
    people.user(ADA).delete();
    await stack.destroy();
    expect(stack.state).toEqual([]);
  });

  test("a read that loses sight of a user for a moment drops nothing", async () => {
    const { stack, at } = stackAt(service, place);
    await stack.up(one("User", ADA, at));
    service.inject({ method: "GET", path: /Users\/\d+$/, times: 2, fault: { status: 404 } });
    await stack.expectQuiet(one("User", ADA, at));
  });

  test("a name that someone takes between the look and the create is not taken over", async () => {
    const { stack, at, people } = stackAt(service, place);
    service.inject({ method: "POST", path: /Groups$/, fault: { before: () => people.addGroup("data") } });
    const { errors } = await stack.failing.up(one("Group", "data", at));
    expect({ errors, state: stack.state }).toEqual({ errors: [expect.stringContaining("ifExists")], state: [] });
  });
});

describe("deactivation", () => {
  test.each([
    ["User", { userName: ADA }, () => service.accountIdentities.user(ADA)],
    ["ServicePrincipal", { applicationId: APPLICATION }, () => service.accountIdentities.servicePrincipal(APPLICATION)],
  ])("an account's %s that is destroyed and declared again is reactivated", async (type, args, find) => {
    const { stack, at } = stackAt(service, ACCOUNT);
    const program = one(type, "subject", { ...at, ...args });
    await stack.up(program);
    await stack.destroy();
    expect(find().active).toBe(false);

    const { warnings, writes } = await stack.up(program);
    expect(warnings).toEqual([expect.stringContaining("is reactivated")]);
    expect(writes).toEqual([expect.stringMatching(/^PATCH /)]);
    expect(find()).toMatchObject({ id: stack.resource("subject").id, active: true });
    await stack.expectQuiet(program);
  });

  test("a reactivation that fails is finished by the next deploy", async () => {
    const { stack, at, people } = stackAt(service, ACCOUNT);
    const ada = people.addUser(ADA, { active: false });
    service.inject({ method: "PATCH", path: /Users/, fault: { status: 400 } });
    await stack.failing.up(one("User", ADA, at));
    await stack.up(one("User", ADA, at));
    expect(ada.active).toBe(true);
  });

  test("an account's user is deleted with disableAsUserDeletion: false", async () => {
    const { stack, at, people } = stackAt(service, ACCOUNT);
    await stack.up(one("User", ADA, at));
    await stack.up(one("User", ADA, { ...at, disableAsUserDeletion: false }));
    await stack.destroy();
    expect(people.users()).toEqual([]);
  });

  test("a user whom someone deactivated stays so, through a refresh and an edit", async () => {
    const stack = await deployed(service, one("User", ADA));
    service.user(ADA).edit({ active: false });
    await stack.expectQuiet(one("User", ADA));
    await stack.up(one("User", ADA, { displayName: "Ada" }));
    expect(service.user(ADA).active).toBe(false);
  });

  test("no longer declaring active: true does not let a deactivated user back in", async () => {
    const stack = await deployed(service, one("User", ADA, { active: true }));
    service.user(ADA).edit({ active: false });
    expect(await stack.up(one("User", ADA))).toMatchObject({ writes: [] });
    await stack.expectQuiet(one("User", ADA));
  });

  test("no longer declaring active: false lets the user in", async () => {
    service.switches.createIgnoresInactive = true;
    const stack = await deployed(service, one("User", ADA, { active: false }));
    expect(service.user(ADA).active).toBe(false);
    await stack.up(one("User", ADA));
    expect(service.user(ADA).active).toBe(true);
  });
});

describe("what a workspace cannot do without", () => {
  test.each(["admins", "users"])("the built-in group %s stays when its resource goes", async (name) => {
    const stack = await deployed(service, one("Group", name, { ifExists: "adopt" }));
    expect(await stack.destroy()).toMatchObject({ writes: [], infos: [expect.stringContaining("built into")] });
  });

  test("the one who deploys stays when their resource goes", async () => {
    const stack = await deployed(service, together(one("User", DEPLOYER, { ifExists: "adopt" }), one("User", ADA)));
    const { warnings } = await stack.up(nothing);
    expect(warnings).toEqual([expect.stringContaining("is the one who deploys")]);
    expect(service.group("admins").members).toContain(DEPLOYER);
    expect(service.users()).toEqual([]);
  });
});

describe("service principals", () => {
  test("of one display name are told apart, if asked for", async () => {
    const robot = (name) => one("ServicePrincipal", name, { displayName: "etl", ifExists: "createAnother" });
    await deployed(service, together(robot("a"), robot("b")));
    expect(_.uniq(_.map(service.servicePrincipals(), "name"))).toHaveLength(2);
  });

  test("one that a search misses for a moment is not made twice", async () => {
    service.addServicePrincipal("etl");
    service.inject({ method: "GET", path: /ServicePrincipals$/, fault: { status: 200 } });
    const { errors, writes } = await new DirectStack(service).failing.up(one("ServicePrincipal", "etl"));
    expect({ errors, writes }).toEqual({ errors: [expect.stringContaining('ifExists: "adopt"')], writes: [] });
  });

  test("one of the account joins a workspace under the same id, and stays in the account when it leaves", async () => {
    const { id } = service.accountIdentities.addServicePrincipal("etl", { applicationId: APPLICATION });
    const program = one("ServicePrincipal", "etl", { applicationId: APPLICATION.toUpperCase(), workspaceAccess: true });
    const stack = await deployed(service, program);
    expect(service.servicePrincipal(APPLICATION)).toMatchObject({
      id,
      displayName: "etl",
      entitlements: ["workspace-access"],
    });
    await stack.expectQuiet(program);
    await stack.destroy();
    expect(service.servicePrincipals()).toEqual([]);
    expect(service.accountIdentities.servicePrincipal(APPLICATION).active).toBe(true);
  });

  test("an application id that is marked secret is not in state in the clear", async () => {
    const stack = await deployed(service, one("ServicePrincipal", "etl", { applicationId: secret(APPLICATION) }));
    await stack.refresh();
    expect(stack.stateText()).not.toContain(APPLICATION);
  });
});

test("a user who moves from a workspace to the account is replaced, and leaves the workspace", async () => {
  const env = { ...service.accountEnv };
  const workspace = { host: service.url, workspaceId: service.workspaceId };
  const stack = await deployed(service, one("User", ADA, { workspace }), { env });
  const moved = one("User", ADA, { account: { accountId: service.accountId }, ifExists: "adopt" });
  expect((await stack.up(moved)).changes).toEqual({ [ADA]: "replace" });
  expect(service.users()).toEqual([]);
  expect(service.accountIdentities.user(ADA).active).toBe(true);
});

const account = { accountId: "a" };
const IN_WORKSPACE_ONLY = "exists only in a workspace";

test.each([
  ["User", { account, workspaceAccess: true }, `workspaceAccess is an entitlement, which ${IN_WORKSPACE_ONLY}`],
  ["Group", { account, allowClusterCreate: false }, IN_WORKSPACE_ONLY],
  ["Group", { account: { accountId: UNKNOWN }, allowClusterCreate: true }, IN_WORKSPACE_ONLY],
  ["ServicePrincipal", { account, databricksSqlAccess: UNKNOWN }, IN_WORKSPACE_ONLY],
  ["Entitlements", { account, groupId: "1", workspaceAccess: true }, "Entitlements exist only in a workspace"],
  ["Entitlements", { workspaceAccess: true }, "needs one of userId, groupId"],
  ["Entitlements", { userId: UNKNOWN, groupId: "1" }, "has userId and groupId"],
  ["Entitlements", { servicePrincipalId: APPLICATION }, "not a name or an application id"],
  ["User", { workspaceConsume: true, workspaceAccess: true }, "cannot be true along with workspaceAccess"],
  ["User", { account, workspace: { host: "https://acme.example.com" } }, "has workspace and account"],
  ["User", { force: true }, 'Set ifExists: "adopt"'],
  ["Group", { members: [] }, "GroupMembers"],
  ["ServicePrincipal", { applicationId: "etl" }, "must be an application id"],
  ["GroupMembers", { groupId: "1", memberIds: [ADA] }, "memberIds[0] must be an id of digits"],
  ["GroupMembers", { groupId: "1", memberIds: ['2"] or members[value ne "'] }, "must be an id of digits"],
  ["GroupMembers", { groupId: "1", memberIds: ["1"] }, "holds the group itself"],
])("%s with %j is refused at preview", async (type, args, fault) => {
  const { errors, requests } = await new DirectStack(service).failing.preview(one(type, "subject", args));
  expect({ errors, requests }).toEqual({ errors: [expect.stringContaining(fault)], requests: [] });
});
