import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import _ from "lodash";
import { MAX_FILES, selectFiles } from "../../../../src/providers/files/folder/selection.js";
import { parseManifest } from "../../../../src/resources/files/folder/manifest.js";
import { targetOf } from "../../../../src/resources/files/folder/path-of.js";
import { DirectStack, emulated } from "../../../direct/index.js";
import { folder, notebook, tree } from "./setting.js";

const service = emulated();
const empty = (...names: string[]) => Object.fromEntries(names.map((name) => [name, ""]));
const selected = async (source: string, patterns = {}) =>
  _.map(await selectFiles({ source, ...patterns }), "name").filter((name) => !name.endsWith(".gitignore"));

function linked(source: string, name: string, to: string): string {
  symlinkSync(to, join(source, name));
  return source;
}

describe(".gitignore", () => {
  test("of the folder, of its directories and of its parents leaves out what git does", async () => {
    const repository = tree({
      ".gitignore": "\ufeff*.log\r\nbuild/\r\n/top.py\r\n/apps/src/anchored.py\r\n",
      "apps/.gitignore": "*.tmp\n",
      "apps/src/.gitignore": "!keep.log\ncache/\n!cache/kept.py\n",
      "apps/src/[x]/.gitignore": "!build/\n/local.py\n",
      ...empty(
        ...["top.py", "anchored.py", "a.log", "A.LOG", "keep.log", "a.tmp", "build/a.py", "cache/kept.py"]
          .concat(["[x]/build/a.py", "[x]/build/a.log", "[x]/local.py", "[x]/deep/local.py", "[x]/deep/build/b.py"])
          .map((name) => `apps/src/${name}`),
      ),
    });
    execFileSync("git", ["init", "--quiet", repository]);
    const source = join(repository, "apps/src");
    const listing = ["-c", "core.ignoreCase=false", "ls-files", "--others", "--exclude-per-directory=.gitignore"];
    const byGit = execFileSync("git", listing, { cwd: source }).toString().trim().split("\n");

    const expected = ["A.LOG", "[x]/build/a.py", "[x]/deep/build/b.py", "[x]/deep/local.py", "keep.log", "top.py"];
    expect(await selected(source)).toEqual(expected);
    expect(byGit.filter((name) => !name.endsWith(".gitignore"))).toEqual(expected);
  });

  test("above the root of the repository does not count, and .git is never uploaded", async () => {
    const outer = tree({ ".gitignore": "*.py", ...empty("repository/.git/HEAD", "repository/a.py", "loose/a.py") });
    expect(await selected(join(outer, "repository"))).toEqual(["a.py"]);
    expect(await selected(join(outer, "loose"))).toEqual(["a.py"]);
  });

  test("does not leave out a folder that is named as the source", async () => {
    const repository = tree({
      ".git": "gitdir: elsewhere",
      ".gitignore": "out/\n*.log",
      ...empty("out/py/a.whl", "out/py/a.log"),
    });
    expect(await selected(join(repository, "out/py"))).toEqual(["a.whl"]);
  });
});

test.each([
  [{ include: ["dist/*.whl"] }, ["a.py", "dist/a.whl", "tests/t.py"]],
  [{ include: ["./dist/"] }, ["a.py", "dist/a.tar.gz", "dist/a.whl", "tests/t.py"]],
  [{ include: ["*.whl"] }, [".venv/lib/pip.whl", "a.py", "dist/a.whl", "tests/t.py"]],
  [{ include: ["dist/"], exclude: ["*.gz", "./tests"] }, ["a.py", "dist/a.whl"]],
  [{ exclude: ["*.py", "!/a.py"] }, ["a.py"]],
])("include wins over .gitignore, and exclude over both: %j", async (patterns, expected) => {
  const files = empty("a.py", "dist/a.whl", "dist/a.tar.gz", ".venv/lib/pip.whl", "tests/t.py");
  const source = tree({ ".gitignore": "dist/\n.venv/", "dist/.gitignore": "*", ...files });
  linked(source, ".venv/python", process.execPath);
  expect(await selected(source, patterns)).toEqual(expected);
});

test("links within the folder are followed", async () => {
  const source = linked(linked(tree(empty("lib/a.py")), "b.py", "lib/a.py"), "shared", "lib");
  expect(await selected(source)).toEqual(["b.py", "lib/a.py", "shared/a.py"]);
});

test.each<[string, () => object]>([
  ["source cannot be read", () => ({ source: join(tree({}), "missing") })],
  ["source is not a folder", () => ({ source: __filename })],
  ["source has no file to upload", () => ({ source: tree({ ".gitignore": "*", "a.whl": "" }) })],
  ['"out" in source is a link that leaves the folder', () => ({ source: linked(tree(empty("a")), "out", __dirname) })],
  ['"b" in source is a link that leads nowhere', () => ({ source: linked(tree(empty("a")), "b", "gone") })],
  [
    '"d/up" in source is a link to a directory that holds it',
    () => ({ source: linked(tree(empty("d/a")), "d/up", "..") }),
  ],
  ['"a\\nb" in source has a line break', () => ({ source: tree(empty("a\nb")) })],
  [
    '"a.py" and "a.sql" in source would both become "a"',
    () => ({ source: tree({ "a.py": notebook(""), "a.sql": "-- Databricks notebook source" }) }),
  ],
  [
    '"etl/" and "ETL.py" in source would both become',
    () => ({ source: tree({ "ETL.py": notebook(""), "etl/a": "" }) }),
  ],
  ['"a.ipynb" in source is not a Jupyter notebook', () => ({ source: tree({ "a.ipynb": "{" }) })],
  ['"a.py" in source is not UTF-8', () => ({ source: tree({ "a.py": Buffer.from(notebook("é"), "latin1") }) })],
  ["has a backslash between its steps", () => ({ source: ".", include: ["dist\\*.whl"] })],
  ['cannot have ".." as a step', () => ({ source: ".", include: ["../dist"] })],
  ["is the root of the workspace", () => ({ source: ".", path: "/Workspace" })],
])("preview refuses: %s", async (message, args) => {
  const { errors, requests } = await new DirectStack(service).failing.preview(folder(args()));
  expect({ errors, requests }).toEqual({ errors: [expect.stringContaining(message)], requests: [] });
});

test("a tree past the limit is refused, with the directory in which it was passed", async () => {
  const source = tree(empty(..._.times(100, (index) => `data/${index}`)));
  for (const index of _.range(MAX_FILES / 100)) linked(source, `data-${index}`, "data");
  await expect(selectFiles({ source })).rejects.toThrow(/more than 10,000 files .* passed in "data.*\/"\. List/);
});

describe("pathOf", () => {
  const files = parseManifest(
    ["1 notebook etl/load.py", "2 file etl/lib.py", "3 file dist/etl-2.0-py3-none-any.whl", "4 file \u00e9 a.py"].join(
      "\n",
    ),
  );

  test.each([
    ["etl/load.py", "etl/load"],
    ["./etl/lib.py", "etl/lib.py"],
    ["etl\\lib.py", "etl/lib.py"],
    ["etl/", "etl"],
    ["e\u0301 a.py", "\u00e9 a.py"],
  ])("%s is at %s", (given, target) => expect(targetOf("It", files, given)).toBe(target));

  test.each([
    ["etl/load", 'It has "etl/load.py".'],
    ["dist/etl-1.0-py3-none-any.whl", 'It has "dist/etl-2.0-py3-none-any.whl".'],
    ["../other.py", "name it in include"],
  ])("fails for %s", (given, advice) => expect(() => targetOf("It", files, given)).toThrow(advice));
});
