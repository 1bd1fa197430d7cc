import _ from "lodash";
import { type Declare, DirectStack, emulated } from "../../direct/index.js";
import { APPLICATION } from "../access/levels.js";

const service = emulated();
const live = () => service.provisioning.workspace(service.workspaceId);
const assigned = (args: object) => (declare: Declare) => declare("WorkspaceAssignment", "assigned", args);

beforeEach(() => live().setMetastore(service.provisioning.addMetastore()));

test("a workspace admin assigns each kind of principal by name, with no call to the account", async () => {
  service.accountIdentities.addUser("ada@example.com");
  service.accountIdentities.addServicePrincipal("robot", { applicationId: APPLICATION });
  const program = async (declare: Declare) => {
    await declare("WorkspaceAssignment", "ada", { userName: "Ada@Example.com", permissions: ["ADMIN"] });
    await declare("WorkspaceAssignment", "robot", { servicePrincipalName: APPLICATION });
  };
  const stack = new DirectStack(service);

  const { requests } = await stack.up(program);

  expect(live().assignments).toMatchObject({ "ada@example.com": "ADMIN", [APPLICATION]: "USER" });
  expect(_.map(requests, "path").filter((path) => path.includes("/accounts/"))).toEqual([]);
  await stack.expectQuiet(program);
});

test("the assignment stays when its principal is given by id in place of its name", async () => {
  const { id } = service.accountIdentities.addGroup("analysts");
  const stack = new DirectStack(service);
  await stack.up(assigned({ groupName: "analysts" }));

  expect((await stack.up(assigned({ principalId: id }))).writes).toEqual([]);
  await stack.expectQuiet(assigned({ principalId: id }));
  expect(live().assignments.analysts).toBe("USER");
});

test("a name that the account lacks fails in the service's words, and stores nothing", async () => {
  const stack = new DirectStack(service);
  expect((await stack.failing.up(assigned({ groupName: "nobody" }))).errors).toEqual([
    expect.stringContaining("No principal is named nobody"),
  ]);
  expect(stack.state).toEqual([]);
});

test.each(["itself", "a group that holds its group"])(
  "the deployer keeps the admin rights that it has as %s",
  async (way) => {
    const { accountIdentities } = service;
    const [ada, team, platform] = [
      accountIdentities.addUser("ada@example.com"),
      accountIdentities.addGroup("team"),
      accountIdentities.addGroup("platform"),
    ];
    team.addMembers(ada);
    platform.addMembers(team);
    const principalId = (way === "itself" ? ada : platform).id;
    live().assign(principalId, "ADMIN");
    const stack = new DirectStack(service, { env: service.signInAs("ada@example.com") });
    await stack.up(assigned({ principalId, permissions: ["ADMIN"] }));

    expect(await stack.failing.up(assigned({ principalId, permissions: ["USER"] }))).toMatchObject({
      errors: [expect.stringContaining("would take the deploying identity's own admin rights")],
      writes: [],
    });
    expect(await stack.destroy()).toMatchObject({
      warnings: [expect.stringContaining("stays in the workspace")],
      writes: [],
    });
  },
);

test("a deployer who is an admin through a group of the workspace keeps the assignment that lets it in", async () => {
  const [ada, grace] = ["ada@example.com", "grace@example.com"].map((name) => service.accountIdentities.addUser(name));
  for (const { id } of [ada, grace]) live().assign(id, "USER");
  const platform = service.addGroup("platform");
  platform.addMembers(ada);
  service.group("admins").addMembers(platform);
  const stack = new DirectStack(service, { env: service.signInAs("ada@example.com") });
  await stack.up((declare) =>
    Promise.all([ada, grace].map(({ id, name }) => declare("WorkspaceAssignment", name, { principalId: id }))),
  );

  expect((await stack.destroy()).warnings).toEqual([expect.stringContaining("lets the deploying identity in")]);
  expect(_.pick(live().assignments, [ada.name, grace.name])).toEqual({ [ada.name]: "USER" });
});

test("a change between the account's calls and the workspace's is refused, in both directions", async () => {
  const { id: principalId } = service.accountIdentities.addGroup("analysts");
  const ways = [{ principalId }, { principalId, workspaceId: service.workspaceId }];
  for (const [from, to] of [ways, ways.toReversed()]) {
    const stack = new DirectStack(service, { env: { ...service.accountEnv, DATABRICKS_HOST: service.url } });
    await stack.up(assigned(from));
    expect(await stack.failing.up(assigned(to))).toMatchObject({
      errors: [expect.stringContaining("pulumi state delete")],
      writes: [],
    });
  }
});

test.each([
  [{ workspaceId: 1, groupName: "analysts" }, "groupName is not taken by the account"],
  [{ principalId: 1, groupName: "analysts" }, "principalId and groupName, which exclude each other"],
  [{}, "needs one of principalId, userName, groupName or servicePrincipalName"],
])("%j fails at preview", async (args, message) => {
  expect((await new DirectStack(service).failing.preview(assigned(args))).errors).toEqual([
    expect.stringContaining(message),
  ]);
});
