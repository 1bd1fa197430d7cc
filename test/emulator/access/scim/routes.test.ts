import _ from "lodash";
import { emulated } from "../../client.js";

const ADA = "ada@example.com";
const entries = (...values) => values.map((value) => ({ value }));

async function scim(switches = {}) {
  const { emulator, send } = await emulated({ switches });
  const calls = (base, headers = {}) => {
    const call = async (method, path, body = undefined) => {
      const init = { method, headers: { ...headers, "content-type": "application/scim+json" } };
      const response = await send(`${base}/scim/v2/${path}`, { ...init, body: JSON.stringify(body) });
      return { status: response.status, body: JSON.parse((await response.text()) || "null") };
    };
    const schemas = ["urn:ietf:params:scim:api:messages:2.0:PatchOp"];
    return {
      call,
      list: async (collection, query = {}) => (await call("GET", `${collection}?${new URLSearchParams(query)}`)).body,
      patch: (path, ...Operations) => call("PATCH", path, { schemas, Operations }),
    };
  };
  const { DATABRICKS_CLIENT_ID: id, DATABRICKS_CLIENT_SECRET: secret } = emulator.accountEnv;
  const issued = await send(`/oidc/accounts/${emulator.accountId}/v1/token`, {
    method: "POST",
    headers: { authorization: `Basic ${btoa(`${id}:${secret}`)}` },
    body: new URLSearchParams({ grant_type: "client_credentials", scope: "all-apis" }),
  });
  const authorization = `Bearer ${(await issued.json()).access_token}`;
  return {
    emulator,
    workspace: calls("/api/2.0/preview"),
    as: (token) => calls("/api/2.0/preview", { authorization: `Bearer ${token}` }),
    account: calls(`/api/2.0/accounts/${emulator.accountId}`, { authorization }),
  };
}

test("a user has one id and a name in lower case, in the workspace and the account", async () => {
  const { workspace, account } = await scim();
  const { body: made } = await workspace.call("POST", "Users", { userName: "Ada@Example.com" });
  expect((await account.call("GET", `Users/${made.id}`)).body).toMatchObject({ userName: ADA, active: true });

  await workspace.call("DELETE", `Users/${made.id}`);
  await account.patch(`Users/${made.id}`, { op: "replace", path: "active", value: "false" });
  expect(await account.call("POST", "Users", { userName: ADA })).toMatchObject({
    status: 409,
    body: { status: "409", detail: expect.stringContaining("already exists in this account") },
  });
  expect((await workspace.call("POST", "Users", { userName: ADA })).body).toMatchObject({ id: made.id, active: false });
});

test("a workspace's group is local, and only a workspace lists members", async () => {
  const { emulator, workspace, account } = await scim();
  const ada = emulator.addUser(ADA);
  for (const { call } of [workspace, account])
    await call("POST", "Groups", { displayName: "data", members: entries(ada.id) });
  const [[local], [shared, ...more]] = await Promise.all(
    [workspace, account].map(async ({ list }) => (await list("Groups", { filter: 'displayName eq "data"' })).Resources),
  );
  expect(local).toMatchObject({ meta: { resourceType: "WorkspaceGroup" }, members: [{ $ref: `Users/${ada.id}` }] });
  expect([shared.meta, shared.members, more]).toEqual([{ resourceType: "Group" }, undefined, []]);
  expect((await account.call("GET", `Groups/${shared.id}`)).body.members).toHaveLength(1);
});

test("PUT loses what it leaves out, and ignores a new user name", async () => {
  const { emulator, workspace } = await scim();
  const ada = emulator.addUser(ADA, { roles: ["auditor"], entitlements: ["workspace-access"], externalId: "e" });
  await workspace.call("PUT", `Users/${ada.id}`, { userName: "other@example.com" });
  expect(ada).toMatchObject({ name: ADA, roles: [], entitlements: [], externalId: undefined });
});

test("a PATCH passes over an unknown member, and changes nothing if one operation is refused", async () => {
  const { emulator, workspace } = await scim();
  const [group, ada] = [emulator.addGroup("data"), emulator.addUser(ADA)];
  const adding = { op: "add", path: "members", value: entries(ada.id, "404") };
  for (const value of [[], null, entries("workspace-consume", "workspace-access")]) {
    const refused = await workspace.patch(`Groups/${group.id}`, adding, { op: "replace", path: "entitlements", value });
    expect([refused.status, group.members]).toEqual([400, []]);
  }
  expect([(await workspace.patch(`Groups/${group.id}`, adding)).status, group.members]).toEqual([200, [ADA]]);
});

test("the account has no entitlements, and the built-in groups cannot be changed", async () => {
  const { emulator, workspace, account } = await scim();
  const entitling = { op: "add", path: "entitlements", value: entries("workspace-access") };
  const users = `Groups/${emulator.group("users").id}`;
  expect((await account.patch(`Users/${emulator.addUser(ADA).id}`, entitling)).body.scimType).toBe("invalidPath");
  expect((await workspace.patch(users, entitling)).status).toBe(400);
  expect((await workspace.call("DELETE", users)).status).toBe(400);
});

test.each([
  ['displayName eq "A"', ["a"]],
  ['displayName sw "a" and displayName ne "admins" or displayName co "\\""', ["a", 'b" or "c']],
  ['displayName eq "b\\" or \\"c"', ['b" or "c']],
  ['displayName eq "b" or "c"', "invalidFilter"],
  ["displayName eq a", "invalidFilter"],
])("the filter %s gives %j", async (filter, expected) => {
  const { emulator, workspace } = await scim();
  for (const name of ["a", 'b" or "c']) emulator.addGroup(name);
  const { Resources, scimType } = await workspace.list("Groups", { filter });
  expect(scimType ?? _.map(Resources, "displayName")).toEqual(expected);
});

test("with scimPagesCapped, a page is shorter than asked for", async () => {
  const { emulator, account } = await scim({ scimPagesCapped: true });
  _.times(150, (index) => emulator.accountIdentities.addGroup(`team${index}`));
  const page = (startIndex) => account.list("Groups", { startIndex, count: 10_000, attributes: "id" });
  expect(await page(1)).toMatchObject({ totalResults: 150, itemsPerPage: 100 });
  expect(_.map((await page(101)).Resources, _.keys)).toEqual(_.times(50, () => ["id"]));
  expect(await page(151)).not.toHaveProperty("Resources");
});

test("with identityReadsLag, a new group is seen and then missed again, until it settles", async () => {
  const { emulator, workspace } = await scim({ identityReadsLag: true });
  const { id } = (await workspace.call("POST", "Groups", { displayName: "data" })).body;
  const read = async () => (await workspace.call("GET", `Groups/${id}`)).status;
  expect([await read(), await read(), await read()]).toEqual([404, 200, 404]);
  emulator.clock.advance(emulator.durations.identityLag);
  expect([await read(), await read()]).toEqual([200, 200]);
});

test.each([
  [false, 429],
  [true, 500],
])("with scimThrottleIs500 %s, an account's third PATCH in a second gives %i", async (scimThrottleIs500, status) => {
  const { emulator, account } = await scim({ scimLimitsEnforced: true, scimThrottleIs500 });
  const { id } = emulator.addUser(ADA);
  const rename = async () =>
    (await account.patch(`Users/${id}`, { op: "replace", path: "displayName", value: "A" })).status;
  expect([await rename(), await rename(), await rename()]).toEqual([200, 200, status]);
  emulator.clock.advance(1000);
  expect(await rename()).toBe(200);
});

test("a caller who is not an admin gets reduced lists and /Me, and no more until it joins admins", async () => {
  const { emulator, as } = await scim();
  const [ada, group] = [emulator.addUser(ADA), emulator.addGroup("data", { entitlements: ["workspace-access"] })];
  const { call, list } = as(emulator.signInAs(ADA).DATABRICKS_TOKEN);
  expect((await list("Groups", { filter: `id eq "${group.id}"` })).Resources).toEqual([
    { id: group.id, displayName: "data" },
  ]);
  expect((await call("GET", "Me")).body.id).toBe(ada.id);
  expect((await call("GET", `Groups/${group.id}`)).status).toBe(403);
  emulator.group("admins").addMembers(ada);
  expect((await call("GET", `Groups/${group.id}`)).status).toBe(200);
  ada.edit({ active: false });
  expect((await call("GET", "Me")).status).toBe(403);
});

test("a workspace accepts a service principal's new name and keeps the old, which the account can change", async () => {
  const { emulator, workspace, account } = await scim();
  const robot = emulator.addServicePrincipal("old");
  const [path, rename] = [`ServicePrincipals/${robot.id}`, { op: "replace", path: "displayName", value: "new" }];
  expect((await workspace.call("PUT", path, { displayName: "new" })).status).toBe(200);
  expect([(await workspace.patch(path, rename)).status, robot.displayName]).toEqual([200, "old"]);
  expect([(await account.patch(path, rename)).status, robot.displayName]).toEqual([200, "new"]);
});

test("a workspace of 20,000 users filters them, and times out on a list of members", async () => {
  const { emulator, workspace } = await scim();
  _.times(20_000, (index) => emulator.addUser(`user${index}@example.com`));
  expect(await workspace.list("Users", { filter: 'userName eq "user19999@example.com"' })).toMatchObject({
    totalResults: 1,
  });
  expect((await workspace.call("GET", "Groups")).status).toBe(504);
  expect((await workspace.call("GET", "Groups?excludedAttributes=members")).status).toBe(200);
});
