import { Library } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { cluster, pypi } from "./setting.js";

const service = emulated({ clock: "real" });

test("a library that fails gives the service's reason, and a corrected deploy leaves no trace of it", async () => {
  const program = (name: string) => () => {
    cluster("inline", { libraries: [pypi(name)] });
    new Library("apart", { cluster: cluster("host"), ...pypi(name) });
  };
  service.failLibrary("polras", "No matching distribution found for polras");
  const stack = await newStack(service);

  const { errors } = await stack.failing.up(program("polras"), { args: ["--continue-on-error"] });
  for (const subject of ['Cluster "inline"', 'Library "apart"'])
    expect(errors.join()).toContain(`${subject}: Could not install pypi:polras: No matching distribution found`);
  expect((await stack.refresh()).writes).toEqual([]);

  await stack.up(program("polars"));
  expect(service.clusters()).toMatchObject(
    Array(2).fill({
      restarts: 0,
      libraries: ["polars"],
      libraryStatuses: expect.not.arrayContaining([expect.objectContaining({ status: "FAILED" })]),
    }),
  );
  await stack.expectQuiet(program("polars"));
});

test("a cluster whose init script failed at first start comes up once the script is fixed", async () => {
  const destination = "/Volumes/main/setup/init.sh";
  const program = () => void cluster("etl", { initScripts: [{ volumes: { destination } }] });
  const fix = service.failInitScript(destination);
  const stack = await newStack(service);
  expect((await stack.failing.up(program)).errors.join()).toMatch(/INIT_SCRIPT_FAILURE.*init\.sh/);

  fix();

  expect((await stack.up(program)).writes).toEqual(["POST /api/2.1/clusters/start"]);
  expect(service.clusters()).toMatchObject([{ state: "RUNNING" }]);
});

test("a create whose answer is lost makes one cluster, and --replace puts another in its place", async () => {
  const program = () => void cluster("etl");
  service.inject({ path: "/api/2.1/clusters/create", fault: "lostAnswer" });
  const stack = await newStack(service);

  expect((await stack.up(program)).writes).toEqual(["POST /api/2.1/clusters/create"]);
  const first = stack.resource("etl").id;
  expect(service.clusters()).toMatchObject([{ id: first }]);

  const { writes } = await stack.up(program, { replace: "etl" });
  expect(writes).toEqual(["POST /api/2.1/clusters/create", "POST /api/2.1/clusters/permanent-delete"]);
  expect(stack.resource("etl").id).not.toBe(first);
  expect(service.clusters()).toMatchObject([{ id: stack.resource("etl").id }]);
});

test("a library stays through a rename, a rename that fails half-way, and a move into the cluster", async () => {
  const program =
    (name?: string, { breaks = false } = {}) =>
    () => {
      const etl = cluster("etl", { libraries: name ? undefined : [pypi("polars")] });
      const dependsOn = name ? [new Library(name, { cluster: etl, ...pypi("polars") })] : [];
      if (breaks) cluster("broken", { nodeTypeId: "no-such-type" }, { dependsOn });
    };
  const stack = await newStack(service);
  await stack.up(program("first"));

  expect(await stack.up(program("second"))).toMatchObject({
    changes: { first: "delete", second: "create" },
    writes: [],
  });
  expect((await stack.failing.up(program("third", { breaks: true }))).writes).toEqual([
    "POST /api/2.1/clusters/create",
  ]);
  expect(await stack.up(program("third"))).toMatchObject({ changes: { second: "delete" }, writes: [] });
  expect(await stack.up(program())).toMatchObject({ changes: { etl: "update", third: "delete" }, writes: [] });
  expect(service.cluster("etl").libraryStatuses).toMatchObject([{ status: "INSTALLED" }]);
});

test("a service's error gives its status, code and message, and bad credentials give what was tried", async () => {
  const program = () => void cluster("etl", { nodeTypeId: "no-such-type" });
  const stack = await newStack(service);

  const refused = await stack.failing.up(program);
  expect(refused.errors[0]).toMatch(
    /Cluster "etl": POST .*clusters\/create.* 400 INVALID_PARAMETER_VALUE.*no-such-type/,
  );

  const unsigned = await stack.failing.up(program, {
    env: { DATABRICKS_TOKEN: undefined, DATABRICKS_CLIENT_ID: "etl" },
  });
  expect(unsigned.errors[0]).toMatch(/DATABRICKS_TOKEN[^]*DATABRICKS_CLIENT_SECRET/);
  expect(unsigned.requests).toEqual([]);

  const wrong = await stack.failing.up(program, { env: { DATABRICKS_TOKEN: "dapi-mistyped-token" } });
  expect(wrong.errors[0]).toMatch(/answered 403: Invalid access token[^]*DATABRICKS_TOKEN/);
  for (const { output } of [refused, unsigned, wrong]) expect(output).not.toMatch(/^\s+at |dapi/m);
});
