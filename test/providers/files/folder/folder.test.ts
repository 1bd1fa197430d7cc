import _ from "lodash";
import { DirectStack, emulated, type Result } from "../../../direct/index.js";
import { contents, DELETE, folder, IMPORT, notebook, ROOT, tree } from "./setting.js";

const service = emulated();
const at = (name: string) => service.objectAt(`${ROOT}/${name}`);
const downloads = ({ requests }: Result) => requests.filter(({ path }) => path.endsWith("/export")).length;
const jupyter = (source: string) => JSON.stringify({ cells: [{ cell_type: "code", source }], nbformat: 4 });
const refuse = (call: string, skip = 0) =>
  service.inject({ path: `/api/2.0/workspace/${call}`, skip, fault: { status: 400, message: "No." } });

async function deployed(files, args = {}) {
  const source = tree(files);
  const [stack, program] = [new DirectStack(service), folder({ source, ...args })];
  const first = await stack.up(program);
  return { stack, program, source, first };
}

describe.each([false, true])("with the switches on: %s", (isOn) => {
  beforeEach(() => {
    const names = ["pathsIgnoreCase", "pathsAnsweredWithPrefix", "notebookSourceTidied", "notebooksShowNoTime"];
    for (const name of names) service.switches[name] = isOn;
  });

  test("files as people save them arrive, and only their hashes are in state", async () => {
    const script = Buffer.from("\ufeffprint('confidential')\r\n");
    const { stack, program } = await deployed({
      "pkg/__init__.py": "",
      "pkg/script.py": script,
      "pkg/late.py": `import os\n${notebook("")}`,
      "donne\u0301es/отчёт 1.SQL": "\ufeff-- Databricks notebook source\r\nSELECT 'confidential'  \r\n",
      "a.zip": Buffer.from([0x50, 0x4b, 0xff]),
      "50% & more+.ipynb": jupyter("x = 1"),
    });

    expect(contents(service)).toEqual([
      ...["50% & more+*", "a.zip", "donn\u00e9es/", "donn\u00e9es/отчёт 1*"],
      ...["pkg/", "pkg/__init__.py", "pkg/late.py", "pkg/script.py"],
    ]);
    expect(at("pkg/script.py").content).toEqual(script);
    expect(at("donn\u00e9es/отчёт 1").details.language).toBe("SQL");
    expect(stack.stateText()).not.toContain("confidential");
    expect(downloads(await stack.expectQuiet(program))).toBe(isOn ? 2 : 0);
    await stack.destroy();
    expect(service.paths()).toEqual([]);
  });

  test("what someone edited or deleted is put back, and a run or a save of the same content is no drift", async () => {
    const files = {
      a: "a",
      "d/b": "b",
      c: "c",
      "n.py": notebook("n"),
      "r.py": notebook("r "),
      "j.ipynb": jupyter("j"),
    };
    const { stack, program } = await deployed(files);
    at("r").run();
    at("j").run();
    at("c").edit("c");
    await stack.expectQuiet(program);

    at("a").edit("A");
    at("n").edit("N");
    at("d").delete();
    const { warnings, writes } = await stack.up(program, { refresh: true });
    expect(warnings).toContainEqual(expect.stringContaining('3 files ("a", "d/b" and "n.py") edited or missing'));
    expect(writes.filter((write) => write === IMPORT)).toHaveLength(3);
    expect(["a", "d/b", "n"].map((name) => at(name).content.toString().trim().at(-1))).toEqual(["a", "b", "n"]);
    await stack.expectQuiet(program);
  });

  test.each<[string, Record<string, string>, Record<string, string | null>, string[]]>([
    ["a script becomes a notebook", { "a.py": "a" }, { "a.py": notebook("a") }, ["a*"]],
    ["a notebook becomes Jupyter", { "a.py": notebook("a") }, { "a.py": null, "a.ipynb": jupyter("a") }, ["a*"]],
    ["a file gives its path to a notebook", { a: "a" }, { a: null, "a.py": notebook("a") }, ["a*"]],
    ["a notebook becomes a package", { "a.py": notebook("a") }, { "a.py": null, "a/b.py": "" }, ["a/", "a/b.py"]],
    ["a package becomes a notebook", { "a/b/c.py": "" }, { a: null, "a.py": notebook("a") }, ["a*"]],
    ["a name changes case", { "Load.py": "a" }, { "Load.py": null, "load.py": "a" }, ["load.py"]],
    ["a directory changes case", { "D/a": "a" }, { D: null, "d/a": "a" }, isOn ? ["D/", "D/a"] : ["d/", "d/a"]],
  ])("%s", async (_title, before, change, expected) => {
    const { stack, program, source } = await deployed(before);
    tree(change, source);
    await stack.up(program);
    expect(contents(service)).toEqual(expected);
    await stack.expectQuiet(program);
    await stack.destroy();
    expect(service.paths()).toEqual([]);
  });
});

test("calls: one a file at first, one a directory for a refresh, and one write for a changed file", async () => {
  const files = Object.fromEntries(_.times(90, (index) => [`d${index % 3}/f${index}.py`, `x = ${index}`]));
  const { stack, program, source, first } = await deployed(files);
  const calls = ({ requests }: Result) => _.countBy(requests, ({ path }) => path.split("/").at(-1));
  expect(calls(first)).toEqual({ import: 90, mkdirs: 4, list: 4, "get-status": 3 });
  expect(calls(await stack.expectQuiet(program))).toEqual({ list: 4, "get-status": 1 });

  tree({ "d1/f1.py": "x = -1" }, source);
  expect(calls(await stack.up(program))).toEqual({ import: 1, list: 5, "get-status": 1 });
});

test("preview counts what is added, changed and removed, and names the first few", async () => {
  const { stack, program, source } = await deployed({ a: "", b: "", c: "" });
  tree({ a: "1", b: null, ...Object.fromEntries(_.times(7, (index) => [`n${index}`, ""])) }, source);
  const { warnings, changes, requests } = await stack.preview(program);
  expect({ changes, requests }).toEqual({ changes: { code: "update", "code cleanup": "replace" }, requests: [] });
  expect(warnings[0]).toBe(
    'WorkspaceFolder "code" adds 7 files ("n0", "n1", "n2", "n3", "n4" and 2 more), changes 1 file ("a") and removes 1 file ("b").',
  );
});

describe("removal", () => {
  test("takes only what was uploaded, with the directories that this leaves empty", async () => {
    const { stack, program, source } = await deployed({ keep: "", "a/b/c": "", "shared/ours": "", redone: "" });
    service.addFile(`${ROOT}/shared/theirs`);
    service.addDirectory(`${ROOT}/empty`);
    at("redone").delete();
    service.addFile(`${ROOT}/redone`, "theirs");
    tree({ a: null, shared: null, redone: null }, source);

    await stack.up(program);
    expect(contents(service)).toEqual(["empty/", "keep", "redone", "shared/", "shared/theirs"]);
    await stack.expectQuiet(program);
    await stack.destroy();
    expect(contents(service)).toEqual(["empty/", "redone", "shared/", "shared/theirs"]);
  });

  test.each(["goes on", "goes back", "is destroyed"])(
    "waits for a deploy that succeeds, if the program then %s",
    async (then) => {
      const { stack, program, source } = await deployed({ keep: "", v1: "1" });
      tree({ v1: null, v2: "2" }, source);
      await stack.failing.up((declare) => program(declare).then(() => Promise.reject(new Error("A job failed."))));
      expect(contents(service)).toEqual(["keep", "v1", "v2"]);

      if (then === "goes back") tree({ v1: "1", v2: null }, source);
      await (then === "is destroyed" ? stack.destroy() : stack.up(program, { refresh: true }));
      expect(contents(service)).toEqual({ "goes on": ["keep", "v2"], "goes back": ["keep", "v1"] }[then] ?? []);
    },
  );

  test("is made up for after --target left the companion out, or a delete failed", async () => {
    const { stack, program, source } = await deployed({ keep: "", "d/old": "" });
    tree({ d: null }, source);
    expect(await stack.up(program, { target: "code" })).toMatchObject({ writes: [] });
    refuse("delete", 1);
    await stack.failing.up(program);
    expect(await stack.up(program)).toMatchObject({ writes: [DELETE] });
    expect(contents(service)).toEqual(["keep"]);
  });

  test("leaves all of a folder that is retained", async () => {
    const stack = new DirectStack(service);
    await stack.up(folder({ source: tree({ a: "" }) }, { retainOnDelete: true }));
    expect(await stack.destroy()).toMatchObject({ requests: [] });
  });

  test("follows exclude, and a dropped include", async () => {
    const { stack, source } = await deployed(
      { ".gitignore": "dist", "dist/a.whl": "", a: "" },
      { include: ["dist/*"] },
    );
    expect(contents(service)).toEqual([".gitignore", "a", "dist/", "dist/a.whl"]);
    await stack.up(folder({ source, exclude: [".gitignore"] }));
    expect(contents(service)).toEqual(["a"]);
  });
});

describe("a failure half-way", () => {
  test("names the file, and the next deploy sends only the rest", async () => {
    const [stack, program] = [new DirectStack(service), folder({ source: tree({ a: "a", b: "b", c: "c" }) })];
    refuse("import", 2);
    expect((await stack.failing.up(program)).errors).toEqual([
      expect.stringMatching(/"[abc]" was not uploaded\..*No\./),
    ]);
    expect(await stack.up(program)).toMatchObject({ writes: [IMPORT] });
    await stack.expectQuiet(program);
  });

  test.each([false, true])(
    "leaves no file that the program then gives up (deployed before: %s)",
    async (wasDeployed) => {
      const source = tree({ keep: "" });
      const [stack, program] = [new DirectStack(service), folder({ source })];
      if (wasDeployed) await stack.up(program);
      tree({ a: "a", b: "b", c: "c" }, source);
      refuse("import", 2);
      await stack.failing.up(program);

      tree({ a: null, b: null, c: null }, source);
      await stack.up(program);
      expect(contents(service)).toEqual(["keep"]);
      await stack.expectQuiet(program);
    },
  );

  test("an upload that is accepted and not carried out fails the deploy", async () => {
    const { stack, program, source } = await deployed({ a: "old" });
    tree({ a: "newer" }, source);
    service.inject({ path: /import/, fault: { after: () => at("a").edit("old") } });
    expect((await stack.failing.up(program)).errors).toEqual([expect.stringContaining('accepted 1 file ("a"), but')]);
    await stack.up(program);
    expect(at("a").content.toString()).toBe("newer");
  });

  test("a file that changes during the deploy is not uploaded under its old hash", async () => {
    const source = tree({ a: "1" });
    service.inject({ path: /mkdirs/, fault: { after: () => tree({ a: "2" }, source) } });
    const { errors } = await new DirectStack(service).failing.up(folder({ source }));
    expect(errors).toEqual([expect.stringContaining('"a" in source changed while the deploy was running')]);
  });
});

describe("someone else's file at one of the paths", () => {
  test.each([false, true])(
    "needs ifExists, and is not deleted for a refusal (deployed before: %s)",
    async (wasDeployed) => {
      const source = tree({ keep: "" });
      const stack = new DirectStack(service);
      if (wasDeployed) await stack.up(folder({ source }));
      service.addFile(`${ROOT}/other`, "theirs");
      service.addNotebook(`${ROOT}/same`, "x = 1");
      tree({ other: "ours", "same.py": notebook("x = 1") }, source);

      const { errors, warnings, writes } = await stack.failing.up(folder({ source }));
      expect({ errors, writes }).toEqual({ errors: [expect.stringContaining('ifExists: "adopt"')], writes: [] });
      expect([...errors, ...warnings].join()).toContain('2 files ("other" and "same")');
      await stack.destroy();
      expect(contents(service)).toEqual(["other", "same*"]);

      expect(await stack.up(folder({ source, ifExists: "adopt" }))).toMatchObject({ writes: [IMPORT, IMPORT] });
      expect(at("other").content.toString()).toBe("ours");
    },
  );

  test("that appears during the upload is not overwritten", async () => {
    const { stack, program, source } = await deployed({ keep: "" });
    tree({ a: "ours" }, source);
    service.inject({ path: /import/, fault: { before: () => service.addFile(`${ROOT}/a`, "theirs") } });
    await stack.failing.up(program);
    await stack.destroy();
    expect(at("a").content.toString()).toBe("theirs");
  });

  test("is never deleted to make way for another type", async () => {
    const { stack, source } = await deployed({ "a/ours": "" });
    service.addFile(`${ROOT}/a/theirs`);
    tree({ a: null, "a.py": notebook("") }, source);
    const { errors, writes } = await stack.failing.up(folder({ source, ifExists: "adopt" }));
    expect({ errors, writes }).toEqual({ errors: [expect.stringContaining('another type is at "a"')], writes: [] });
  });
});

describe("beside other resources", () => {
  const file = (args) => (declare) => declare("WorkspaceFile", "file", { path: `${ROOT}/a`, content: "a", ...args });
  const inTurn =
    (...programs) =>
    async (declare) => {
      for (const program of programs) await program(declare);
    };

  test.each([false, true])("a path that two declare is refused (folder first: %s)", async (isFolderFirst) => {
    const both = [file({ ifExists: "adopt" }), folder({ source: tree({ a: "other" }), ifExists: "adopt" })];
    const { errors } = await new DirectStack(service).failing.up(inTurn(...(isFolderFirst ? both.reverse() : both)));
    expect(errors).toEqual([expect.stringContaining("another resource of this stack")]);
  });

  test("a file moves into the folder and out again with no write", async () => {
    const { stack, program, source } = await deployed({ keep: "" });
    await stack.up(inTurn(program, file({})));
    tree({ a: "a" }, source);
    await stack.failing.up(program);
    expect(await stack.up(folder({ source, ifExists: "adopt" }))).toMatchObject({ writes: [] });

    tree({ a: null }, source);
    expect(await stack.up(inTurn(program, file({ ifExists: "adopt" })))).toMatchObject({ writes: [] });
    expect(await stack.up(file({}))).toMatchObject({ writes: [DELETE] });
    expect(contents(service)).toEqual(["a"]);
  });

  test("a renamed twin takes over the files, and the old resource removes only the rest", async () => {
    const { stack, source } = await deployed({ a: "a", "d/n.py": notebook("n"), old: "" });
    tree({ old: null }, source);
    const twin = folder({ source, ifExists: "adopt" }, { name: "twin" });
    expect(await stack.up(twin)).toMatchObject({ writes: [DELETE] });
    expect(contents(service)).toEqual(["a", "d/", "d/n*"]);
    await stack.expectQuiet(twin);
  });

  test("a folder may lie in another, but not share its path", async () => {
    const { stack, program } = await deployed({ "dist/README": "" });
    const wheels = (path) => folder({ source: tree({ "a.whl": "" }), path }, { name: "wheels" });
    expect((await stack.failing.up(inTurn(program, wheels(ROOT)))).errors).toEqual([expect.stringContaining("exists")]);
    await stack.up(inTurn(program, wheels(`${ROOT}/dist`)));
    await stack.up(wheels(`${ROOT}/dist`));
    expect(contents(service)).toEqual(["dist/", "dist/a.whl"]);
  });

  test("a declared directory stays when it is left empty", async () => {
    const directory = (declare) => declare("Directory", "root", { path: ROOT });
    const stack = new DirectStack(service);
    await stack.up(inTurn(directory, folder({ source: tree({ "d/a": "" }) })));
    await stack.up(directory);
    expect(service.paths()).toEqual([ROOT]);
  });
});

test("with ignoreChanges on source, the files are left to their users", async () => {
  const source = tree({ a: "seed", b: "" });
  const [stack, program] = [new DirectStack(service), folder({ source }, { ignoreChanges: ["source"] })];
  await stack.up(program);
  at("a").edit("edited");
  tree({ a: "new seed", b: null }, source);
  await stack.expectQuiet(program);
});
