import _ from "lodash";
import { DirectStack, emulated } from "../../direct/index.js";
import { ADA } from "./levels.js";
import { deployed, DEPLOYER, one, signedInAs, together } from "./setting.js";

const service = emulated();
const HOUR = 3600;
const token = (more = {}) => one("Token", "ci", { lifetimeSeconds: HOUR, ...more });
const valueIn = (stack, name = "ci") => stack.resource(name).outputs.tokenValue;

function addRobot() {
  const { name } = service.addServicePrincipal("robot");
  service.grantsOn("authorization", "tokens").grant(name, "CAN_USE");
  return name;
}

describe.each(["the one who deploys", "a service principal"])("a token of %s", (whose) => {
  const owner = () => (whose === "a service principal" ? { applicationId: addRobot() } : {});

  test.each([false, true])("that has expired is made again on refresh (still listed: %s)", async (isListed) => {
    service.switches.expiredTokensListed = isListed;
    const args = owner();
    const stack = await deployed(service, token(args));
    const first = valueIn(stack);
    service.clock.advance(HOUR * 500);
    await stack.expectQuiet(token(args));
    expect(valueIn(stack)).toBe(first);

    service.clock.advance(HOUR * 500);
    expect((await stack.up(token(args), { refresh: true })).changes).toEqual({ ci: "create" });
    expect(valueIn(stack)).not.toBe(first);
    expect(service.personalToken(stack.resource("ci").id)).toMatchObject({
      value: valueIn(stack),
      owner: args.applicationId ?? DEPLOYER,
    });
  });

  test("whose answer was lost is revoked, and its namesakes are left", async () => {
    const args = { ...owner(), comment: "shared" };
    const { id } = service.addPersonalToken("shared", DEPLOYER);
    service.inject({ method: "POST", path: /token\/create|on-behalf-of/, skip: 1, fault: "lostAnswer" });
    const stack = await deployed(service, together(token(args), one("Token", "cd", args)));
    expect(_.map(service.personalTokens(), "id").sort()).toEqual([id, ..._.map(stack.state, "id")].sort());
  });

  test("that was revoked by hand is dropped by a refresh", async () => {
    const stack = await deployed(service, token(owner()));
    service.personalToken("ci").delete();
    expect((await stack.refresh()).changes).toEqual({ ci: "delete" });
  });
});

test("a new comment keeps the value", async () => {
  const stack = await deployed(service, token());
  const first = valueIn(stack);
  await stack.up(token({ comment: "builds" }));
  expect([valueIn(stack), service.personalToken("builds").value]).toEqual([first, first]);
});

test("a token outlives a change of who deploys, and is revoked by the next one", async () => {
  service.addUser(ADA);
  const stack = new DirectStack(service);
  await stack.up(token(), signedInAs(service, ADA));
  await stack.expectQuiet(token());
  await stack.destroy();
  expect(_.map(service.personalTokens(), "name")).toEqual(["sign-in"]);
});

test("one who is not an admin sees their own token go", async () => {
  service.addUser(ADA);
  const stack = await deployed(service, token(), signedInAs(service, ADA));
  service.personalToken("ci").delete();
  expect((await stack.refresh()).changes).toEqual({ ci: "delete" });
});

test("a grant of token use that is slow to hold is waited for", async () => {
  const { name: applicationId } = service.addServicePrincipal("robot");
  const before = () => service.grantsOn("authorization", "tokens").grant(applicationId, "CAN_USE");
  service.inject({ path: /on-behalf-of/, skip: 2, fault: { before } });
  await deployed(service, token({ applicationId }));
  expect(service.personalToken("ci").owner).toBe(applicationId);
});

test("a service principal with no grant of token use gets an error that says how to give one", async () => {
  const { name: applicationId } = service.addServicePrincipal("robot");
  const { errors } = await new DirectStack(service).failing.up(token({ applicationId }));
  expect(errors).toEqual([expect.stringMatching(/permission to use tokens.*authorization: "tokens".*dependsOn/)]);
});

test.each([
  ["its owner's", () => ({}), "update"],
  ["a service principal's", () => ({ applicationId: addRobot() }), "replace"],
])("the scopes of %s token are sent, and change by the least that it allows", async (_whose, owner, step) => {
  const args = { ...owner(), disableAutoscoping: true };
  const stack = new DirectStack(service);
  const { requests } = await stack.up(token({ ...args, scopes: ["sql", "jobs"] }));
  expect(_.find(requests, "write").body).toMatchObject({ scopes: ["sql", "jobs"], disable_autoscoping: true });
  await stack.expectQuiet(token({ ...args, scopes: ["jobs", "sql"] }));
  expect((await stack.up(token({ ...args, scopes: ["sql"] }))).changes).toEqual({ ci: step });
  expect(service.personalToken("ci").scopes).toEqual(["sql"]);
});
