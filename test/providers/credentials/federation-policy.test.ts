import _ from "lodash";
import { DirectStack, emulated } from "../../direct/index.js";
import { ADA, inAccount } from "../access/levels.js";
import { deployed, methods, nothing, one, together } from "../access/setting.js";

const service = emulated();
const PROD = { issuer: "https://token.actions.githubusercontent.com", subject: "repo:acme/data:environment:prod" };

const policy = (args: object, name = "github", options = {}) =>
  one("FederationPolicy", name, { ...inAccount(service), oidcPolicy: PROD, ...args }, options);
const asAdmin = () => ({ env: service.accountEnv });
const addRobot = (name = "robot") => service.accountIdentities.addServicePrincipal(name, { roles: ["account_admin"] });
const someWork = () => one("Group", "team", inAccount(service));

/** The settings of a CI job, which has an OIDC token and no secret. */
function inCi(clientId: string | undefined, claims = {}) {
  const idToken = service.idToken({ iss: PROD.issuer, sub: PROD.subject, aud: service.accountId, ...claims });
  return { env: { DATABRICKS_TOKEN: "", DATABRICKS_CLIENT_ID: clientId, DATABRICKS_OIDC_TOKEN: idToken } };
}

test("CI signs in with no secret, from the declared subject alone", async () => {
  const robot = addRobot();
  await deployed(service, policy({ servicePrincipalId: robot.id }), asAdmin());
  for (const claims of [{ sub: "repo:acme/fork:environment:prod" }, { aud: "other" }, { iss: "https://example.com" }]) {
    const { errors } = await new DirectStack(service, inCi(robot.name, claims)).failing.up(someWork());
    expect(errors.join()).toContain("matches no federation policy");
  }
  await deployed(service, someWork(), inCi(robot.name));
  expect(service.accountIdentities.groups()).toHaveLength(1);
});

test("the account's policy signs in whomever the claim names, and is not deleted by that deploy", async () => {
  service.accountIdentities.addUser(ADA, { roles: ["account_admin"] });
  const stack = await deployed(
    service,
    policy({ oidcPolicy: { issuer: PROD.issuer, subjectClaim: "email" } }),
    asAdmin(),
  );
  const { env } = inCi(undefined, { email: ADA });
  const { errors } = await stack.failing.destroy({ env: { ...env, DATABRICKS_CLIENT_SECRET: undefined } });
  expect(errors).toEqual([expect.stringContaining("the last policy under which this deploy can sign in")]);
});

test("a deploy may replace the policy that it signs in under, and may not delete its last", async () => {
  const robot = addRobot();
  const args = { servicePrincipalId: robot.id };
  const stack = new DirectStack(service);
  await stack.up(policy(args), asAdmin());
  await stack.up(together(policy({ ...args, policyId: "ci/main" }), policy(args, "spare")), inCi(robot.name));

  expect((await stack.failing.up(nothing, inCi(robot.name))).errors.join()).toContain("the last policy");

  expect(service.federationPolicies(robot.id).list()).toHaveLength(1);
  await stack.up(nothing, asAdmin());
  expect(service.federationPolicies(robot.id).list()).toEqual([]);
});

test("two principals may each have a policy of one id", async () => {
  const [a, b] = [addRobot("a"), addRobot("b")];
  const [first, second] = [a, b].map(({ id }) => policy({ servicePrincipalId: id, policyId: "github" }, id));
  const stack = await deployed(service, together(first, second), asAdmin());
  await stack.up(second);
  expect([a, b].map(({ id }) => service.federationPolicies(id).list().length)).toEqual([0, 1]);
});

test("leaving the principal out moves the policy to the account", async () => {
  const robot = addRobot();
  const stack = await deployed(service, policy({ servicePrincipalId: robot.id }), asAdmin());
  expect(methods(await stack.up(policy({ oidcPolicy: { issuer: PROD.issuer } })))).toEqual(["POST", "DELETE"]);
  expect([robot.id, undefined].map((id) => service.federationPolicies(id).list().length)).toEqual([0, 1]);
});

test("an update names only the fields that changed, and clears those that are gone", async () => {
  const args = { servicePrincipalId: addRobot().id };
  const stack = await deployed(
    service,
    policy({ ...args, oidcPolicy: { ...PROD, jwksUri: "https://a.example" } }),
    asAdmin(),
  );
  const { requests } = await stack.up(
    policy({ ...args, oidcPolicy: { ...PROD, jwksJson: '{"keys":[{"kty":"RSA"}]}' } }),
  );
  expect(_.find(requests, "write").query.update_mask).toBe("oidc_policy.jwks_json,oidc_policy.jwks_uri");
  expect(service.federationPolicies(args.servicePrincipalId).get("github").fields.oidc_policy).not.toHaveProperty(
    "jwks_uri",
  );
});

test("import takes the policy's id or its full name, and no other principal's", async () => {
  const { id: servicePrincipalId } = addRobot();
  const { fields } = service.federationPolicies(servicePrincipalId).add({ policy_id: "github", oidc_policy: PROD });
  const importing = (id: unknown) => policy({ servicePrincipalId }, "github", { import: id });
  for (const id of ["github", fields.name])
    expect((await new DirectStack(service, asAdmin()).up(importing(id))).writes).toEqual([]);
  const { errors } = await new DirectStack(service, asAdmin()).failing.up(importing("federationPolicies/github"));
  expect(errors.join()).toContain("Correct servicePrincipalId");
});

test("a principal that the account lacks is named", async () => {
  const { errors } = await new DirectStack(service, asAdmin()).failing.up(policy({ servicePrincipalId: "1" }));
  expect(errors.join()).toContain("not in the account (1). Check servicePrincipalId");
});

test.each([
  [{ oidcPolicy: { issuer: PROD.issuer } }, "oidcPolicy.subject is required for a service principal"],
  [{ servicePrincipalId: undefined }, "oidcPolicy.subject is not for the account's own policy"],
  [{ policyId: "GitHub" }, "policyId must be lower-case letters"],
  [{ policyId: "a/../b" }, "policyId must be lower-case letters"],
  [{ oidcPolicy: { ...PROD, issuer: "github.com" } }, "oidcPolicy.issuer must be an address that starts with https://"],
  [{ oidcPolicy: { ...PROD, jwksJson: "{" } }, "oidcPolicy.jwksJson must be a JSON Web Key Set"],
  [{ oidcPolicy: { ...PROD, jwksJson: '{"keys":[{"d":"x"}]}' } }, "holds a private key"],
  [{ oidcPolicy: { ...PROD, jwksJson: '{"keys":[{}]}', jwksUri: "https://a.example" } }, "exclude each other"],
])("preview refuses %j", async (args, message) => {
  const { errors } = await new DirectStack(service).failing.preview(policy({ servicePrincipalId: "1", ...args }));
  expect(errors.join()).toContain(message);
});
