import _ from "lodash";
import { DirectStack, emulated } from "../../direct/index.js";
import { inAccount } from "../access/levels.js";
import { deployed, methods, one, together } from "../access/setting.js";

const service = emulated();
const POST = { method: "POST", path: /credentials\/secrets/ };

function addRobot() {
  const robot = service.addServicePrincipal("robot");
  service.group("admins").addMembers(robot);
  return {
    robot,
    secret: (more = {}, name = "ci") => one("ServicePrincipalSecret", name, { servicePrincipalId: robot.id, ...more }),
    ids: () => _.map(service.servicePrincipalSecrets(robot.id), "id"),
    signedInWith: (stack: DirectStack) => ({
      env: {
        DATABRICKS_TOKEN: "",
        DATABRICKS_CLIENT_ID: robot.name,
        DATABRICKS_CLIENT_SECRET: stack.resource("ci").outputs.secret as string,
      },
    }),
  };
}

const someWork = (name: string) => one("Directory", name, { path: `/${name}` });

test("the secret signs its principal in until it expires, and a refresh then makes another", async () => {
  const { secret, signedInWith } = addRobot();
  const program = secret({ lifetime: "3600s" });
  const stack = await deployed(service, program);
  const first = signedInWith(stack);
  await deployed(service, someWork("a"), first);

  service.clock.advance(3_600_000);

  expect((await new DirectStack(service, first).failing.up(someWork("b"))).errors.join()).toContain("Cannot sign in");
  expect((await stack.up(program, { refresh: true })).changes).toEqual({ ci: "create" });
  await deployed(service, someWork("c"), signedInWith(stack));
});

test("rotation makes the new secret before the old one goes, and neither shows in state", async () => {
  const { secret, ids } = addRobot();
  const stack = await deployed(service, secret({ timeRotating: "2026-01" }));
  expect(stack.stateText()).not.toContain("dose");
  await stack.expectQuiet(secret({ timeRotating: "2026-01" }));

  expect(methods(await stack.up(secret({ timeRotating: "2026-02" })))).toEqual(["POST", "DELETE"]);

  expect(ids()).toEqual([stack.resource("ci").id]);
  expect(stack.stateText()).not.toContain("dose");
});

test("the secret that the deploy signs in with outlives its rotation, until a deploy signs in with the new one", async () => {
  const { secret, ids, signedInWith } = addRobot();
  const stack = await deployed(service, secret({ timeRotating: "1" }));

  const { errors } = await stack.failing.up(secret({ timeRotating: "2" }), signedInWith(stack));

  expect(errors).toEqual([expect.stringContaining("this deploy signs in with it")]);
  expect(ids()).toHaveLength(2);
  await stack.up(secret({ timeRotating: "2" }), signedInWith(stack));
  expect(ids()).toEqual([stack.resource("ci").id]);
});

describe("after a lost answer", () => {
  test("the orphan is deleted, and the secrets of other resources and people stay", async () => {
    const { robot, secret, ids } = addRobot();
    const { id } = service.addServicePrincipalSecret(robot.id);
    service.inject({ ...POST, skip: 1, fault: "lostAnswer" });
    const stack = await deployed(service, together(secret(), secret({}, "cd")));
    expect(ids().sort()).toEqual([id, ..._.map(stack.state, "id")].sort());
  });

  test("a secret of another lifetime that someone makes meanwhile stays", async () => {
    const { robot, secret, ids } = addRobot();
    service.inject({ ...POST, fault: "reset" });
    const before = () => service.addServicePrincipalSecret(robot.id, { lifetime: "86400s" });
    service.inject({ method: "GET", path: POST.path, skip: 1, fault: { before } });
    expect(methods(await new DirectStack(service).up(secret()))).toEqual(["POST", "POST"]);
    expect(ids()).toHaveLength(2);
  });

  test("one that shows only after the second attempt is named", async () => {
    const { robot, secret, ids } = addRobot();
    service.inject({ ...POST, fault: "reset" });
    const before = () => service.addServicePrincipalSecret(robot.id);
    service.inject({ method: "GET", path: POST.path, skip: 2, fault: { before } });
    const stack = new DirectStack(service);
    const { warnings } = await stack.up(secret());
    const [stray] = _.without(ids(), stack.resource("ci").id);
    expect(warnings).toEqual([expect.stringContaining(`another new secret has appeared since (${stray})`)]);
  });

  test("two that look alike are named, and neither is deleted", async () => {
    const { robot, secret, ids } = addRobot();
    service.inject({ ...POST, fault: "lostAnswer" });
    const before = () => service.addServicePrincipalSecret(robot.id);
    service.inject({ method: "GET", path: POST.path, skip: 1, fault: { before } });
    const { errors } = await new DirectStack(service).failing.up(secret());
    expect(ids()).toHaveLength(2);
    expect(errors.join()).toContain(`Several such secrets have appeared (${ids().join(", ")})`);
  });
});

test("a rotation that meets the limit on secrets keeps the old one", async () => {
  service.switches.principalSecretsLimited = true;
  const { robot, secret, ids } = addRobot();
  const stack = await deployed(service, secret({ timeRotating: "1" }));
  _.times(4, () => service.addServicePrincipalSecret(robot.id));
  expect((await stack.failing.up(secret({ timeRotating: "2" }))).errors.join()).toContain("at most 5 secrets");
  expect(ids()).toContain(stack.resource("ci").id);
});

test.each(["destroy", "refresh"])(
  "a %s says that the secret of a principal that has left the workspace stays",
  async (command) => {
    const { robot, secret, ids } = addRobot();
    const stack = await deployed(service, secret());
    robot.delete();
    expect((await stack[command]()).warnings).toEqual([
      expect.stringContaining(`delete the secret (${ids()[0]}) there`),
    ]);
  },
);

test("a principal that only the account has needs account", async () => {
  const args = { servicePrincipalId: service.accountIdentities.addServicePrincipal("robot").id };
  const stack = new DirectStack(service, { env: service.accountEnv });
  expect((await stack.failing.up(one("ServicePrincipalSecret", "ci", args))).errors.join()).toContain("give account");
  await stack.up(one("ServicePrincipalSecret", "ci", { ...args, ...inAccount(service) }));
});

test.each(["90d", "0s", "7776000"])("preview refuses the lifetime %s", async (lifetime) => {
  const { errors } = await new DirectStack(service).failing.preview(addRobot().secret({ lifetime }));
  expect(errors.join()).toContain('lifetime must be a number of seconds and an s, such as "7776000s"');
});
