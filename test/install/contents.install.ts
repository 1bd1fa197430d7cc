import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import execa from "execa";
import _ from "lodash";
import ts from "typescript";
import { CHECKOUT } from "../engine/index.js";
import { manifest, pack } from "./package.js";

let tarball: string;
let files: string[];

beforeAll(async () => {
  tarball = await pack();
  const { stdout } = await execa("tar", ["-tzf", tarball]);
  files = stdout.split("\n").map((path) => path.replace("package/", ""));
});

test.each([
  ["publint", "--strict"],
  ["attw", "--format=ascii"],
])("%s finds no fault", async (tool, option) => {
  const { exitCode, all } = await execa(tool, [tarball, option], { preferLocal: true, reject: false, all: true });
  expect(exitCode === 0 ? "passed" : all).toBe("passed");
});

test("the package holds the built source, its entries' declarations, its README and its licence, and nothing else", () => {
  const built = readdirSync(join(CHECKOUT, "src"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".ts"))
    .map((path) => `dist/${path.replace(/\.ts$/, ".js")}`);
  const declarations = ["dist/index.d.ts", "dist/emulator/index.d.ts", "dist/providers/index.d.ts"];

  expect(files.toSorted()).toEqual([...built, ...declarations, "LICENSE", "README.md", "package.json"].sort());
});

test("the package depends on what its code loads, and on nothing else", () => {
  const loaded = files
    .filter((path) => path.endsWith(".js"))
    .flatMap((path) => ts.preProcessFile(readFileSync(join(CHECKOUT, path), "utf8"), true, true).importedFiles)
    .filter(({ fileName }) => !fileName.startsWith(".") && !isBuiltin(fileName))
    .map(({ fileName }) => /^(@[^/]+\/)?[^/]+/.exec(fileName)?.[0]);

  expect(_.uniq(loaded).sort()).toEqual(Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).sort());
});
