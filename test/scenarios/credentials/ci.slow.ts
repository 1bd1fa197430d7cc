import {
  FederationPolicy,
  Group,
  InstanceProfile,
  Roles,
  RuleSet,
  ServicePrincipal,
  ServicePrincipalSecret,
} from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { inAccount } from "../../providers/access/levels.js";
import { profileArn, USER } from "../../providers/roles/setting.js";

const service = emulated({ clock: "real" });

test("a robot gets its roles and credentials by reference, and its secret is encrypted through a rotation", async () => {
  const program = (timeRotating: string) => () => {
    const team = new Group("data", inAccount(service));
    const servicePrincipal = new ServicePrincipal("robot");
    const profile = new InstanceProfile("etl", { instanceProfileArn: profileArn("etl") });
    new Roles("robot-roles", { servicePrincipal, roles: [profile] });
    new RuleSet("robot-rules", { servicePrincipal, grantRules: [{ role: USER, principals: [team] }] });
    new FederationPolicy("github", {
      servicePrincipal,
      oidcPolicy: { issuer: "https://ci.example.com", subject: "main" },
    });
    const { secret } = new ServicePrincipalSecret("ci", { servicePrincipal, timeRotating });
    return { secret };
  };
  const stack = await newStack(service, { env: service.accountEnv });

  const first = await stack.up(program("2026-01"));

  const robot = service.servicePrincipal("robot");
  const [{ value }] = service.servicePrincipalSecrets(robot.id);
  expect(robot.roles).toEqual([profileArn("etl")]);
  expect(service.ruleSet(`servicePrincipals/${robot.name}`).rules[USER]).toEqual(["groups/data"]);
  expect(service.federationPolicies(robot.id).list()).toHaveLength(1);
  expect(stack.resource("ci").outputs.secret).toBe(value);
  expect(first.output + stack.stateText()).not.toContain("dose");

  const second = await stack.up(program("2026-02"), { refresh: true });

  expect(second.changes).toEqual({ ci: "replace" });
  expect(service.servicePrincipalSecrets(robot.id)).toMatchObject([{ value: stack.resource("ci").outputs.secret }]);
  expect(stack.resource("ci").outputs.secret).not.toBe(value);
  expect(second.output + stack.stateText()).not.toContain("dose");
});
