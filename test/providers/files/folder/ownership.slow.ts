import { DirectStack, emulated } from "../../../direct/index.js";
import { contents, DELETE, folder, foldersOn, IMPORT, inTurn, notebook, ROOT, tree } from "./setting.js";

const service = emulated();
const { at, deployed, refuse } = foldersOn(service);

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

  test("is not deleted where it took the place of the folder's, and is of another type", async () => {
    const { stack, program } = await deployed({ report: "ours" });
    at("report").delete();
    service.addNotebook(`${ROOT}/report`, "a week of work");
    const { errors, writes } = await stack.failing.up(program, { refresh: true });
    expect({ errors, writes }).toEqual({ errors: [expect.stringContaining('type is at "report"')], writes: [] });
  });
});

describe("beside other resources", () => {
  const file = (args) => (declare) => declare("WorkspaceFile", "file", { path: `${ROOT}/a`, content: "a", ...args });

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
