import _ from "lodash";
import { DirectStack, emulated } from "../../direct/index.js";
import { ACCOUNT, ADA, WORKSPACE } from "./levels.js";
import { deployed, one, stackAt } from "./setting.js";

const service = emulated();
const KEPT = /accepted the change of displayName, but still shows the old value/;
const ignore = (method, path) => service.inject({ method, path, times: Infinity, fault: { status: 200 } });

describe("a new display name", () => {
  test.each([
    ["ServicePrincipal", false, KEPT],
    ["ServicePrincipal", true, /only be changed in the account/],
    ["User", false, KEPT],
  ])("of a workspace's %s fails the deploy (refused: %s), until it is taken back", async (type, isRefused, error) => {
    Object.assign(service.switches, { userRenameNeedsAccount: true, workspaceRenameRefused: isRefused });
    const named = (displayName) => one(type, ADA, { displayName });
    const stack = await deployed(service, named("old"));
    expect((await stack.failing.up(named("new"))).errors).toEqual([expect.stringMatching(error)]);
    await stack.failing.up(named("new"));
    expect(await stack.up(named("old"))).toMatchObject({ writes: [] });
    await stack.expectQuiet(named("old"));
  });

  test("of a workspace's service principal is warned of at preview", async () => {
    const stack = await deployed(service, one("ServicePrincipal", "robot"));
    const { warnings } = await stack.preview(one("ServicePrincipal", "robot", { displayName: "new" }));
    expect(warnings).toEqual([expect.stringContaining("Rename it in the account")]);
  });

  test("of an account's service principal takes one read, one write and one read back", async () => {
    const { stack, at, people } = stackAt(service, ACCOUNT);
    await stack.up(one("ServicePrincipal", "robot", at));
    const { requests } = await stack.up(one("ServicePrincipal", "robot", { ...at, displayName: "new" }));
    expect(
      _.map(
        requests.filter(({ path }) => path.includes("scim")),
        "method",
      ),
    ).toEqual(["GET", "PATCH", "GET"]);
    expect(_.map(people.servicePrincipals(), "displayName")).toEqual(["new"]);
  });

  test("of a group that keeps its own fails the deploy", async () => {
    const stack = await deployed(service, one("Group", "data"));
    ignore("PATCH", /Groups/);
    const { errors } = await stack.failing.up(one("Group", "data", { displayName: "new" }));
    expect(errors).toEqual([expect.stringMatching(KEPT)]);
  });
});

test.each([
  ["Group", "data", { allowClusterCreate: false }],
  ["Entitlements", "data", { allowClusterCreate: false }],
  ["Entitlements", "admins", { allowClusterCreate: true }],
])("%s leaves an entitlement of %s that is not its to take, with one read and no warning", async (type, name, args) => {
  const group = name === "admins" ? service.group(name) : service.addGroup(name);
  const naming = type === "Group" ? { ifExists: "adopt" } : { groupId: group.id };
  const stack = await deployed(service, one(type, name, { ...naming, ...args }));
  if (name !== "admins") group.edit({ entitlements: ["allow-cluster-create"] });
  const { warnings, requests } = await stack.up(one(type, name, naming));
  expect([warnings, _.map(requests, "method")]).toEqual([[], ["GET"]]);
});

describe("a removal that the service accepts and does not make stays in state", () => {
  test.each([
    ["User", ACCOUNT, () => ({}), "PATCH", /Users/],
    ["Group", ACCOUNT, () => ({}), "DELETE", /Groups/],
    [
      "Entitlements",
      WORKSPACE,
      () => ({ groupId: service.addGroup("data").id, workspaceAccess: true }),
      "PATCH",
      /Groups/,
    ],
    ["Token", WORKSPACE, () => ({}), "POST", /token\/delete/],
    ["SecretScope", WORKSPACE, () => ({}), "POST", /scopes\/delete/],
    [
      "Secret",
      WORKSPACE,
      () => ({ scope: service.addSecretScope("etl").name, stringValue: "hunter2" }),
      "POST",
      /secrets\/delete/,
    ],
  ])("%s", async (type, place, args, method, path) => {
    const { stack, at } = stackAt(service, place);
    await stack.up(one(type, "subject", { ...at, ...args() }));
    ignore(method, path);
    expect((await stack.failing.destroy()).errors).toEqual([expect.stringContaining("the service accepted")]);
    expect(stack.state).toHaveLength(1);
    service.clearFaults();
    await stack.destroy();
  });
});

test("a user who is still in the workspace after its delete is named, as a group of the account may keep it there", async () => {
  const stack = await deployed(service, one("User", ADA));
  ignore("DELETE", /Users/);
  expect((await stack.destroy()).warnings).toEqual([expect.stringContaining("is still in the workspace")]);
});

test("the token with which the deploy signs in can be revoked by it", async () => {
  const stack = await deployed(service, one("Token", "ci"));
  await stack.destroy({ env: { DATABRICKS_TOKEN: service.personalToken("ci").value } });
  expect(service.personalTokens()).toEqual([]);
});

test("a secret's new value that the service does not store fails the deploy, and the next one writes it", async () => {
  const scope = service.addSecretScope("etl");
  const password = (stringValue) => one("Secret", "password", { scope: "etl", stringValue });
  const stack = new DirectStack(service);
  await stack.up(password("hunter2"));
  ignore("POST", /secrets\/put/);
  expect((await stack.failing.up(password("hunter3"))).errors).toEqual([
    expect.stringContaining("the service accepted"),
  ]);
  service.clearFaults();
  await stack.up(password("hunter3"));
  expect(scope.secrets).toEqual({ password: "hunter3" });
});
