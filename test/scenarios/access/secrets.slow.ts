import {
  Group,
  GroupMembers,
  Permissions,
  Secret,
  SecretAcl,
  SecretScope,
  ServicePrincipal,
  Token,
} from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack, type Result } from "../../engine/index.js";

const service = emulated({ clock: "real" });
const DAY = 86_400;

const program =
  (stringValue: string, displayName = "robot") =>
  () => {
    const robot = new ServicePrincipal("robot", { displayName });
    new GroupMembers("members", { group: new Group("robots"), members: [robot] });
    const { applicationId } = robot;
    const use = new Permissions("use", {
      authorization: "tokens",
      accessControls: [{ servicePrincipalName: applicationId, permissionLevel: "CAN_USE" }],
    });
    const { tokenValue } = new Token("ci", { applicationId, lifetimeSeconds: DAY }, { dependsOn: use });
    const secretScope = new SecretScope("etl");
    new SecretAcl("reader", { secretScope, principal: applicationId, permission: "READ" });
    new Secret("token", { secretScope, stringValue: tokenValue });
    const { configReference } = new Secret("password", { secretScope, stringValue });
    return { tokenValue, configReference };
  };

test("values and tokens that nobody marked stay encrypted as they are made, overwritten and renewed", async () => {
  const stack = await newStack(service);
  const DIFF = { args: ["--diff"] };
  const hidden = <R extends Result<unknown>>(result: R): R => {
    expect([stack.stateText(), result.output, ...result.warnings].join("\n")).not.toMatch(/hunter\d|dapi\w{8}/);
    return result;
  };

  const { outputs } = hidden(await stack.up(program("hunter2"), DIFF));
  const [scope, first] = [service.secretScope("etl"), service.personalToken("ci").value];
  expect(first).toMatch(/dapi\w{8}/);
  expect(outputs).toEqual({ tokenValue: first, configReference: "{{secrets/etl/password}}" });
  expect(scope.secrets).toEqual({ password: "hunter2", token: first });

  // The application id stays known while its principal is updated, so nothing that names it changes.
  const preview = hidden(await stack.preview(program("hunter3", "renamed"), DIFF));
  expect(preview.changes).toEqual({ robot: "update", password: "update" });

  scope.put("password", "hunter4");
  expect(hidden(await stack.refresh(DIFF)).warnings).toEqual([expect.stringMatching(/"password" has drifted/)]);

  service.clock.advance(DAY * 1000);
  const renewed = hidden(await stack.up(program("hunter2"), { refresh: true, ...DIFF }));
  expect(renewed.outputs.tokenValue).not.toBe(first);
  expect(scope.secrets).toEqual({ password: "hunter2", token: renewed.outputs.tokenValue });

  hidden(await stack.destroy(DIFF));
  expect([...service.secretScopes(), ...service.personalTokens(), ...service.servicePrincipals()]).toEqual([]);
});
