import _ from "lodash";
import { DirectStack, emulated } from "../../../direct/index.js";
import { contents, folder, inTurn, ROOT, tree } from "./setting.js";

const service = emulated();
const inFolder = (name: string) => `/Workspace${ROOT}/${name}`;

describe("an object whose change is deferred", () => {
  const pipeline = (args) => (declare) =>
    declare("Pipeline", "etl", { continuous: true, restartPolicy: "defer", ...args });
  const cluster = (args) => (declare) =>
    declare("Cluster", "etl", {
      ...{ sparkVersion: "15.4.x-scala2.12", nodeTypeId: "i3.xlarge", numWorkers: 1, restartPolicy: "defer" },
      ...args,
    });

  test.each([
    ["wheel", (at) => pipeline({ environment: { dependencies: [inFolder(`${at}/a`)] } })],
    ["glob", (at) => pipeline({ libraries: [{ glob: { include: inFolder(`${at}/**`) } }] })],
    ["init script", (at) => cluster({ initScripts: [{ workspace: { destination: inFolder(`${at}/a`) } }] })],
  ])("keeps its old %s, and no other file", async (_kind, using) => {
    const source = tree({ "v1/a": "1", unused: "" });
    const stack = new DirectStack(service);
    await stack.up(inTurn(folder({ source }), using("v1")));
    tree({ v1: null, unused: null, "v2/a": "2" }, source);

    const { warnings } = await stack.up(inTurn(folder({ source }), using("v2")));

    expect(contents(service)).toEqual(["v1/", "v1/a", "v2/", "v2/a"]);
    expect(warnings).toContainEqual(expect.stringMatching(/keeps 1 file \("v1\/a"\) .* "etl" uses until/));
    await stack.destroy();
    expect(service.paths()).toEqual([]);
  });

  test("keeps its files when the folder moves", async () => {
    const source = tree({ "a.sql": "", unused: "" });
    const at = (path) =>
      inTurn(folder({ source, path }), pipeline({ libraries: [{ file: { path: `${path}/a.sql` } }] }));
    const stack = new DirectStack(service);
    await stack.up(at(ROOT));
    await stack.up(at("/Shared/moved"));
    expect(contents(service)).toEqual(["a.sql"]);
  });

  test("keeps no file that was deleted from a glob which it goes on using", async () => {
    const source = tree({ "a.sql": "", "b.sql": "" });
    const libraries = [{ glob: { include: inFolder("**") } }];
    const stack = new DirectStack(service);
    await stack.up(inTurn(folder({ source }), pipeline({ libraries })));
    tree({ "b.sql": null }, source);
    await stack.up(inTurn(folder({ source }), pipeline({ libraries, photon: true })));
    expect(contents(service)).toEqual(["a.sql"]);
  });
});

test("old files are removed with the token of this deploy, as the last one's may have expired", async () => {
  const source = tree({ keep: "", old: "" });
  const signedIn = (token: string) => folder({ source, workspace: { host: service.url, auth: { token } } });
  const stack = new DirectStack(service);
  await stack.up(signedIn(service.token));
  tree({ old: null }, source);
  service.addUser("ada@example.com");
  const token = service.signInAs("ada@example.com").DATABRICKS_TOKEN;

  const { requests } = await stack.up(signedIn(token));

  expect(_.uniq(_.map(requests, "headers.authorization"))).toEqual([`Bearer ${token}`]);
  expect(contents(service)).toEqual(["keep"]);
  expect(stack.stateText()).not.toContain(token);
});

describe("the grants on its directory", () => {
  const path = "/Teams/etl";
  const accessControls = [{ groupName: "data", permissionLevel: "CAN_READ" }];
  const grants = (declare) => declare("Permissions", "grants", { directoryPath: path, accessControls });
  beforeEach(() => void service.addGroup("data"));

  test("are put back after a forced replacement", async () => {
    const program = inTurn(folder({ source: tree({ a: "" }), path }), grants);
    const stack = new DirectStack(service);
    await stack.up(program);

    const { warnings } = await stack.up(program, { replace: "code" });

    expect(warnings).toContainEqual(expect.stringContaining("the grants on its directory go with it"));
    expect(service.grantsAt(path).levels).toMatchObject({ data: "CAN_READ" });
    await stack.expectQuiet(program);
  });

  test("are left alone by a new folder in a directory that was there", async () => {
    service.addDirectory(path);
    const stack = new DirectStack(service);
    await stack.up(grants);
    const { changes } = await stack.up(inTurn(folder({ source: tree({ a: "" }), path }), grants));
    expect(changes).not.toHaveProperty("grants");
  });
});

test("a folder is imported by any spelling of its path, and no second one takes it", async () => {
  service.addFile(`${ROOT}/a`, "a");
  const source = tree({ a: "a" });
  const imported = folder({ source }, { import: `/Workspace${ROOT}/` });
  const stack = new DirectStack(service);
  expect(await stack.up(imported)).toMatchObject({ writes: [] });
  await stack.expectQuiet(imported);

  const { errors } = await stack.failing.up(inTurn(imported, folder({ source: tree({ b: "" }) }, { name: "second" })));
  expect(errors).toEqual([expect.stringContaining("exists")]);
});
