// Rewrites the built entry so that each of its modules is loaded when one of its names is first used. Building their
// schemas is most of what an import costs, and few programs use them all. The declarations stay as they are.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import ts from "typescript";

const ENTRY = resolve("dist/index.js");

const load = createRequire(ENTRY);
const { importedFiles } = ts.preProcessFile(readFileSync(ENTRY, "utf8"), true, true);
const exported = importedFiles.flatMap(({ fileName }) =>
  Object.keys(load(fileName) as object).map((name) => ({ name, fileName })),
);

const lines = [
  `"use strict";`,
  `Object.defineProperty(exports, "__esModule", { value: true });`,
  `// Node.js finds the names that an ES module can import by these assignments.`,
  ...exported.map(({ name }) => `exports.${name} = undefined;`),
  `const lazily = (name, get) => Object.defineProperty(exports, name, { enumerable: true, get });`,
  ...exported.map(({ name, fileName }) => `lazily("${name}", () => require("${fileName}").${name});`),
];
writeFileSync(ENTRY, `${lines.join("\n")}\n`);
