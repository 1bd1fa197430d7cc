import { DirectStack, emulated } from "../../direct/index.js";

const service = emulated();
const nothing = async () => undefined;
const directory =
  (args, name = "etl") =>
  (declare) =>
    declare("Directory", name, { path: "/etl", ...args });

async function deployed(program) {
  const stack = new DirectStack(service);
  await stack.up(program);
  return stack;
}

test("a directory that holds someone's notebook stays, with a warning", async () => {
  const stack = await deployed(directory({}));
  service.addNotebook("/etl/theirs");

  const { warnings } = await stack.destroy();

  expect(warnings).toEqual([expect.stringMatching(/^Directory "etl" stays .* deleteRecursive is not set/)]);
  expect(service.paths()).toEqual(["/etl", "/etl/theirs"]);
  expect(stack.state).toEqual([]);
});

test.each([
  { from: true, to: false, left: ["/etl", "/etl/theirs"] },
  { from: true, to: undefined, left: ["/etl", "/etl/theirs"] },
  { from: false, to: true, left: [] },
])("deleteRecursive going from $from to $to holds when the resource is later removed", async ({ from, to, left }) => {
  const stack = await deployed(directory({ deleteRecursive: from }));
  service.addNotebook("/etl/theirs");

  expect(await stack.up(directory({ deleteRecursive: to }))).toMatchObject({
    changes: { etl: "update" },
    requests: [],
  });
  await stack.up(nothing);

  expect(service.paths()).toEqual(left);
});

test("a directory goes once a notebook that is being deleted beside it has gone", async () => {
  const stack = await deployed(directory({}));
  const notebook = service.addNotebook("/etl/leaving");
  service.inject({ path: /delete$/, fault: { after: () => notebook.delete() } });

  expect(await stack.destroy()).toMatchObject({ warnings: [] });
  expect(service.paths()).toEqual([]);
});

test("deleteRecursive spares a directory that holds something still declared", async () => {
  const file = (declare) => declare("WorkspaceFile", "kept", { path: "/etl/lib/kept.py", content: "" });
  const stack = await deployed((declare) => directory({ deleteRecursive: true })(declare).then(() => file(declare)));

  expect(await stack.up(file)).toMatchObject({ changes: { etl: "delete" }, writes: [] });
});

test("declaring a directory that exists, or renaming its resource, writes nothing", async () => {
  const { id } = service.addDirectory("/etl");
  const stack = new DirectStack(service);

  expect(await stack.up(directory({ deleteRecursive: true }))).toMatchObject({ writes: [] });
  expect(await stack.up(directory({}, "renamed"))).toMatchObject({ writes: [] });
  expect(stack.resource("renamed")).toMatchObject({ id: "/etl", outputs: { objectId: id } });
});

test.each(["/etl/", "//etl", "/Workspace/etl"])("%s is the same path as /etl", async (path) => {
  const stack = await deployed(directory({}));
  await stack.expectQuiet(directory({ path }));
});

test("a change of case alone loses nothing in a workspace that ignores case", async () => {
  service.switches.pathsIgnoreCase = true;
  const stack = await deployed(directory({ deleteRecursive: true }));
  service.addNotebook("/etl/theirs");

  expect(await stack.up(directory({ path: "/ETL" }))).toMatchObject({ writes: [] });
  await stack.expectQuiet(directory({ path: "/ETL" }));
});

test.each(["/", "/Shared", "/Users/colleague@example.com"])("%s is never deleted", async (path) => {
  const stack = await deployed(directory({ path, deleteRecursive: true }));
  expect(await stack.destroy()).toMatchObject({ requests: [], infos: [expect.stringContaining("stays")] });
});

test("a directory that was deleted by hand comes back after a refresh", async () => {
  const stack = await deployed(directory({}));
  service.objectAt("/etl").delete();

  await stack.up(directory({}), { refresh: true });
  expect(service.paths()).toEqual(["/etl"]);
});

test("a notebook at the path is neither taken for the directory nor deleted in its place", async () => {
  const stack = await deployed(directory({}));
  service.objectAt("/etl").delete();
  service.addNotebook("/etl");

  expect(await stack.destroy()).toMatchObject({ writes: [] });
  expect((await stack.failing.up(directory({}))).errors).toEqual([
    expect.stringContaining("a notebook is at its path"),
  ]);
});

test.each([
  ["etl", 'path must start with "/"'],
  ["/a/../b", 'path cannot have "." or ".."'],
  ["/a\nb", "path holds a line break"],
])("the path %j is refused at preview", async (path, fault) => {
  const { errors } = await new DirectStack(service).failing.preview(directory({ path }));
  expect(errors).toEqual([expect.stringContaining(fault)]);
});
