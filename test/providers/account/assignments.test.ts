import _ from "lodash";
import { parseWorkspaceId } from "../../../src/resources/workspace-id.js";
import { type Declare, emulated } from "../../direct/index.js";
import { accountStack, brief, REGION, SERVERLESS } from "./parts.js";

const service = emulated();
const live = () => service.provisioning.workspace(service.workspaceId);

describe("a metastore assignment", () => {
  const attached =
    (metastoreId: string, args = {}, name = "unity") =>
    (declare: Declare) =>
      declare("MetastoreAssignment", name, { workspaceId: service.workspaceId, metastoreId, ...args });

  test("that Databricks made by itself is taken over with no write", async () => {
    const metastoreId = service.provisioning.addMetastore({ region: REGION, isAutomatic: true });

    const { writes } = await accountStack(service).up(async (declare) => {
      const { id } = await declare("AwsWorkspace", "prod", SERVERLESS);
      await attached(metastoreId, { workspaceId: parseWorkspaceId(id)?.workspaceId })(declare);
    });

    expect(brief(writes)).toEqual(["POST workspaces"]);
  });

  test("does not move a workspace that it finds on another metastore", async () => {
    const theirs = service.provisioning.addMetastore();
    live().setMetastore(theirs);

    const { errors, writes } = await accountStack(service).failing.up(attached(service.provisioning.addMetastore()));

    expect({ errors, writes }).toEqual({
      errors: [expect.stringContaining(`another metastore (${theirs})`)],
      writes: [],
    });
  });

  test.each([
    [false, ["POST"]],
    [true, ["POST", "DELETE", "POST"]],
  ])("moves, after a warning, with secondMetastoreRefused: %s", async (secondMetastoreRefused, methods) => {
    Object.assign(service.switches, { secondMetastoreRefused });
    const [old, next] = [service.provisioning.addMetastore(), service.provisioning.addMetastore()];
    const stack = accountStack(service);
    await stack.up(attached(old));

    const { warnings, requests } = await stack.up(attached(next));

    expect(warnings).toEqual([expect.stringContaining("loses the catalogs")]);
    expect(_.map(_.filter(requests, "write"), "method")).toEqual(methods);
    expect(live().metastore?.metastoreId).toBe(next);
    await stack.expectQuiet(attached(next));
  });

  test.each([false, true])(
    "stays where it is if the new id is wrong, with secondMetastoreRefused: %s",
    async (isOn) => {
      Object.assign(service.switches, { secondMetastoreRefused: isOn });
      const metastoreId = service.provisioning.addMetastore();
      const stack = accountStack(service);
      await stack.up(attached(metastoreId, { defaultCatalogName: "main" }));

      await stack.failing.up(attached("mistyped", { defaultCatalogName: "main" }));

      expect(live().metastore).toEqual({ metastoreId, defaultCatalogName: "main" });
    },
  );

  test("finishes a move that broke off with the workspace detached", async () => {
    Object.assign(service.switches, { secondMetastoreRefused: true });
    const [old, next] = [service.provisioning.addMetastore(), service.provisioning.addMetastore()];
    const stack = accountStack(service);
    await stack.up(attached(old));
    service.inject({ method: "POST", path: /metastores/, skip: 1, times: 2, fault: { status: 403 } });
    await stack.failing.up(attached(next));

    await stack.up(attached(next));

    expect(live().metastore?.metastoreId).toBe(next);
  });

  test("moves though the answer to the new attachment is lost, and its repeat is refused", async () => {
    Object.assign(service.switches, { secondMetastoreRefused: true });
    const [old, next] = [service.provisioning.addMetastore(), service.provisioning.addMetastore()];
    const stack = accountStack(service);
    await stack.up(attached(old));
    service.inject({ method: "POST", path: /metastores/, skip: 1, fault: { status: 502, carriedOut: true } });

    await stack.up(attached(next));

    expect(live().metastore?.metastoreId).toBe(next);
  });

  test("survives the renaming of its resource", async () => {
    const metastoreId = service.provisioning.addMetastore();
    const stack = accountStack(service);
    await stack.up(attached(metastoreId));

    expect((await stack.up(attached(metastoreId, {}, "renamed"))).writes).toEqual([]);
  });

  test("leaves alone, when destroyed, a metastore that someone else has put in its place", async () => {
    const stack = accountStack(service);
    await stack.up(attached(service.provisioning.addMetastore()));
    live().setMetastore(service.provisioning.addMetastore());

    expect((await stack.destroy()).writes).toEqual([]);
  });
});

describe("a workspace assignment", () => {
  const assigned =
    (principalId: string, args = {}, name = "analysts") =>
    (declare: Declare) =>
      declare("WorkspaceAssignment", name, { workspaceId: service.workspaceId, principalId, ...args });
  const federated = () => {
    live().setMetastore(service.provisioning.addMetastore());
    return service.accountIdentities.addGroup("analysts");
  };

  test.each([false, true])("waits for federation and a new group, with assignmentErrorsInItem: %s", async (isOn) => {
    Object.assign(service.switches, { assignmentErrorsInItem: isOn });
    Object.assign(service.durations, { identityFederation: 30_000, identityLag: 90_000 });
    const group = federated();
    group.addMembers(service.accountIdentities.addUser("ada@example.com"));

    await accountStack(service).up(assigned(group.id));

    expect(live().assignments.analysts).toBe("USER");
    expect(service.user("ada@example.com").active).toBe(true);
  });

  test("says that a workspace needs a metastore first", async () => {
    const { errors } = await accountStack(service).failing.up(assigned(service.accountIdentities.addGroup("a").id));

    expect(errors).toEqual([expect.stringContaining("Add a MetastoreAssignment")]);
  });

  test("leaves an admin an admin where it declares no permissions, and is quiet for either spelling of one", async () => {
    const { id } = federated();
    live().assign(id, "ADMIN");
    const stack = accountStack(service);

    expect((await stack.up(assigned(id))).writes).toEqual([]);
    expect((await stack.up(assigned(id, { permissions: ["USER", "ADMIN"] }))).writes).toEqual([]);
    await stack.expectQuiet(assigned(id, { permissions: ["ADMIN"] }));
  });

  test("is blocked by a workspace-local group of the same name, in the service's words", async () => {
    const { id } = federated();
    service.addGroup("analysts");

    expect((await accountStack(service).failing.up(assigned(id))).errors).toEqual([
      expect.stringContaining("Workspace group with name analysts already exists"),
    ]);
  });

  test("survives the renaming of its resource, and goes quietly once its principal has", async () => {
    const group = federated();
    const stack = accountStack(service);
    await stack.up(assigned(group.id));

    expect((await stack.up(assigned(group.id, {}, "renamed"))).writes).toEqual([]);
    group.delete();
    await stack.destroy();
    expect(stack.state).toEqual([]);
  });

  test("shares one list with the workspace's others in a refresh", async () => {
    federated();
    const users = _.times(30, (index) => service.accountIdentities.addUser(`user${index}@example.com`));
    const stack = accountStack(service);
    await stack.up((declare) => Promise.all(users.map(({ id }) => assigned(id, {}, id)(declare))));

    const { requests } = await stack.refresh();

    expect(requests.filter(({ path }) => path.includes("permissionassignments"))).toHaveLength(1);
  });
});
