// Writes the reference and the report of the public API. With --check, fails if either is stale.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, sep } from "node:path";
import { parseArgs } from "node:util";
import { reportOf } from "./api-report";
import { openEntry } from "./entry";
import { flattened } from "./fields";
import { linkFaults, readTarget } from "./links";
import { pagesOf } from "./pages";
import { plainFunctionsOf, registryFaults, surfaceOf } from "./surface";

const FOLDER = "docs/reference";
const REPORT = "test/compatibility/api.txt";

const { values } = parseArgs({ options: { check: { type: "boolean" } } });
const main = openEntry("src/index.ts");
const items = surfaceOf(main);
const functions = plainFunctionsOf(main);
const pages = new Map([...pagesOf(items, functions)].map(([name, text]) => [`${FOLDER}/${name}`, `${text}\n`]));

const faults = [
  ...[...items, ...functions].flatMap(({ name, example }) =>
    example === undefined ? [`${name} has no @example.`] : [],
  ),
  ...items.flatMap(({ name, args, outputs }) =>
    [...flattened(args), ...outputs].flatMap(({ path, comment }) =>
      comment ? [] : [`${name}: ${path.join(".")} has no comment.`],
    ),
  ),
  ...registryFaults(main),
  // A page of the reference that is on disk but not among the new ones is about to go.
  ...linkFaults(pages, (file) => (file.startsWith(`${FOLDER}/`) ? undefined : readTarget(file))),
];

const files = new Map(pages).set(
  REPORT,
  reportOf(items, { ".": main, "./emulator": openEntry("src/emulator/index.ts") }),
);
const written = existsSync(FOLDER) ? readdirSync(FOLDER, { recursive: true, encoding: "utf8" }) : [];
const oldPages = written.filter((name) => name.endsWith(".md")).map((name) => `${FOLDER}/${name.replaceAll(sep, "/")}`);
const stale = [...new Set([...oldPages, ...files.keys()])].filter(
  (file) => !existsSync(file) || readFileSync(file, "utf8") !== files.get(file),
);

for (const file of stale) {
  const text = files.get(file);
  if (values.check) faults.push(`${file} is stale. Run npm run reference.`);
  else if (text === undefined) rmSync(file);
  else {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
}

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
