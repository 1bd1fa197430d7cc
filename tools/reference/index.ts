// Writes the reference and the report of the public API. With --check, fails if either is stale.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { reportOf } from "./api-report";
import { openEntry } from "./entry";
import { flattened } from "./fields";
import { pagesOf } from "./pages";
import { registryFaults, surfaceOf } from "./surface";

const FOLDER = "docs/reference";
const REPORT = "test/compatibility/api.txt";

const { values } = parseArgs({ options: { check: { type: "boolean" } } });
const main = openEntry("src/index.ts");
const items = surfaceOf(main);

const faults = items.flatMap(({ name, example, args, outputs }) => [
  ...(example === undefined ? [`${name} has no @example.`] : []),
  ...[...flattened(args), ...outputs].flatMap(({ path, comment }) =>
    comment ? [] : [`${name}: ${path.join(".")} has no comment.`],
  ),
]);
faults.push(...registryFaults(main));

const files = new Map([...pagesOf(items)].map(([name, text]) => [`${FOLDER}/${name}`, `${text}\n`]));
files.set(REPORT, reportOf(items, { ".": main, "./emulator": openEntry("src/emulator/index.ts") }));
mkdirSync(FOLDER, { recursive: true });
const stale = [...new Set([...files.keys(), ...readdirSync(FOLDER).map((name) => `${FOLDER}/${name}`)])].filter(
  (file) => !existsSync(file) || readFileSync(file, "utf8") !== files.get(file),
);

for (const file of stale) {
  const text = files.get(file);
  if (values.check) faults.push(`${file} is stale. Run npm run reference.`);
  else if (text === undefined) rmSync(file);
  else writeFileSync(file, text);
}

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
