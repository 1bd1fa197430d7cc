import { emulated, type Result } from "../../../direct/index.js";
import { contents, foldersOn, IMPORT, notebook, tree } from "./setting.js";

const service = emulated();
const { at, deployed } = foldersOn(service);
const downloads = ({ requests }: Result) => requests.filter(({ path }) => path.endsWith("/export")).length;
const jupyter = (source: string) => JSON.stringify({ cells: [{ cell_type: "code", source }], nbformat: 4 });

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
      "#1/a%20b?.txt": "x",
      "50% & more+.ipynb": jupyter("x = 1"),
    });

    expect(contents(service)).toEqual([
      ...["#1/", "#1/a%20b?.txt", "50% & more+*", "a.zip", "donn\u00e9es/", "donn\u00e9es/отчёт 1*"],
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
