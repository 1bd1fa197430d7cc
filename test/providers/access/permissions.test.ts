import _ from "lodash";
import { DirectStack, emulated, secret, UNKNOWN } from "../../direct/index.js";

const service = emulated();
const [DEPLOYER, COLLEAGUE, ADA] = ["deployer@example.com", "colleague@example.com", "ada@example.com"];
const SPEC = { spark_version: "15.4.x-scala2.12", node_type_id: "i3.xlarge", num_workers: 1 };
const GRANTS = /\/permissions\//;

const group = (groupName, permissionLevel = "CAN_READ") => ({ groupName, permissionLevel });
const user = (userName, permissionLevel = "CAN_READ") => ({ userName, permissionLevel });
const nothing = async () => undefined;
const methods = ({ writes }) => writes.map((write) => write.split(" ")[0]);
const onFolder = { directoryPath: "/etl" };
const folder = () => service.grantsAt("/etl");

const granting =
  (object, accessControls, more = {}, name = "grants") =>
  (declare) =>
    declare("Permissions", name, { ...object, accessControls, ...more });
const together =
  (...programs) =>
  (declare) =>
    Promise.all(programs.map((program) => program(declare)));

async function deployed(program, settings = {}) {
  const stack = new DirectStack(service, settings);
  await stack.up(program);
  return stack;
}

function addJob() {
  const job = service.addJob({ name: "nightly" });
  return { job, onJob: { jobId: job.id }, grants: service.grantsOn("jobs", job.id) };
}

/** Settings that deploy as Ada, who is not an admin. */
function asAda() {
  service.grantsOn("authorization", "tokens").grant(ADA, "CAN_USE");
  return { env: { DATABRICKS_TOKEN: service.addPersonalToken("ada's", ADA).value, DATABRICKS_AUTH_TYPE: "pat" } };
}

beforeEach(() => {
  for (const name of ["data", "ops", "others"]) service.addGroup(name);
  service.addUser(ADA);
  service.addDirectory("/etl");
});

describe("what is owned", () => {
  test("a name that the service answers in lower case is quiet", async () => {
    const program = granting(onFolder, [user("Ada@Example.com"), group("DATA")]);
    const stack = await deployed(program);
    await stack.expectQuiet(program);
    await stack.expectQuiet(granting(onFolder, [group("data"), user(ADA)]));
    expect(folder().levels).toEqual({ [ADA]: "CAN_READ", data: "CAN_READ" });
  });

  test("names with quotes, spaces and other scripts stay text", async () => {
    const [name, directoryPath] = [`R&D "東京" it's \\ 100%`, `/a b/"ü"?#&`];
    service.addGroup(name);
    service.addDirectory(directoryPath);
    const program = granting({ directoryPath }, [group(name)]);
    const stack = await deployed(program);
    expect(service.grantsAt(directoryPath).levels).toEqual({ [name]: "CAN_READ" });

    service.grantsAt(directoryPath).revoke(name);
    expect(methods(await stack.up(program, { refresh: true }))).toEqual(["PATCH"]);
    await stack.destroy();
    expect(service.grantsAt(directoryPath).levels).toEqual({});
  });

  test("an id stays one step of the path", async () => {
    const objectId = "a/../b?c";
    service.addSecurable("apps", "b");
    const { requests } = await new DirectStack(service).failing.up(granting({ objectType: "apps", objectId }, []));
    expect(_.uniq(_.map(requests, "path"))).toEqual(["/api/2.0/permissions/apps/a%2F..%2Fb%3Fc"]);
  });

  test("two stacks each grant token use to their own group", async () => {
    const programs = ["data", "ops"].map((name) => granting({ authorization: "tokens" }, [group(name, "CAN_USE")]));
    const [first, second] = [await deployed(programs[0]), await deployed(programs[1])];
    const tokens = service.grantsOn("authorization", "tokens");

    await first.expectQuiet(programs[0]);
    expect(tokens.levels).toEqual({ admins: "CAN_MANAGE", data: "CAN_USE", ops: "CAN_USE" });
    await first.destroy();
    await second.expectQuiet(programs[1]);
    expect(tokens.levels).toEqual({ admins: "CAN_MANAGE", ops: "CAN_USE" });
  });

  test("emptying a job's grants revokes them, and keeps the owner and what an app granted itself", async () => {
    const { onJob, grants } = addJob();
    const stack = await deployed(granting(onJob, [group("data", "CAN_VIEW"), user(ADA, "CAN_MANAGE")]));
    const app = service.addServicePrincipal("app").name;
    grants.grant(app, "CAN_MANAGE_RUN");

    expect(methods(await stack.up(granting(onJob, [])))).toEqual(["PUT"]);
    expect(grants.levels).toEqual({ [COLLEAGUE]: "IS_OWNER", [app]: "CAN_MANAGE_RUN" });
    await stack.expectQuiet(granting(onJob, []));
  });

  test("a job's id is the same as a number and as text", async () => {
    const { job, onJob } = addJob();
    const stack = await deployed(granting(onJob, [group("data", "CAN_VIEW")]));
    await stack.expectQuiet(granting({ jobId: Number(job.id) }, [group("data", "CAN_VIEW")]));
  });

  test("an inherited level is neither taken for a direct one nor sent back", async () => {
    folder().grant("data", "CAN_EDIT");
    folder().grant("ops", "CAN_RUN");
    service.addNotebook("/etl/ingest");
    const program = granting({ notebookPath: "/etl/ingest" }, [group("data", "CAN_EDIT")], { exclusive: true });
    const stack = await deployed(program);

    expect(service.grantsAt("/etl/ingest").levels).toEqual({ data: "CAN_EDIT" });
    await stack.expectQuiet(program);
    await stack.destroy();
    expect(service.grantsAt("/etl/ingest").levels).toEqual({});
  });

  test("a level changed by hand is drift, and is put back", async () => {
    const program = granting(onFolder, [group("data")]);
    const stack = await deployed(program);
    folder().grant("data", "CAN_MANAGE");

    const { warnings } = await stack.up(program, { refresh: true });
    expect(warnings).toEqual([expect.stringContaining('has drifted: accessControls["group data"].permissionLevel')]);
    expect(folder().levels).toEqual({ data: "CAN_READ" });
  });

  test.each([
    ["renamed", () => [onFolder, onFolder]],
    ["given the id for the path", (id) => [onFolder, { objectType: "directories", objectId: id }]],
    ["given the path for the id", (id) => [{ objectType: "directories", objectId: id }, onFolder]],
  ])("a resource that is %s revokes only what is no longer declared", async (_case, objects) => {
    const [before, after] = objects(service.objectAt("/etl").id);
    const stack = await deployed(granting(before, [group("data"), group("ops")]));

    expect(methods(await stack.up(granting(after, [group("data")], {}, "renamed")))).toEqual(["PUT"]);
    expect(folder().levels).toEqual({ data: "CAN_READ" });
  });

  test("a grant that moves to another resource stays", async () => {
    const split = (a, b) => together(granting(onFolder, a, {}, "a"), granting(onFolder, b, {}, "b"));
    const stack = await deployed(split([group("data")], []));
    expect(await stack.up(split([], [group("data")]))).toMatchObject({ writes: [] });
  });

  test("a secret name is in no message and not in state in the clear", async () => {
    const stack = new DirectStack(service);
    const { errors } = await stack.failing.up(granting(onFolder, [user(secret("Hidden@example.com"))]));
    await stack.refresh();
    expect(errors).toEqual([expect.stringContaining("UserName([secret]) does not exist")]);
    expect(stack.stateText()).not.toMatch(/hidden@/i);
  });

  test("import takes the id that the arguments name, and no other", async () => {
    const importing = (id) => (declare) =>
      declare("Permissions", "grants", { ...onFolder, accessControls: [group("data")] }, { import: id });
    folder().grant("data", "CAN_READ");
    const stack = new DirectStack(service);

    expect((await stack.failing.up(importing("/clusters/1"))).errors).toEqual([
      expect.stringContaining("cannot adopt"),
    ]);
    expect(await stack.up(importing(`/directories/${service.objectAt("/etl").id}`))).toMatchObject({ writes: [] });
  });
});

describe("exclusive", () => {
  test("removes what others added, at create and later, and names each", async () => {
    const { onJob, grants } = addJob();
    grants.grant("others", "CAN_VIEW");
    grants.grant(DEPLOYER, "CAN_MANAGE");
    const program = granting(onJob, [group("data", "CAN_VIEW")], { exclusive: true });
    const stack = new DirectStack(service);
    const removal = (key) => expect.stringContaining(`removed accessControls["${key}"]`);

    expect((await stack.up(program)).warnings).toEqual([
      expect.stringContaining("may remove"),
      removal("group others"),
    ]);
    await stack.expectQuiet(program);
    grants.grant(ADA, "CAN_MANAGE");
    expect((await stack.up(program, { refresh: true })).warnings).toContainEqual(removal(`user ${ADA}`));
    expect(grants.levels).toEqual({ [COLLEAGUE]: "IS_OWNER", [DEPLOYER]: "CAN_MANAGE", data: "CAN_VIEW" });
  });

  test.each([
    [{ directoryPath: "/" }, () => service.grantsAt("/"), { admins: "CAN_MANAGE" }],
    [{ directoryPath: `/Users/${ADA}` }, () => service.grantsAt(`/Users/${ADA}`), { [ADA]: "CAN_MANAGE" }],
    [
      { objectType: "registered-models", objectId: "root" },
      () => service.grantsOn("registered-models", "root"),
      { admins: "CAN_MANAGE" },
    ],
  ])("keeps the built-in grant on %j", async (object, grants, kept) => {
    grants().grant("others", "CAN_READ");
    const program = granting(object, [], { exclusive: true });
    await (await deployed(program)).expectQuiet(program);
    expect(grants().levels).toEqual(kept);
  });
});

describe("owners", () => {
  test("a declared owner takes over, and the one before goes on managing", async () => {
    const { onJob, grants } = addJob();
    const program = granting(onJob, [user(ADA, "IS_OWNER")]);
    const stack = await deployed(program);
    await stack.expectQuiet(program);
    await stack.destroy();
    expect(grants.levels).toEqual({ [ADA]: "IS_OWNER", [COLLEAGUE]: "CAN_MANAGE" });
  });

  test.each([
    [[user(COLLEAGUE, "CAN_VIEW")], false, { [COLLEAGUE]: "CAN_VIEW" }],
    [[], true, {}],
  ])("the one before gets what the program says: %j, exclusive %s", async (others, exclusive, left) => {
    const { onJob, grants } = addJob();
    const program = granting(onJob, [user(ADA, "IS_OWNER"), ...others], { exclusive });
    await (await deployed(program)).expectQuiet(program);
    expect(grants.levels).toEqual({ [ADA]: "IS_OWNER", ...left });
  });

  test("an owner who is declared at a lower level stays the owner", async () => {
    const { onJob } = addJob();
    const program = granting(onJob, [user(COLLEAGUE, "CAN_MANAGE")]);
    const stack = new DirectStack(service);
    expect(await stack.up(program)).toMatchObject({ writes: [] });
    await stack.expectQuiet(program);
  });

  test("a job whose owner has left is not handed to the caller", async () => {
    const { onJob, grants } = addJob();
    const stack = await deployed(granting(onJob, [user(ADA, "IS_OWNER"), group("data", "CAN_VIEW")]));
    service.user(ADA).delete();

    expect(await stack.failing.destroy()).toMatchObject({ errors: [expect.stringContaining("no owner")], writes: [] });
    await stack.up(granting(onJob, [user(COLLEAGUE, "IS_OWNER")]));
    expect(grants.levels).toEqual({ [COLLEAGUE]: "IS_OWNER" });
  });
});

describe("the caller", () => {
  test("keeps CAN_MANAGE, whatever is declared for it", async () => {
    folder().grant(ADA, "CAN_MANAGE");
    const program = granting(onFolder, [user(ADA, "CAN_READ")]);
    const stack = await deployed(program, asAda());
    await stack.expectQuiet(program);
    await stack.destroy();
    expect(folder().levels).toEqual({ [ADA]: "CAN_MANAGE" });
  });

  test("is not locked out when the group through which it manages goes", async () => {
    service.group("ops").addMembers(service.user(ADA));
    folder().grant("ops", "CAN_MANAGE");
    const program = granting(onFolder, [group("data")], { exclusive: true });
    await (await deployed(program, asAda())).expectQuiet(program);
    expect(folder().levels).toEqual({ [ADA]: "CAN_MANAGE", data: "CAN_READ" });
  });

  test("is told when it may no longer manage an object, which is not taken for deleted", async () => {
    const { onJob, grants } = addJob();
    grants.grant(ADA, "CAN_MANAGE");
    const stack = await deployed(granting(onJob, [group("data", "CAN_VIEW")]), asAda());
    grants.revoke(ADA);

    expect((await stack.failing.refresh()).errors).toEqual([expect.stringContaining("403")]);
    expect(stack.state).toHaveLength(1);
  });
});

describe("token use", () => {
  const tokens = { authorization: "tokens" };

  test("is granted in a workspace that has never had a token, and no token is left", async () => {
    const fresh = service.addWorkspace();
    fresh.addGroup("data");
    const workspace = { host: service.url, workspaceId: fresh.workspaceId };
    const program = granting({ ...tokens, workspace }, [group("data", "CAN_USE")]);
    const stack = new DirectStack(service, { env: service.accountEnv });

    expect((await stack.up(program)).writes).toEqual([
      "POST /api/2.0/token/create",
      "POST /api/2.0/token/delete",
      "PATCH /api/2.0/permissions/authorization/tokens",
    ]);
    expect(fresh.personalTokens()).toEqual([]);
    await stack.expectQuiet(program);
  });

  test("is not taken away without a warning that tokens are revoked", async () => {
    const stack = await deployed(granting(tokens, [user(ADA, "CAN_USE")]));
    service.addPersonalToken("ada's", ADA);
    const warnings = [expect.stringContaining("revoked for good")];

    expect(await stack.preview(granting(tokens, [user(ADA, "CAN_USE")], { exclusive: true }))).toMatchObject({
      warnings: [expect.stringContaining("may remove accessControls"), ...warnings],
    });
    expect(await stack.preview(granting(tokens, []))).toMatchObject({ warnings });
    await stack.up(granting(tokens, []));
    expect(service.personalTokens()).toEqual([]);
  });
});

describe("a service that lags and loses", () => {
  test("a write that was lost is sent again", async () => {
    folder().loseWrites(2);
    const result = await new DirectStack(service).up(granting(onFolder, [group("data")]));
    expect(methods(result)).toEqual(["PATCH", "PATCH", "PATCH"]);
    expect(folder().levels).toEqual({ data: "CAN_READ" });
  });

  test("writes that never hold end in an error, and the next deploy finishes", async () => {
    const program = granting(onFolder, [group("data")]);
    const stack = new DirectStack(service);
    folder().loseWrites(5);

    expect((await stack.failing.up(program)).errors).toEqual([expect.stringContaining("did not keep them")]);
    await stack.up(program);
    expect(folder().levels).toEqual({ data: "CAN_READ" });
  });

  test("many resources that grant and revoke on one object at once lose nothing while reads lag", async () => {
    service.switches.grantReadsLag = true;
    const named = (prefix) => _.times(8, (index) => service.addGroup(`${prefix}${index}`).name);
    const [old, fresh] = [named("old"), named("new")];
    const program = (names) =>
      together(...names.map((name, index) => granting(onFolder, [group(name)], {}, `p${index}`)));
    const stack = await deployed(program(old));

    expect(methods(await stack.up(program(fresh)))).toEqual(_.times(8, () => "PUT"));
    expect(Object.keys(folder().levels).sort()).toEqual(fresh);
  });

  test("a grant that a later read lacks is not undone by another resource's write", async () => {
    const program = (a, b) => async (declare) => {
      await granting(onFolder, a, {}, "a")(declare);
      if (b.length === 0) folder().revoke("data");
      await granting(onFolder, b, {}, "b")(declare);
    };
    const stack = await deployed(program([], [group("ops")]));
    await stack.up(program([group("data")], []));
    expect(folder().levels).toEqual({ data: "CAN_READ" });
  });

  test("a principal that the service does not know yet is waited for", async () => {
    service.inject({ method: "PATCH", path: GRANTS, skip: 2, fault: { before: () => service.addGroup("late") } });
    await deployed(granting(onFolder, [group("late")]));
    expect(folder().levels).toEqual({ late: "CAN_READ" });
  });

  test.each([false, true])("one that never appears is named, and is not a missing object (404: %s)", async (is404) => {
    service.switches.unknownPrincipalIs404 = is404;
    const stack = new DirectStack(service);
    const { errors } = await stack.failing.up(granting(onFolder, [group("typo")]));

    expect(errors).toEqual([expect.stringMatching(/GroupName\(typo\) does not exist.*Check the name/)]);
    await stack.up(granting(onFolder, [group("data")]));
    expect(folder().levels).toEqual({ data: "CAN_READ" });
  });

  test("a read that times out is repeated", async () => {
    service.inject({ method: "GET", path: GRANTS, times: 2, fault: { status: 504 } });
    await deployed(granting(onFolder, [group("data")]));
    expect(folder().levels).toEqual({ data: "CAN_READ" });
  });

  test("the grant of a principal that was deleted counts as revoked", async () => {
    const stack = await deployed(granting(onFolder, [group("data")]));
    service.group("data").delete();
    expect(await stack.up(nothing)).toMatchObject({ writes: [] });
  });
});

describe.each(["", "deletedObjectIs403", "deletedObjectKeepsGrants"])("an object deleted by hand %s", (name) => {
  const withId = (field, level, { id, delete: remove }) => ({ object: { [field]: id }, level, remove });
  const OBJECTS = {
    cluster: () => withId("clusterId", "CAN_RESTART", service.addCluster(SPEC)),
    job: () => withId("jobId", "CAN_VIEW", service.addJob({ name: "nightly" })),
    pool: () =>
      withId(
        "instancePoolId",
        "CAN_ATTACH_TO",
        service.addPool({ instance_pool_name: "p", node_type_id: "i3.xlarge" }),
      ),
    policy: () => withId("clusterPolicyId", "CAN_USE", service.addPolicy({ name: "p", definition: {} })),
    file: () => ({ object: { workspaceFilePath: "/f" }, level: "CAN_RUN", remove: service.addFile("/f").delete }),
    warehouse: () => ({
      object: { objectType: "warehouses", objectId: "w" },
      level: "CAN_USE",
      remove: service.addSecurable("sql/warehouses", "w"),
    }),
  };
  beforeEach(() => void (name && (service.switches[name] = true)));

  test.each(Object.keys(OBJECTS))("the grants on a %s go with it, by refresh or by destroy", async (kind) => {
    const { object, level, remove } = OBJECTS[kind]();
    const refreshed = await deployed(granting(object, [group("data", level)]));
    const destroyed = await deployed(granting(object, [group("ops", level)]));
    remove();

    expect((await refreshed.refresh()).changes).toEqual({ grants: "delete" });
    await destroyed.destroy();
    expect((await refreshed.failing.up(granting(object, []))).errors).toEqual([
      expect.stringContaining("has no object"),
    ]);
  });

  test("a declared cluster and its grants both come back", async () => {
    const program = async (declare) => {
      const args = { sparkVersion: SPEC.spark_version, nodeTypeId: SPEC.node_type_id, numWorkers: 1 };
      const { id } = await declare("Cluster", "etl", args);
      await granting({ clusterId: id }, [group("data", "CAN_RESTART")])(declare);
    };
    const stack = await deployed(program);
    service.cluster("etl").delete();

    await stack.up(program, { refresh: true });
    expect(service.grantsOn("clusters", service.cluster("etl").id).levels).toMatchObject({ data: "CAN_RESTART" });
  });
});

test("a notebook that is replaced at the same path gets its grants again", async () => {
  const program = async (declare) => {
    const { id } = await declare("Notebook", "ingest", { path: "/etl/ingest", content: "", language: "R" });
    await granting({ notebookPath: id }, [group("data")])(declare);
  };
  const stack = await deployed(program);
  await stack.up(program, { replace: "ingest" });
  expect(service.grantsAt("/etl/ingest").levels).toEqual({ data: "CAN_READ" });
});

test.each([
  [
    { clusterId: UNKNOWN },
    [group("data", "CAN_VIEW")],
    "level of clusters (it knows CAN_ATTACH_TO, CAN_RESTART and CAN_MANAGE)",
  ],
  [
    { objectType: "pipelines", objectId: "p" },
    [group(UNKNOWN, "CAN_USE")],
    "CAN_VIEW, CAN_RUN, CAN_EDIT, CAN_MANAGE and IS_OWNER",
  ],
])("%j with %j gets a warning at preview", async (object, entries, warning) => {
  const { warnings } = await new DirectStack(service).preview(granting(object, entries));
  expect(warnings).toEqual([expect.stringContaining(warning)]);
});

test.each([
  [{}, [], "needs one of clusterId, jobId, "],
  [{ clusterId: UNKNOWN, jobId: UNKNOWN }, [], "has clusterId and jobId, which exclude each other"],
  [{ objectId: "1" }, [group("data")], "needs objectType and objectId together"],
  [{ objectType: "cluster", objectId: "1" }, [], '"clusters"'],
  [{ experimentId: "7" }, [], 'Give objectType: "experiments" and objectId instead'],
  [{ directoryPath: "/Workspace/Shared/" }, [], "is /Shared, whose grants cannot be changed"],
  [onFolder, [{ ...group("data"), userName: UNKNOWN }], "accessControls[0] has userName and groupName"],
  [onFolder, [{ permissionLevel: "CAN_READ" }], "accessControls[0] needs one of userName"],
  [onFolder, [user(ADA), user("ADA@example.com")], "accessControls[1] names the same principal as entry 0"],
  [onFolder, [{ servicePrincipalName: "robot", permissionLevel: "CAN_READ" }], "must be an application id"],
  [{ objectType: "authorization", objectId: "token" }, [], 'must be "tokens" or "passwords"'],
  [onFolder, [group("admins")], "names the admins"],
  [{ jobId: 1 }, [group("data", "IS_OWNER")], "makes a group the owner"],
  [{ jobId: 1 }, [user(ADA, "IS_OWNER"), user(COLLEAGUE, "IS_OWNER")], "more than one IS_OWNER"],
])("%j with %j is refused at preview", async (object, entries, fault) => {
  const { errors, requests } = await new DirectStack(service).failing.preview(granting(object, entries));
  expect({ errors, requests }).toEqual({ errors: [expect.stringContaining(fault)], requests: [] });
});
