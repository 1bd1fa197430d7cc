import { secret } from "../../direct/secrets.js";
import { DirectStack, emulated } from "../../direct/index.js";
import { cutOff } from "../cut-off.js";
import { etl } from "../compute/setting.js";

const service = emulated();
let stack: DirectStack;
beforeEach(() => void (stack = new DirectStack(service)));

test("a secret name stays encrypted until the deferred edit to a plain one has landed", async () => {
  const renamed = etl({ clusterName: "etl", restartPolicy: "defer" });
  await stack.up(etl({ clusterName: secret("hunter2") }));
  await stack.up(renamed);

  await stack.up(renamed, { refresh: true });
  expect(stack.stateText()).not.toContain("hunter2");

  service.cluster("hunter2").stop();
  await stack.up(renamed);
  await stack.expectQuiet(renamed);
  expect(stack.stateText()).toContain('"ClusterName":"etl"');
});

test("drift in an extra that is secret whole shows neither its keys nor a hash", async () => {
  await stack.up(etl({ extra: secret({ spark_env_vars: { HUNTER: "hunter2" } }) }));
  service.cluster("etl").edit({ spark_env_vars: { HUNTER: "hunter3" } });

  const { warnings } = await stack.refresh();

  expect(warnings).toEqual([expect.stringContaining("has drifted: sparkEnvVars. ")]);
  expect(stack.stateText()).not.toMatch(/"hash"|hunter/i);
});

describe("a secret that becomes part of an id", () => {
  const accessControls = [{ groupName: "users", permissionLevel: "CAN_MANAGE" }];
  const account = { accountId: "0f9c7a52-1b3d-4e6f-8a90-123456789abc" };
  const aws = { awsRegion: "us-east-1", computeMode: "SERVERLESS", account };
  const warningsOf = async (type: string, args: object) =>
    (await stack.preview((declare) => declare(type, "it", args))).warnings.filter((text) => text.includes("its id"));

  test.each([
    ["Notebook", "path", { path: secret("/a"), content: "1", language: "PYTHON" }],
    ["WorkspaceFile", "path", { path: secret("/a"), content: "1" }],
    ["Secret", "scope and key", { scope: secret("s1"), key: secret("k1"), stringValue: "v1" }],
    ["SecretAcl", "scope", { scope: secret("s1"), principal: secret("users"), permission: "READ" }],
    ["Library", "clusterId", { clusterId: secret("c1"), jar: secret("/Volumes/a/b/c/d.jar") }],
    ["Permissions", "clusterId", { clusterId: secret("c1"), accessControls }],
    ["GroupMembers", "groupId", { groupId: secret("1"), memberIds: [secret("2")] }],
    ["Entitlements", "userId", { userId: secret("1"), workspaceAccess: true }],
    ["WorkspaceAssignment", "principalId", { account, workspaceId: "1", principalId: secret("2") }],
    ["MetastoreAssignment", "workspaceId", { account, workspaceId: secret("1"), metastoreId: account.accountId }],
    ["AwsWorkspace", "deploymentName", { ...aws, deploymentName: secret("d1") }],
    ["AwsWorkspace", "deploymentName", { ...aws, extra: { deployment_name: secret("d1") } }],
    ["AwsWorkspace", "account.accountId", { ...aws, account: { accountId: secret(account.accountId) } }],
  ])("of a %s is warned of: %s", async (type, fields, args) => {
    expect(await warningsOf(type, args)).toEqual([expect.stringContaining(`${type} "it" has a secret in ${fields}, `)]);
  });

  test.each([
    ["Secret", { scope: "s1", stringValue: "v1" }],
    ["Permissions", { directoryPath: secret("/a"), accessControls }],
    ["AwsWorkspace", { ...aws, account: secret({ ...account, auth: { token: "t1" } }) }],
  ])("is not seen in a %s whose secrets lie elsewhere", async (type, args) => {
    expect(await warningsOf(type, args)).toEqual([]);
  });
});

describe("a secret that ignoreChanges keeps", () => {
  const options = { ignoreChanges: ["clusterName"] };

  test.each([{}, { clusterName: "plain" }])("stays encrypted once the program gives %j", async (args) => {
    await stack.up(etl({ clusterName: secret("hunter2") }, options));

    await stack.up(etl(args, options));
    await stack.up(etl({ ...args, numWorkers: 3 }, options), { refresh: true });

    expect(stack.stateText()).not.toContain("hunter2");
  });

  test("is forgotten once the value is gone", async () => {
    await stack.up(etl({ clusterName: secret("hunter2") }, options));
    await stack.up(etl({ clusterName: "etl" }, options));

    await stack.up(etl({ clusterName: "etl" }));

    expect(stack.stateText()).not.toMatch(/hunter2|"secrets"/);
  });

  test("is scrubbed from the service's errors", async () => {
    const ofExtra = { ignoreChanges: ["extra"] };
    await stack.up(etl({ extra: { spark_env_vars: { A: secret("hunter2") } } }, ofExtra));
    await stack.up(etl({}, ofExtra));
    service.inject({ path: /clusters\/edit$/, fault: { status: 400, message: "bad value hunter2" } });

    const { errors } = await stack.failing.up(etl({ sparkConf: { a: "1" } }, ofExtra));

    expect(errors).toEqual([expect.stringContaining("bad value [secret]")]);
  });
});

test("a refresh does not store a secret name that a killed deploy wrote over a plain one", async () => {
  const renamed = etl({ clusterName: secret("hunter2") });
  await stack.up(etl({}));
  await cutOff(service, stack, renamed);

  await stack.refresh();
  expect(stack.stateText()).not.toContain("hunter2");

  await stack.up(renamed);
  await stack.expectQuiet(renamed);
  expect(stack.stateText()).not.toContain("hunter2");
});
