import { DirectStack, emulated } from "../../direct/index.js";
import { ADA, APPLICATION } from "./levels.js";
import { deployed, methods, one, together } from "./setting.js";

const service = emulated({ switches: { patchCannotLowerGrant: true } });
const granting = (objectType, accessControls, name = "grants") =>
  one("Permissions", name, { objectType, objectId: "x", accessControls });
const data = (permissionLevel) => [{ groupName: "data", permissionLevel }];

function securable(type) {
  service.addSecurable(type, "x");
  return service.grantsOn(type, "x");
}

beforeEach(() => void service.addGroup("data"));

test.each([
  ["sql/warehouses", "CAN_MONITOR", "CAN_USE", "PUT"],
  ["sql/warehouses", "CAN_USE", "CAN_MONITOR", "PATCH"],
  ["sql/warehouses", "CAN_VIEW", "CAN_MANAGE", "PATCH"],
  ["sql/warehouses", "CAN_VIEW", "CAN_USE", "PUT"],
  ["sql/warehouses", "CAN_USE", "CAN_VIEW", "PUT"],
  ["vector-search-endpoints", "CAN_USE", "CAN_CREATE", "PUT"],
  ["vector-search-endpoints", "CAN_CREATE", "CAN_USE", "PUT"],
  ["pipelines", "CAN_EDIT", "CAN_RUN", "PUT"],
  ["zero-ops-agents", "CAN_MANAGE", "CAN_MANAGE_INSIGHTS", "PUT"],
  ["genie", "CAN_EDIT", "CAN_RUN", "PUT"],
  ["genie", "CAN_RUN", "CAN_EDIT", "PUT"],
])("a grant on %s goes from %s to %s by one %s, with no warning", async (type, from, to, method) => {
  const grants = securable(type);
  const stack = await deployed(service, granting(type, data(from)));
  const changed = await stack.up(granting(type, data(to)));
  expect([methods(changed), changed.warnings, grants.levels.data]).toEqual([[method], [], to]);
  await stack.expectQuiet(granting(type, data(to)));
});

describe("what this version does not know", () => {
  test.each([
    ["apps", "CAN_TELEPORT", "does not know"],
    ["apps", "CAN_VIEW", "not know as a level of apps (it knows CAN_USE and CAN_MANAGE)"],
    ["starships", "CAN_USE", "does not know"],
    ["constructor", "CAN_USE", "does not know"],
  ])("%s with %s gets one warning, and the service decides", async (type, level, warning) => {
    securable("apps");
    const stack = new DirectStack(service);
    expect((await stack.preview(granting(type, data(level)))).warnings).toEqual([expect.stringContaining(warning)]);
    const { errors } = await stack.failing.up(granting(type, data(level)));
    expect(errors).toEqual([expect.stringMatching(/answered 400.*(not supported|Invalid object type)/)]);
  });

  test.each([
    ["apps", "CAN_MANGE", 'Did you mean "CAN_MANAGE"'],
    ["../secrets", "CAN_USE", "objectType must be"],
    ["a?b", "CAN_USE", "objectType must be"],
  ])("%s with %s is refused at preview", async (type, level, fault) => {
    const { errors } = await new DirectStack(service).failing.preview(granting(type, data(level)));
    expect(errors).toEqual([expect.stringContaining(fault)]);
  });
});

describe("an application id that is given as userName", () => {
  const robot = (field, permissionLevel = "CAN_USE") => ({ [field]: APPLICATION.toUpperCase(), permissionLevel });
  const as = (field, level = undefined, name = undefined) => granting("apps", [robot(field, level)], name);
  beforeEach(() => void service.addServicePrincipal("robot", { applicationId: APPLICATION }));

  test("is granted, quiet, changed and revoked", async () => {
    const grants = securable("apps");
    const stack = new DirectStack(service);
    expect(methods(await stack.up(as("userName", "CAN_MANAGE")))).toEqual(["PATCH"]);
    await stack.expectQuiet(as("userName", "CAN_MANAGE"));
    await stack.up(as("userName"));
    expect(grants.levels[APPLICATION]).toBe("CAN_USE");
    await stack.destroy();
    expect(grants.levels).not.toHaveProperty([APPLICATION]);
  });

  test("moves to servicePrincipalName with no write, in one resource or between two", async () => {
    securable("apps");
    const stack = await deployed(service, as("userName"));
    expect(await stack.up(as("servicePrincipalName"))).toMatchObject({ writes: [] });
    expect(await stack.up(as("userName", "CAN_USE", "other"))).toMatchObject({ writes: [] });
    await stack.expectQuiet(as("userName", "CAN_USE", "other"));
  });

  test("is refused beside the same servicePrincipalName", async () => {
    const program = granting("apps", [robot("userName"), robot("servicePrincipalName")]);
    const { errors } = await new DirectStack(service).failing.preview(program);
    expect(errors).toEqual([expect.stringContaining("names the same principal")]);
  });

  test.each(["deploy", "destroy"])("that state holds as a user's unfinished grant is settled by a %s", async (next) => {
    const grants = securable("apps");
    const stack = await deployed(service, as("userName"));
    const unfinished = { path: `accessControls["user ${APPLICATION}"]`, effect: "inPlace", owed: true };
    Object.assign(stack.state[0].outputs, { drift: [unfinished] });
    if (next === "deploy") {
      expect(await stack.up(as("userName"))).toMatchObject({ writes: [] });
      await stack.expectQuiet(as("userName"));
    }
    await stack.destroy();
    expect(grants.levels).not.toHaveProperty([APPLICATION]);
  });

  test("names the same principal in a secret ACL, in any case", async () => {
    const scope = service.addSecretScope("etl");
    const program = one("SecretAcl", "acl", { scope: "etl", principal: APPLICATION.toUpperCase(), permission: "READ" });
    const stack = await deployed(service, program);
    await stack.expectQuiet(program);
    await stack.destroy();
    expect(scope.acls).not.toHaveProperty([APPLICATION]);
  });
});

describe("a caller who is not an admin", () => {
  /** Ada is in `data`, which is in the group that this gives. `/Me` shows only the first. */
  function nestedIn(name) {
    service.group("data").addMembers(service.addUser(ADA));
    (name === "admins" ? service.group(name) : service.addGroup(name)).addMembers(service.group("data"));
    return { env: service.signInAs(ADA) };
  }
  const managers = [{ groupName: "ops", permissionLevel: "CAN_MANAGE" }];
  const acl = one("SecretAcl", "acl", { scope: "etl", principal: "ops", permission: "MANAGE" });

  test("is not locked out when a group above its own loses an object or a scope", async () => {
    const [grants, scope, settings] = [securable("apps"), service.addSecretScope("etl"), nestedIn("ops")];
    grants.grant("ops", "CAN_MANAGE");
    scope.setAcl("ops", "MANAGE");
    await (await deployed(service, together(granting("apps", managers), acl), settings)).destroy();
    expect([grants.levels.ops, grants.levels[ADA]]).toEqual([undefined, "CAN_MANAGE"]);
    expect([scope.acls.ops, scope.acls[ADA]]).toEqual([undefined, "MANAGE"]);
  });

  test("is told from an admin through a group, who needs no grant", async () => {
    const [grants, scope, settings] = [securable("apps"), service.addSecretScope("etl"), nestedIn("admins")];
    service.addGroup("ops");
    await (await deployed(service, together(granting("apps", managers), acl), settings)).destroy();
    expect([grants.levels[ADA], scope.acls[ADA]]).toEqual([undefined, undefined]);
  });

  test("that may not ask who it is grants and revokes, but takes away no CAN_MANAGE, which may be its own", async () => {
    const grants = securable("apps");
    service.addGroup("ops").addMembers(service.addServicePrincipal("robot", { applicationId: APPLICATION }));
    grants.grant("ops", "CAN_MANAGE");
    service.addSecretScope("etl").setAcl("ops", "MANAGE");
    const program = (entries) => together(granting("apps", entries), acl);
    const env = service.signInAs(APPLICATION, { mayReadSelf: false });
    const stack = await deployed(service, program([...managers, ...data("CAN_USE")]), { env });
    await stack.up(program(managers));
    await stack.expectQuiet(program(managers));

    const { errors, writes } = await stack.failing.up(program([]));
    expect({ errors, writes }).toEqual({ errors: [expect.stringContaining("does not say who deploys")], writes: [] });
  });
});
