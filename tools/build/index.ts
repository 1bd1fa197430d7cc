// Checks and compiles `src` into `dist`, then writes the public declarations and the lazy entry. One TypeScript program
// does all three, since working out the schemas' types takes most of the time.
import { readFileSync, writeFileSync } from "node:fs";
import ts from "typescript";
import { entryIn } from "../reference/entry";
import { surfaceOf } from "../reference/surface";
import { declarationsOf } from "./declarations";
import { lazyEntryOf } from "./lazy-entry";

const MAIN = "src/index.ts";

function stopOn(faults: readonly ts.Diagnostic[]): void {
  if (faults.length === 0) return;
  const format = process.stdout.isTTY ? ts.formatDiagnosticsWithColorAndContext : ts.formatDiagnostics;
  console.log(format(faults, ts.createCompilerHost({})));
  process.exit(1);
}

const { config, error } = ts.readConfigFile("tsconfig.build.json", ts.sys.readFile);
const { fileNames, options, errors } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
stopOn(error ? [error] : errors);

const program = ts.createProgram(fileNames, options);
stopOn(ts.getPreEmitDiagnostics(program));
stopOn(program.emit().diagnostics);

const manifest = JSON.parse(readFileSync("package.json", "utf8")) as { exports: Record<string, { types?: string }> };
for (const file of Object.values(manifest.exports).flatMap(({ types }) => types ?? [])) {
  const source = file.replace(/^\.\/dist\/(.*)\.d\.ts$/, "src/$1.ts");
  const entry = entryIn(program, source);
  writeFileSync(file, declarationsOf(program, entry, source === MAIN ? surfaceOf(entry) : []));
}
writeFileSync("dist/index.js", lazyEntryOf(entryIn(program, MAIN), "src"));
