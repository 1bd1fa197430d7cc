import _ from "lodash";
import { DirectStack, emulated, type Program } from "../../direct/index.js";
import { ADA, APPLICATION, inAccount } from "../access/levels.js";
import { deployed, DEPLOYER, nothing, one, together } from "../access/setting.js";
import { giving, MANAGER, USER } from "./setting.js";

const service = emulated();
const PUT = { method: "PUT", path: /rule-sets/ };
const [DATA, OPS] = ["groups/data", "groups/ops"];

const rules = (grantRules: object[], more = {}, name = "robot") =>
  one("RuleSet", name, { applicationId: APPLICATION, grantRules, ...more });

function addRobot() {
  for (const name of ["data", "ops"]) service.accountIdentities.addGroup(name);
  service.addServicePrincipal("robot", { applicationId: APPLICATION });
  return service.ruleSet(`servicePrincipals/${APPLICATION}`);
}

test("a team may run jobs as a new service principal, whose creator stays its manager to the end", async () => {
  service.accountIdentities.addGroup("data");
  const robot = one("ServicePrincipal", "robot", { applicationId: APPLICATION });
  const stack = await deployed(service, async (declare) => {
    await robot(declare);
    await rules([giving(USER, DATA)], {}, "rules")(declare);
  });
  const ruleSet = service.ruleSet(`servicePrincipals/${APPLICATION}`);
  expect(ruleSet.rules).toEqual({ [USER]: [DATA], [MANAGER]: [`users/${DEPLOYER}`] });
  await stack.up(robot);
  expect(ruleSet.rules).toEqual({ [MANAGER]: [`users/${DEPLOYER}`] });
});

test.each([
  ["a grant", () => rules([giving(USER, DATA), giving(MANAGER, DATA)]), { [USER]: [DATA, OPS], [MANAGER]: [DATA] }],
  ["a removal", () => nothing, { [USER]: [OPS] }],
])("%s that meets a 409 is merged again, and keeps what came in between", async (_what, next, expected) => {
  const ruleSet = addRobot();
  const stack = await deployed(service, rules([giving(USER, DATA)]));
  service.inject({ ...PUT, fault: { before: () => ruleSet.grant(USER, OPS) } });

  const { requests } = await stack.up(next());

  expect(_.map(_.filter(requests, "write"), "status")).toEqual([409, 200]);
  expect(ruleSet.rules).toEqual(expected);
});

test("conflicts without end fail the deploy, and the next one finishes", async () => {
  const ruleSet = addRobot();
  service.inject({ ...PUT, times: 10, fault: { before: () => ruleSet.grant(USER, OPS) } });
  const stack = new DirectStack(service);
  expect((await stack.failing.up(rules([giving(USER, DATA)]))).errors.join()).toMatch(
    /Someone else changed.*Deploy again/,
  );
  await stack.up(rules([giving(USER, DATA)]));
  expect(ruleSet.rules).toEqual({ [USER]: [DATA, OPS] });
});

test("a removal is seen by the next refresh of another stack, though reads lag", async () => {
  service.switches.ruleSetReadsLag = true;
  const ruleSet = addRobot();
  const program = rules([giving(USER, DATA)]);
  const [ours, theirs] = [await deployed(service, program), await deployed(service, program)];
  await theirs.destroy();
  await ours.up(program, { refresh: true });
  expect(ruleSet.rules).toEqual({ [USER]: [DATA] });
});

test("resources that share a rule set take turns, and each removes its own", async () => {
  const ruleSet = addRobot();
  const [data, ops] = [rules([giving(USER, DATA)], {}, "data"), rules([giving(USER, OPS)], {}, "ops")];
  const stack = new DirectStack(service);
  expect((await stack.up(together(data, ops))).writes).toHaveLength(2);
  await stack.up(ops);
  expect(ruleSet.rules).toEqual({ [USER]: [OPS] });
});

test.each([
  [
    "by its full name",
    () => ({
      applicationId: undefined,
      name: `accounts/${service.accountId}/servicePrincipals/${APPLICATION}/ruleSets/default`,
    }),
  ],
  ["through the account", () => inAccount(service)],
])("the same rule set, declared %s, loses nothing in the replacement", async (_how, more) => {
  const ruleSet = addRobot();
  const stack = await deployed(service, rules([giving(USER, DATA)]), { env: service.accountEnv });
  expect(await stack.up(rules([giving(USER, DATA)], more()))).toMatchObject({
    changes: { robot: "replace" },
    writes: [],
  });
  expect(ruleSet.rules).toEqual({ [USER]: [DATA] });
});

test("order, repeats and the case of a name are no change", async () => {
  addRobot();
  service.addUser(ADA);
  const stack = await deployed(service, rules([giving(USER, DATA, "users/Ada@Example.com")]));
  const { writes } = await stack.up(rules([giving(USER, `users/${ADA}`), giving(USER, DATA, DATA)]), { refresh: true });
  expect(writes).toEqual([]);
});

test("a group that is deleted and made again gets its role back in the same deploy", async () => {
  const ruleSet = addRobot();
  const program: Program = async (declare) => {
    await declare("Group", "team", inAccount(service));
    await rules([giving(USER, "groups/team")])(declare);
  };
  const stack = await deployed(service, program, { env: service.accountEnv });
  const { id } = stack.resource("team");
  await stack.up(program, { replace: "team" });
  expect(stack.resource("team").id).not.toBe(id);
  expect(ruleSet.rules).toEqual({ [USER]: ["groups/team"] });
});

describe("a deployer who is no admin stays a manager", () => {
  function asAda() {
    const ruleSet = addRobot();
    service.accountIdentities.group("ops").addMembers(service.addUser(ADA));
    return { ruleSet, stack: new DirectStack(service, { env: service.signInAs(ADA) }) };
  }

  test.each([
    ["in person", `users/${ADA}`, [`users/${ADA}`]],
    ["through a group that the workspace does not show, which could be any", OPS, [DATA, OPS]],
  ])("%s", async (_how, way, kept) => {
    const { ruleSet, stack } = asAda();
    ruleSet.grant(MANAGER, way);
    await stack.up(rules([giving(MANAGER, way, DATA), giving(USER, way)]));
    expect((await stack.destroy()).warnings).toEqual([expect.stringContaining("the one who deploys stays a manager")]);
    expect(ruleSet.rules).toEqual({ [MANAGER]: kept });
  });

  test("through a group of the workspace, which alone stays", async () => {
    const { ruleSet } = asAda();
    const workspace = service.provisioning.addWorkspace({
      workspace_name: "analytics",
      aws_region: "eu-west-1",
      compute_mode: "SERVERLESS",
    });
    service.clock.advance(3_600_000);
    workspace.assign("ops", "USER");
    const stack = new DirectStack(service, { env: service.workspace(workspace.id).signInAs(ADA) });
    ruleSet.grant(MANAGER, OPS);
    await stack.up(rules([giving(MANAGER, OPS, DATA)]));
    await stack.destroy();
    expect(ruleSet.rules).toEqual({ [MANAGER]: [OPS] });
  });

  test("under exclusive, which removes the rest", async () => {
    const { ruleSet, stack } = asAda();
    for (const principal of [`users/${ADA}`, OPS, DATA]) ruleSet.grant(MANAGER, principal);
    const program = rules([giving(USER, DATA)], { exclusive: true });
    await stack.up(program);
    expect(ruleSet.rules).toEqual({ [MANAGER]: [`users/${ADA}`], [USER]: [DATA] });
    await stack.expectQuiet(program);
  });

  test("or takes no manager's role away, if the workspace does not say who deploys", async () => {
    const { ruleSet, stack } = asAda();
    ruleSet.grant(MANAGER, `users/${ADA}`);
    await stack.up(rules([giving(MANAGER, DATA)]));
    const { errors, writes } = await stack.failing.destroy({ env: service.signInAs(ADA, { mayReadSelf: false }) });
    expect({ errors, writes }).toEqual({ errors: [expect.stringContaining("does not say who deploys")], writes: [] });
  });
});

test("a workspace that does not tell its account needs accountId", async () => {
  const ruleSet = addRobot();
  service.inject({ path: /databricks-config/, times: Infinity, fault: { status: 404 } });
  const stack = new DirectStack(service);
  expect((await stack.failing.up(rules([giving(USER, DATA)]))).errors.join()).toContain("Give workspace.accountId");
  await stack.up(rules([giving(USER, DATA)], { workspace: { host: service.url, accountId: service.accountId } }));
  expect(ruleSet.rules).toEqual({ [USER]: [DATA] });
});

test("the rules go with their service principal", async () => {
  addRobot();
  const stack = await deployed(service, rules([giving(USER, DATA)]));
  service.accountIdentities.servicePrincipal("robot").delete();
  expect((await stack.refresh()).changes).toEqual({ robot: "delete" });
  expect((await stack.failing.up(rules([giving(USER, DATA)]))).errors.join()).toContain("has no rule set");
});

test.each([
  [{ grantRules: [giving(USER, "data")] }, /grantRules\[0\].principals\[0\] must be such as "users\//],
  [{ grantRules: [giving("roles/serviceprincipal.user", DATA)] }, /Did you mean "roles\/servicePrincipal.user"/],
  [{ applicationId: undefined, name: "default" }, /name must be such as "accounts/],
  [{ applicationId: undefined }, /needs one of applicationId, groupId or name/],
])("preview refuses %j", async (args, message) => {
  expect((await new DirectStack(service).failing.preview(rules([], args))).errors.join()).toMatch(message);
});
