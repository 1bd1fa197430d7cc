import * as pulumi from "@pulumi/pulumi";
import {
  AwsWorkspace,
  Entitlements,
  Group,
  GroupMembers,
  Secret,
  SecretScope,
  ServicePrincipal,
  User,
  WorkspaceAssignment,
} from "../../../src/index.js";
import { settled } from "../../../src/sdk-internals/outputs.js";
import { APPLICATION } from "../../providers/access/levels.js";

const workspace = { host: "https://example.cloud.databricks.com", workspaceId: "42" };
const account = { accountId: "acme" };
const IDS = { robot: `7/${APPLICATION}`, vault: "vault" };

beforeAll(() =>
  pulumi.runtime.setMocks({
    newResource: ({ name, inputs }) => ({ id: IDS[name] ?? `${name}-id`, state: inputs }),
    call: () => ({}),
  }),
);

test("members take their place from the group, and a service principal joins by its id alone", async () => {
  const members = [new User("ada", { account }), new ServicePrincipal("robot", { account })];
  const local = new GroupMembers("local", { members, group: new Group("local", { workspace }) });
  expect(await settled(pulumi.all([local.workspace, local.account, local.memberIds]))).toEqual([
    workspace,
    undefined,
    ["ada-id", "7"],
  ]);
  expect(await settled((members[1] as ServicePrincipal).applicationId)).toBe(APPLICATION);
});

test("an account's group is entitled in the workspace that is given", async () => {
  const entitled = new Entitlements("data", {
    workspace,
    group: new Group("data", { account }),
    workspaceAccess: true,
  });
  expect(await settled(pulumi.all([entitled.workspace, entitled.groupId]))).toEqual([workspace, "data-id"]);
});

test("a secret's value is secret, and its reference for Spark settings is not", async () => {
  const secretScope = new SecretScope("vault", { workspace });
  const { configReference, stringValue } = new Secret("password", { secretScope, stringValue: "hunter2" });
  expect(await settled(configReference)).toBe("{{secrets/vault/password}}");
  expect([await pulumi.isSecret(configReference), await pulumi.isSecret(stringValue)]).toEqual([false, true]);
});

test("an assignment takes a workspace resource or a connection, plainly or as an output", async () => {
  const prod = new AwsWorkspace("prod", { account, awsRegion: "eu-west-1", computeMode: "SERVERLESS" });
  const placeOf = (given) => {
    const made = new WorkspaceAssignment("analysts", { workspace: given, principalId: 7 });
    return settled(pulumi.all([made.workspace, made.account, made.workspaceId, made.principalId]));
  };
  for (const wrap of [(value) => value, pulumi.output]) {
    expect(await placeOf(wrap(prod))).toEqual([undefined, account, "prod-id", 7]);
    expect(await placeOf(wrap(workspace))).toEqual([workspace, undefined, "42", 7]);
  }
});
