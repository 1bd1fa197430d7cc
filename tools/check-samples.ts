// Compiles every TypeScript sample of the README, the manual and the examples' READMEs against the built package.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import ts from "typescript";
import { COMPILER_OPTIONS, openEntry } from "./reference/entry";

/** Names that a sample may use without saying where they come from. */
const CONTEXT = "tools/sample-context.d.ts";

const exported = [...openEntry("dist/index.d.ts").exports.keys()];
const pages = execFileSync("git", ["ls-files", "*.md"], { encoding: "utf8" }).trim().split("\n");

/** A sample keeps its line numbers. One with no import of its own gets the package's names and Pulumi's. */
function moduleOf(before: string, code: string): string {
  const imports = /^ *import /m.test(code)
    ? "export {};"
    : `import * as pulumi from "@pulumi/pulumi"; import { ${exported.join(", ")} } from "pulumi-plumbline";`;
  return `${before.replace(/[^\n]/g, "")}\n${code}\n${imports}`;
}

const samples = new Map(
  pages.flatMap((page) => {
    const text = readFileSync(page, "utf8");
    return [...text.matchAll(/^ *```ts\n([^]*?)^ *```/gm)].map(
      (match, index) =>
        [resolve(`${page}.${index}.mts`), moduleOf(text.slice(0, match.index), match[1] ?? "")] as const,
    );
  }),
);

const options = { ...COMPILER_OPTIONS, types: ["node", "jest"] };
const disk = ts.createCompilerHost(options);
const program = ts.createProgram([CONTEXT, ...samples.keys()], options, {
  ...disk,
  getSourceFile(file, version) {
    const sample = samples.get(file);
    return sample === undefined ? disk.getSourceFile(file, version) : ts.createSourceFile(file, sample, version);
  },
});

const faults = ts.getPreEmitDiagnostics(program);
console.log(ts.formatDiagnostics(faults, disk).replace(/\.\d+\.mts/g, "") || `${samples.size} samples compile.`);
process.exitCode = faults.length > 0 ? 1 : 0;
