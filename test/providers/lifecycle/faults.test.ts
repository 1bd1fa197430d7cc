import { DirectStack, emulated, type Program } from "../../direct/index.js";
import { SMALL_CLUSTER } from "../../contract/subjects/compute.js";
import { REGION } from "../account/parts.js";

const service = emulated();
let stack: DirectStack;
beforeEach(() => void (stack = new DirectStack(service)));

const nothing: Program = async () => undefined;

describe("a failed create that may have been carried out", () => {
  const directory: Program = (declare) => declare("Directory", "etl", { path: "/Shared/etl" });
  const path = "/api/2.0/workspace/mkdirs";

  test("leaves no orphan when the program then drops the resource", async () => {
    service.inject({ path, times: Infinity, fault: { status: 500, carriedOut: true } });
    await stack.failing.up(directory);
    await stack.up(nothing);
    expect(service.paths()).toEqual([]);
  });

  test.each([true, false])("is finished by the next deploy (carried out: %s)", async (carriedOut) => {
    service.inject({ path, times: Infinity, fault: { status: 500, carriedOut } });
    await stack.failing.up(directory);
    service.clearFaults();
    expect((await stack.up(directory)).writes).toEqual(carriedOut ? [] : [`POST ${path}`]);
    expect(stack.resource("etl").outputs).toMatchObject({ objectId: expect.anything(), drift: [] });
    await stack.expectQuiet(directory);
  });

  test("stores nothing if the service refused it", async () => {
    service.inject({ path, fault: { status: 403 } });
    await stack.failing.up(directory);
    expect(stack.state).toEqual([]);
  });
});

describe("the look after a lost answer", () => {
  const pool: Program = (declare) => declare("InstancePool", "warm", { nodeTypeId: "m5d.large" });

  test.each([
    ["pool", pool, () => service.pools()],
    ["token", (declare) => declare("Token", "ci", { comment: "ci" }), () => service.personalTokens()],
  ])("bears with errors, so that no %s is orphaned", async (_kind, program, objects) => {
    service.inject({ path: /create$/, fault: "lostAnswer" });
    service.inject({ path: /list$/, skip: 1, times: 2, fault: { status: 500 } });
    await stack.up(program);
    expect(objects()).toHaveLength(1);
  });

  test("says that the outcome is not known if the errors last", async () => {
    service.inject({ path: /create$/, fault: "lostAnswer" });
    service.inject({ path: /list$/, skip: 1, times: Infinity, fault: { status: 500 } });
    expect((await stack.failing.up(pool)).errors).toEqual([
      expect.stringMatching(/not known whether.*failed too.*500/),
    ]);
  });
});

test("a scope that a failed replacement left is offered back, and keeps its secrets", async () => {
  const scope = (args: object) => (declare) => declare("SecretScope", "app", args);
  await stack.up(scope({ name: "old" }));
  service.secretScope("old").put("key", "theirs");
  service.inject({ path: /scopes\/delete/, fault: { status: 400 } });
  await stack.failing.up(scope({ name: "new" }));

  const { errors } = await stack.failing.up(scope({ name: "old" }));
  expect(errors).toEqual([expect.stringContaining('set ifExists: "adopt" to take it back')]);

  await stack.up(scope({ name: "old", ifExists: "adopt" }));
  expect(service.secretScopes()).toMatchObject([{ name: "old", secrets: { key: "theirs" } }]);
});

test("a replacement is not blocked by a predecessor that an earlier deploy failed to delete", async () => {
  const endpoint =
    (awsVpcEndpointId: string): Program =>
    (declare) =>
      declare("VpcEndpoint", "relay", { awsVpcEndpointId, region: REGION });
  stack = new DirectStack(service, { env: service.accountEnv });
  await stack.up(endpoint("vpce-a"));
  service.inject({ method: "DELETE", path: /vpc-endpoints/, fault: { status: 403 } });
  await stack.failing.up(endpoint("vpce-b"));

  await stack.up(endpoint("vpce-c"));
  expect(service.provisioning.configurations("vpc-endpoints")).toMatchObject([
    { details: { aws_vpc_endpoint_id: "vpce-c" } },
  ]);
});

test("grants that a failed write made are revoked, though reads show them late", async () => {
  service.switches.grantReadsLag = true;
  service.addDirectory("/a");
  service.addGroup("data");
  const accessControls = [{ groupName: "data", permissionLevel: "CAN_EDIT" }];
  service.inject({ method: "PATCH", path: /permissions/, times: Infinity, fault: { status: 500, carriedOut: true } });
  await stack.failing.up((declare) => declare("Permissions", "a", { directoryPath: "/a", accessControls }));
  expect(service.grantsAt("/a").levels).toHaveProperty("data");
  service.clearFaults();

  await stack.up(nothing);
  expect(service.grantsAt("/a").levels).not.toHaveProperty("data");
});

describe("a delete after a failed update also removes what that update did not", () => {
  const failThenDelete = async (method: string, program: (isFirst: boolean) => Program) => {
    await stack.up(program(true));
    service.inject({ method, path: /scim|permissions/, times: Infinity, fault: { status: 500 } });
    await stack.failing.up(program(false));
    service.clearFaults();
    await stack.up(nothing);
  };

  test("members", async () => {
    const [team, a, b] = [service.addGroup("team"), service.addUser("a"), service.addUser("b")];
    await failThenDelete(
      "PATCH",
      (isFirst) => (declare) =>
        declare("GroupMembers", "team", { groupId: team.id, memberIds: [isFirst ? a.id : b.id] }),
    );
    expect(team.members).toEqual([]);
  });

  test("entitlements", async () => {
    const team = service.addGroup("team");
    await failThenDelete(
      "PATCH",
      (isFirst) => (declare) => declare("Entitlements", "team", { groupId: team.id, allowClusterCreate: isFirst }),
    );
    expect(team.entitlements).toEqual([]);
  });

  test("grants", async () => {
    service.addDirectory("/a");
    for (const name of ["data", "ops"]) service.addGroup(name);
    await failThenDelete(
      "PUT",
      (isFirst) => (declare) =>
        declare("Permissions", "a", {
          directoryPath: "/a",
          accessControls: [{ groupName: isFirst ? "data" : "ops", permissionLevel: "CAN_EDIT" }],
        }),
    );
    expect(service.grantsAt("/a").levels).not.toHaveProperty("data");
  });
});

describe("a create that the service does not honour in full says so", () => {
  test("a library that stays marked for removal on a cluster that is stopping", async () => {
    service.switches.reinstallKeepsRemoval = true;
    const host: Program = (declare) => declare("Cluster", "host", SMALL_CLUSTER);
    const library: Program = async (declare) => {
      const { id } = await declare("Cluster", "host", SMALL_CLUSTER);
      await declare("Library", "polars", { clusterId: id, pypi: { package: "polars" } });
    };
    await stack.up(library);
    await stack.up(host);
    service.cluster("host").stop({ wait: false });
    expect((await stack.up(library)).warnings).toEqual([expect.stringContaining("pypi:polars marked for removal")]);
  });

  test("a user whom the account holds as deactivated", async () => {
    const userName = "ada@example.com";
    await stack.up((declare) => declare("User", "ada", { userName, active: false }));
    await stack.up(nothing);
    const { warnings } = await stack.up((declare) => declare("User", "ada", { userName }));
    expect(warnings).toEqual([expect.stringContaining("Set active: true")]);
    expect(service.user(userName).active).toBe(false);
  });
});

describe("errors while Azure makes a resource", () => {
  const azure = emulated({ cloud: "azure" });
  const place = { resourceGroupName: "Data", location: "westeurope" };
  beforeEach(() => void (stack = new DirectStack(azure, { env: azure.azureEnv })));

  test("do not take a sound workspace down if they pass", async () => {
    azure.inject({ path: /operationStatuses/, times: 2, fault: { status: 500 } });
    const { writes } = await stack.up((declare) => declare("AzureWorkspace", "lake", { ...place, sku: "premium" }));
    expect(writes).toEqual([expect.stringMatching(/^PUT /)]);
  });

  test("leave a connector to the next deploy if they last", async () => {
    const connector: Program = (declare) => declare("AccessConnector", "lake", place);
    azure.inject({ path: /accessConnectors/, skip: 2, times: Infinity, fault: { status: 500 } });
    await stack.failing.up(connector);
    azure.clearFaults();
    expect((await stack.up(connector)).writes).toEqual([]);
    expect(stack.resource("lake").outputs.principalId).toEqual(expect.any(String));
  });
});
