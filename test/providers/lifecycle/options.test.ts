import { DirectStack, emulated } from "../../direct/index.js";
import { EDIT, ETL, etl, RESIZE } from "../compute/setting.js";

const service = emulated();
let stack: DirectStack;
beforeEach(() => void (stack = new DirectStack(service)));

describe("restartPolicy", () => {
  const changed = { numWorkers: 4, sparkConf: { a: "1" } };

  test('"defer" resizes now, and edits once the cluster has stopped', async () => {
    const program = etl({ ...changed, restartPolicy: "defer" });
    await stack.up(etl());
    const { writes, warnings } = await stack.up(program);
    expect(writes).toEqual([RESIZE]);
    expect(warnings).toContainEqual(expect.stringContaining("sparkConf.a is left to a deploy that finds it stopped"));
    expect((await stack.up(program, { refresh: true })).writes).toEqual([]);

    service.cluster("etl").stop();
    expect((await stack.up(program)).writes).toEqual([EDIT]);
    expect(service.cluster("etl")).toMatchObject({
      restarts: 0,
      state: "TERMINATED",
      details: { spark_conf: { a: "1" } },
    });
    await stack.expectQuiet(program);
  });

  test('"refuse" fails before any write, and only while the cluster runs', async () => {
    const program = etl({ ...changed, isPinned: true, restartPolicy: "refuse" });
    await stack.up(etl());
    expect(await stack.failing.up(program)).toMatchObject({
      errors: [expect.stringContaining('As restartPolicy is "refuse", nothing was written')],
      writes: [],
    });
    service.cluster("etl").stop();
    expect((await stack.up(program)).writes).toEqual([EDIT, "POST /api/2.1/clusters/pin"]);
  });

  test("a deferred change that is taken back leaves nothing to do", async () => {
    await stack.up(etl());
    await stack.up(etl({ sparkConf: { a: "1" }, restartPolicy: "defer" }));
    expect((await stack.up(etl())).writes).toEqual([]);
    await stack.expectQuiet(etl());
  });
});

describe("ifExists", () => {
  test("by default a namesake stops the create, and the ways out are named", async () => {
    const { id } = service.addCluster(ETL);
    const { errors, writes } = await stack.failing.up(etl());
    expect(writes).toEqual([]);
    for (const way of [id, '"adopt"', "import", "aliases", "retainOnDelete", '"createAnother"'])
      expect(errors[0]).toContain(way);
  });

  test('"adopt" takes a matching object with no write', async () => {
    const { id } = service.addCluster(ETL);
    expect((await stack.up(etl({ ifExists: "adopt" }))).writes).toEqual([]);
    expect(stack.resource("etl").id).toBe(id);
  });

  test("an adoption leaves what would take a restart to the next deploy, which announces it", async () => {
    const program = etl({ ifExists: "adopt", numWorkers: 3, sparkConf: { a: "1" } });
    service.addCluster(ETL);
    expect((await stack.up(program)).writes).toEqual([RESIZE]);
    expect((await stack.preview(program)).warnings).toContainEqual(expect.stringMatching(/restarts if.*sparkConf.a/));
    expect((await stack.up(program)).writes).toEqual([EDIT]);
  });

  test("a failed adoption stores nothing, so a destroy leaves the object", async () => {
    service.addCluster(ETL);
    service.inject({ path: /resize/, fault: { status: 400 } });
    await stack.failing.up(etl({ ifExists: "adopt", numWorkers: 3 }));
    expect((await stack.destroy()).writes).toEqual([]);
  });

  test('"adopt" does not choose among several, and "createAnother" makes one more', async () => {
    const ids = [service.addCluster(ETL).id, service.addCluster(ETL).id];
    const { errors } = await stack.failing.up(etl({ ifExists: "adopt" }));
    for (const id of ids) expect(errors[0]).toContain(id);
    await stack.up(etl({ ifExists: "createAnother" }));
    expect(ids).not.toContain(stack.resource("etl").id);
  });

  test("a rename with no alias adopts its own cluster, which then is not deleted", async () => {
    await stack.up(etl());
    const { inputs } = stack.resource("etl");
    const { writes, changes } = await stack.up((declare) =>
      declare("Cluster", "nightly", { ...inputs, clusterName: "etl", ifExists: "adopt" }),
    );
    expect({ writes, changes }).toEqual({ writes: [], changes: { etl: "delete", nightly: "create" } });
  });

  test("a replacement is refused while import is set", async () => {
    const options = { import: service.addCluster(ETL).id, replaceOnChanges: ["numWorkers"] };
    await stack.up(etl({}, options));
    const { errors } = await stack.failing.preview(etl({ numWorkers: 3 }, options));
    expect(errors[0]).toContain("remove the import option first");
  });
});

describe("extra", () => {
  test("a field moves between extra and its typed name with no write", async () => {
    const inExtra = etl({ extra: { spark_env_vars: { my_key: "1" }, enable_local_disk_encryption: true } });
    await stack.up(inExtra);
    expect(service.cluster("etl").details).toMatchObject({ spark_env_vars: { my_key: "1" } });
    await stack.expectQuiet(inExtra);
    const typed = etl({ sparkEnvVars: { my_key: "1" }, enableLocalDiskEncryption: true });
    expect(await stack.up(typed)).toMatchObject({ writes: [], warnings: [] });
  });

  test("an unknown field is sent as written, and its change is announced as a restart", async () => {
    const { requests } = await stack.up(etl({ extra: { novel_field: { innerKey: 0 } } }));
    expect(requests.find(({ write }) => write)?.body).toMatchObject({ novel_field: { innerKey: 0 } });
    const { warnings } = await stack.preview(etl({ extra: { novel_field: { innerKey: 1 } } }));
    expect(warnings).toEqual([expect.stringMatching(/restarts if it is running: novel_field/)]);
  });
});

describe("the default workspace", () => {
  test("is recorded, and a deploy stops when the environment names another", async () => {
    await stack.up(etl());
    const env = { DATABRICKS_HOST: "http://127.0.0.1:1" };
    for (const moved of [await stack.failing.up(etl(), { env }), await stack.failing.destroy({ env })]) {
      expect(moved).toMatchObject({ errors: [expect.stringContaining(`is in ${service.url}, but`)], requests: [] });
    }
  });

  test("may be named in the program later, with no write and no replacement", async () => {
    await stack.up(etl());
    const { changes, writes } = await stack.up(etl({ workspace: { host: `${service.url}/` } }));
    expect({ changes, writes }).toEqual({ changes: { etl: "update" }, writes: [] });
  });

  test("an explicit token is never stored in the clear", async () => {
    await stack.up(etl({ workspace: { host: service.url, auth: { token: service.token } } }));
    expect(stack.stateText()).not.toContain(service.token);
  });
});

test("state from a newer version is refused, with the fix", async () => {
  await stack.up(etl());
  Object.assign(stack.state[0]?.outputs.__plumbline as object, { version: 99 });
  expect((await stack.failing.refresh()).errors[0]).toContain("Upgrade the package");
});

test("input past a limit is refused before any call", async () => {
  const nested = Array.from({ length: 70 }).reduce((inner) => ({ inner }), {});
  expect(await stack.failing.up(etl({ extra: nested }))).toMatchObject({
    errors: [expect.stringContaining("nest more than 64 levels")],
    requests: [],
  });
});
