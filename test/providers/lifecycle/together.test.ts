import _ from "lodash";
import * as state from "../../direct/state.js";
import { type Declare, DirectStack, emulated, type Program } from "../../direct/index.js";
import { deployed, one, together } from "../access/setting.js";
import { etl } from "../compute/setting.js";

const service = emulated();

afterEach(() => jest.restoreAllMocks());

const using = (groups: unknown[], more = {}) => ({
  authorization: "tokens",
  accessControls: groups.map((groupName) => ({ groupName, permissionLevel: "CAN_USE" })),
  ...more,
});
const tokenUsers = () => _.without(Object.keys(service.grantsOn("authorization", "tokens").levels), "admins");
const JOB = { tasks: [{ taskKey: "a", notebookTask: { notebookPath: "/a" } }] };

describe("token use", () => {
  beforeEach(() => ["data", "ops"].forEach((name) => service.addGroup(name)));

  test("that a protected resource drops waits while another's principals are not known, and dependsOn ends the wait", async () => {
    const protect = true;
    const stack = await deployed(service, one("Permissions", "first", using(["data"]), { protect }));

    const { warnings } = await stack.up((declare) => {
      const first = declare("Permissions", "first", using([]), { protect });
      return declare("Permissions", "second", using([first.then(() => "ops")]));
    });
    expect(warnings).toContainEqual(expect.stringMatching(/keeps .*data.* for now: .*"second" may declare it/));
    expect(tokenUsers()).toEqual(["data", "ops"]);

    await stack.up((declare) => {
      const dependsOn = [declare("Permissions", "second", using(["ops"]))];
      return declare("Permissions", "first", using([]), { protect, dependsOn });
    });
    expect(tokenUsers()).toEqual(["ops"]);
  });

  test("is not revoked under --target while a resource that is left out has a principal that is not known", async () => {
    const stack = await deployed(service, one("Permissions", "first", using(["data"])));
    const program: Program = (declare) => {
      const first = declare("Permissions", "first", using([]));
      return declare("Permissions", "second", using([first.then(() => "ops")]));
    };

    expect(await stack.failing.up(program, { target: "first" })).toMatchObject({
      errors: [expect.stringContaining('Permissions "second" may declare the same')],
      writes: [],
    });
    await stack.up(program);
    expect(tokenUsers()).toEqual(["ops"]);
  });

  test("of a resource that is reached later is not taken for someone else's by an exclusive one", async () => {
    service.grantsOn("authorization", "tokens").grant("ops", "CAN_USE");

    const { writes } = await new DirectStack(service).up((declare) => {
      const dependsOn = [declare("Permissions", "first", using(["data"], { exclusive: true }))];
      return declare("Permissions", "second", using(["ops"]), { dependsOn });
    });

    expect(writes).toEqual(["PATCH /api/2.0/permissions/authorization/tokens"]);
  });

  test("is revoked by the deploy that also drops retainOnDelete", async () => {
    const stack = await deployed(service, one("Permissions", "first", using(["data"]), { retainOnDelete: true }));

    await stack.up(one("Permissions", "first", using([])));

    expect(tokenUsers()).toEqual([]);
  });

  test("that two resources drop is kept for a third that is made later", async () => {
    const program = (groups: string[]) =>
      together(...["a", "b"].map((name) => one("Permissions", name, using(groups))));
    const stack = await deployed(service, program(["data"]));

    const { writes } = await stack.up(async (declare) => {
      await program([])(declare);
      await declare("Permissions", "c", using(["data"]));
    });

    expect(writes).toEqual([]);
  });

  test("stays when --target finishes the delete that a failed deploy left", async () => {
    const stack = await deployed(service, one("Permissions", "first", using(["data", "ops"])));
    const moved: Program = async (declare) => {
      await declare("Permissions", "first", using([]));
      await declare("Permissions", "second", using(["ops"]));
    };
    await stack.failing.up((declare) => moved(declare).then(() => Promise.reject(new Error("failed"))));

    await stack.up(moved, { target: "first" });

    expect(tokenUsers()).toEqual(["ops"]);
  });

  test("of another workspace does not hold up a removal", async () => {
    const other = service.addWorkspace();
    other.addGroup("data");
    const at = (workspaceId: string) => ({ workspace: { host: service.url, workspaceId } });
    const program = (groups: string[]) =>
      together(
        one("Permissions", "here", using(groups, at(service.workspaceId))),
        one("Permissions", "there", using(["data"], at(other.workspaceId))),
      );
    const stack = await deployed(service, program(["data"]), { env: service.accountEnv });

    await stack.up(program([]), { target: "here" });

    expect(tokenUsers()).toEqual([]);
  });
});

describe("a secret that names its scope as plain text", () => {
  const scope = (declare: Declare, options = {}) => declare("SecretScope", "app", {}, options);
  const secret = (declare: Declare, options = {}) =>
    declare("Secret", "key", { scope: "app", stringValue: "swordfish" }, options);
  const inTurn: Program = async (declare) => (await scope(declare), secret(declare));

  test("stops the scope's replacement if the engine has passed it", async () => {
    const stack = await deployed(service, inTurn);

    expect(
      await stack.failing.up(async (declare) => (await secret(declare), scope(declare)), { replace: "app" }),
    ).toMatchObject({
      errors: [expect.stringMatching(/Secret "key" would be lost with it.*dependsOn/)],
      writes: [],
    });
  });

  test("waits for a replacement that is under way", async () => {
    const stack = await deployed(service, inTurn);
    let started = _.noop;
    const reachedAfter = new Promise((resolve) => (started = resolve));
    service.inject({ path: /scopes\/delete/, fault: { before: () => started() } });

    await stack.up((declare) => Promise.all([scope(declare), secret(declare, { reachedAfter })]), { replace: "app" });

    expect(service.secretScope("app").secrets).toEqual({ key: "swordfish" });
  });

  test("is put back even if it is reached before the scope", async () => {
    const stack = await deployed(service, inTurn);
    await stack.up(inTurn, { replace: "app", target: "app" });

    await stack.up(async (declare) => (await secret(declare), scope(declare)));

    expect(service.secretScope("app").secrets).toEqual({ key: "swordfish" });
  });

  test("keeps the scope from being deleted", async () => {
    const stack = await deployed(service, inTurn);

    expect(await stack.failing.up(secret)).toMatchObject({
      errors: [expect.stringContaining('Secret "key" still names it')],
      writes: [],
    });
  });
});

test("a grant in a workspace is put back when the account's group is made again", async () => {
  const account = { accountId: service.accountId, host: service.url };
  const workspace = { host: service.url, workspaceId: service.workspaceId };
  service.addDirectory("/team");
  const metastoreId = service.provisioning.addMetastore();
  const program: Program = async (declare) => {
    await declare("MetastoreAssignment", "unity", { account, workspaceId: service.workspaceId, metastoreId });
    const { id } = await declare("Group", "data", { account });
    await declare("WorkspaceAssignment", "data-here", { account, workspaceId: service.workspaceId, principalId: id });
    const accessControls = [{ groupName: "data", permissionLevel: "CAN_READ" }];
    await declare("Permissions", "readers", { workspace, directoryPath: "/team", accessControls });
  };
  const stack = await deployed(service, program, { env: service.accountEnv });

  await stack.up(program, { replace: "data" });

  expect(service.grantsAt("/team").levels).toEqual({ data: "CAN_READ" });
  await stack.expectQuiet(program);
});

test("a namesake gets the advice of another name first, and a warning that another stack may manage it", async () => {
  await deployed(service, one("Job", "etl", JOB));

  const [error = ""] = (await new DirectStack(service).failing.up(one("Job", "etl", JOB))).errors;

  expect(error).toMatch(/exists \(\d+\)\. Give it another name, such as one that holds pulumi\.getStack\(\)/);
  expect(error).toMatch(/Another stack may manage that object.*If it is yours, .* set ifExists: "adopt"/);
});

test("someone else's namesake does not pass for an object that a refresh has found gone", async () => {
  const stack = await deployed(service, one("Job", "etl", JOB));
  const { settings } = service.job("etl");
  service.job("etl").delete();
  service.addJob(settings);

  expect(await stack.failing.up(one("Job", "etl", JOB), { refresh: true })).toMatchObject({
    errors: [expect.stringContaining("an object with its name exists")],
    writes: [],
  });
});

test("someone else's file at a path that the resource once had is not taken back", async () => {
  const at = (path: string) => one("WorkspaceFile", "wheel", { path, content: "ours" });
  const stack = await deployed(service, at("/a.whl"));
  await stack.up(at("/b.whl"));
  service.addFile("/a.whl", "theirs");

  expect(await stack.failing.up(at("/a.whl"))).toMatchObject({
    errors: [expect.stringContaining("exists")],
    writes: [],
  });
});

test("a forced replacement of a built-in group fails, and names that as the cause", async () => {
  const program = one("Group", "users", { ifExists: "adopt" });
  const stack = await deployed(service, program);

  expect((await stack.failing.up(program, { replace: "users" })).errors).toEqual([
    expect.stringContaining("without forcing"),
  ]);
  expect((await stack.up(program)).writes).toEqual([]);
});

describe("if the stack's state cannot be read", () => {
  const blind = () => jest.spyOn(state, "shownToProgram").mockReturnValue(Promise.reject(new Error("denied")) as never);

  test("a deploy says so and goes on", async () => {
    blind();
    expect((await new DirectStack(service).up(etl())).warnings).toEqual([expect.stringContaining("(denied)")]);
  });

  test.each([
    ["adopts", { ifExists: "adopt" }, () => ({})],
    ["is imported and deleted first", {}, (id: string) => ({ import: id, deleteBeforeReplace: true })],
  ])("--replace of a job that %s fails, and deletes nothing", async (_case, args, optionsFor) => {
    const stack = await deployed(service, one("Job", "etl", JOB));
    const program = one("Job", "etl", { ...JOB, ...args }, optionsFor(stack.resource("etl").id));
    blind();

    expect(await stack.failing.up(program, { replace: "etl" })).toMatchObject({
      errors: [expect.stringContaining("forced replacement")],
      writes: [],
    });
  });
});

const notebook = (path: string) => ({ path, content: "SELECT 1", language: "SQL" });

test("a directory that a failed deploy replaced keeps a declared notebook when --target deletes it", async () => {
  const program =
    (path: string): Program =>
    async (declare) => {
      await declare("Directory", "team", { path, deleteRecursive: true });
      await declare("Notebook", "report", notebook("/old/report"));
    };
  const stack = await deployed(service, program("/old"));
  await stack.failing.up((declare) => program("/new")(declare).then(() => Promise.reject(new Error("failed"))));

  await stack.up(program("/new"), { target: "team" });

  expect(service.paths()).toEqual(["/new", "/old", "/old/report"]);
});

test("a path that a replacement frees can be taken by a later resource, or become a directory", async () => {
  const stack = await deployed(service, one("Notebook", "a", notebook("/report")));
  const program =
    (path: string): Program =>
    async (declare) => {
      await declare("Notebook", "a", notebook("/legacy"));
      await declare("Notebook", "b", notebook(path));
    };

  await stack.up(program("/report"));
  expect(service.paths()).toEqual(["/legacy", "/report"]);
  await stack.up(program("/report/main"));
  expect(service.paths()).toEqual(["/legacy", "/report", "/report/main"]);
});

test("a grant that is declared by path stays when one by id is removed", async () => {
  const { id: objectId } = service.addNotebook("/report");
  const accessControls = [{ groupName: "users", permissionLevel: "CAN_READ" }];
  const byPath = one("Permissions", "path", { notebookPath: "/report", accessControls });
  const byId = one("Permissions", "id", { objectType: "notebooks", objectId, accessControls });
  const stack = await deployed(service, together(byPath, byId));

  expect((await stack.up(byPath)).writes).toEqual([]);
});

test("a cluster whose state has no id keeps its library when --target replaces a Library", async () => {
  const pypi = (name: string) => ({ pypi: { package: name } });
  const program =
    (name: string): Program =>
    async (declare) => {
      const { id: clusterId } = (await etl({ libraries: [pypi("polars")] })(declare)) as { id: string };
      await declare("Library", "extra", { clusterId, ...pypi(name) });
    };
  const stack = await deployed(service, program("polars"));
  for (const { outputs } of stack.state) _.unset(outputs, "__plumbline.id");

  await stack.up(program("pandas"), { target: "extra" });

  expect(service.cluster("etl").libraries.sort()).toEqual(["pandas", "polars"]);
});

test("a forced replacement that makes nothing again says so", async () => {
  const program = one("Directory", "team", { path: "/team" });
  const stack = await deployed(service, program);

  expect(await stack.up(program, { replace: "team" })).toMatchObject({
    warnings: [expect.stringContaining("makes nothing again")],
    writes: [],
  });
});

describe("an object that another resource has in state", () => {
  test("is not deleted by a replacement, after a swap of names that failed half-way", async () => {
    service.addSecretScope("red");
    const secrets =
      (first: string, second: string, options = {}) =>
      async (declare: Declare) => {
        const args = (key: string) => ({ scope: "red", key, stringValue: "s3cret-value", ifExists: "adopt" });
        const one = declare("Secret", "one", args(first), options);
        await declare("Secret", "two", args(second), { reachedAfter: one.catch(_.noop) });
        await one;
      };
    const stack = await deployed(service, secrets("key", "password"));
    await stack.failing.up(secrets("password", "key", { protect: true }));

    const { writes } = await stack.trying.up(secrets("password", "key", { deleteBeforeReplace: true }));

    expect(stack.resource("two").id).toBe("red|||key");
    expect(writes).not.toContain("POST /api/2.0/secrets/delete");
  });

  test("is not adopted under its live name, after a rename that failed", async () => {
    const stack = await deployed(service, one("Job", "old", { ...JOB, name: "etl" }));
    service.inject({ path: /jobs\/reset/, fault: { status: 400 } });
    await stack.failing.up(one("Job", "old", { ...JOB, name: "etl-legacy" }));

    const { errors } = await stack.failing.up(
      (declare) =>
        Promise.all([
          declare("Job", "moved", { ...JOB, name: "etl-legacy" }, { aliases: ["old"] }),
          declare("Job", "new", { ...JOB, name: "etl", ifExists: "adopt" }),
        ]),
      { target: "new" },
    );

    expect(errors).toEqual([expect.stringContaining("which another resource of this stack manages")]);
  });
});

test("an ACL that a failed replacement left stays under --target, if another resource has taken it over", async () => {
  const stack = new DirectStack(service);
  service.addSecretScope("vault").setAcl("deployer@example.com", "MANAGE");
  for (const group of ["ops", "data"]) service.addGroup(group);
  const acl = (declare: Declare, name: string, principal: string) =>
    declare("SecretAcl", name, { scope: "vault", principal, permission: "READ" });
  const moved: Program = async (declare) => (await acl(declare, "first", "data"), acl(declare, "second", "ops"));
  await stack.up((declare) => acl(declare, "first", "ops"));
  await stack.failing.up(async (declare) => (await moved(declare), declare("Directory", "bad", {})));

  await stack.up(moved, { target: "first" });

  expect(service.secretScope("vault").acls).toMatchObject({ ops: "READ", data: "READ" });
});

test("a removed job that was renamed stays while a resource that failed may be meant to take it over", async () => {
  const stack = new DirectStack(service);
  await stack.up((declare) => declare("Job", "old", { name: "etl-legacy" }));
  service.job("etl-legacy").edit({ name: "etl" });

  await stack.failing.up((declare) => declare("Job", "etl", {}), { refresh: true, continueOnError: true });

  expect(service.jobs()).toHaveLength(1);
});

test("a removal that was accepted and cannot be confirmed asks for a refresh", async () => {
  const stack = new DirectStack(service);
  await stack.up((declare) => declare("SecretScope", "app", {}));
  const failReads = () => service.inject({ path: /scopes\/list/, fault: { status: 400 } });
  service.inject({ path: /scopes\/delete/, fault: { after: failReads } });

  const { errors } = await stack.failing.destroy();

  expect(errors).toEqual([expect.stringContaining("could not be confirmed. Deploy again with --refresh")]);
});

test("undoing half a swap of secrets under --target keeps the one that the other resource has", async () => {
  const stack = new DirectStack(service);
  service.addSecretScope("blue").setAcl("deployer@example.com", "MANAGE");
  const secrets =
    (first: string, second: string): Program =>
    async (declare) => {
      const secret = (name: string, key: string, options = {}) =>
        declare("Secret", name, { scope: "blue", key, stringValue: "s3cret-value", ifExists: "adopt" }, options);
      // The first one is refused, as the second has not given its key up yet.
      const refused = secret("first", first);
      await secret("second", second, { reachedAfter: refused.catch(() => undefined) });
    };
  await stack.up(secrets("key", "password"));
  await stack.failing.up(secrets("password", "key"), { continueOnError: true });

  await stack.up(secrets("key", "password"), { target: "second" });

  expect(Object.keys(service.secretScope("blue").secrets).sort()).toEqual(["key", "password"]);
});

test("a removed job stays for an adopter that failed, though state does not know its live name", async () => {
  const stack = new DirectStack(service);
  await stack.up((declare) => declare("Job", "old", { name: "etl-legacy" }));
  service.job("etl-legacy").edit({ name: "etl" });
  service.inject({ path: /jobs\/get/, fault: { status: 400 } });

  await stack.failing.up((declare) => declare("Job", "etl", { ifExists: "adopt" }), { continueOnError: true });

  expect(service.jobs()).toHaveLength(1);
});
