// Measures deploys on the real engine and the emulator. `npm run bench -- 1 100 calls` takes only those numbers of
// clusters and those tables.
import { cpus } from "node:os";
import _ from "lodash";
import { type Content, measureContent } from "./content.js";
import { measureEstate } from "./estate.js";
import { FOLDER_STEPS, measureFolder } from "./folder.js";
import { measureImport, MODULE_SYSTEMS } from "./imports.js";
import { type Lifetime, measureLifetime, STEPS } from "./lifetime.js";
import { type Comparison, measureRatios } from "./ratio.js";
import { callsAmong, callsAmongJobClusters, callsForSchemas, noticing } from "./situations.js";
import { volumeFileTable } from "./volume-file.js";

const SIZES = [1, 100, 1000];
const RATIO_SIZES = [100, 1000];
const CONTENTS: readonly Content[] = [
  { mebibytes: 1, isSecret: true },
  { mebibytes: 10, isSecret: true },
  { mebibytes: 9, isSecret: false },
];

function row(...cells: (string | number)[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

function head(...titles: string[]): void {
  console.log();
  row(...titles);
  row(...titles.map(() => "-"));
}

function printLifetime(count: number, lifetime: Lifetime): void {
  for (const step of STEPS) {
    const { ours, floor } = lifetime[step];
    const { requests, seconds, providerMegabytes, stateBytes } = ours;
    const kilobytesAbove = (stateBytes - floor.stateBytes) / count / 1000;
    row(
      count,
      step,
      requests.length,
      seconds.toFixed(1),
      floor.seconds.toFixed(1),
      (seconds / floor.seconds).toFixed(2),
      providerMegabytes.toFixed(0),
      (stateBytes / 1000).toFixed(0),
      step === "destroy" ? "" : kilobytesAbove.toFixed(2),
    );
  }
}

async function printLifetimes(sizes: readonly number[]): Promise<void> {
  head(
    "Clusters",
    "Deploy",
    "Calls",
    "Time, s",
    "Floor, s",
    "Ratio",
    "Memory, MB",
    "State, kB",
    "Above floor, kB each",
  );
  for (const count of sizes) printLifetime(count, await measureLifetime(count));
}

async function printRatios(): Promise<void> {
  const spread = (ratios: Comparison["ratios"]): string =>
    `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
  const reads: (string | number)[][] = [];
  head("Clusters", "Program", "Calls", "Unchanged, s", "Floor, s", "Ratio", "Of each pair", "Memory, MB");
  for (const count of RATIO_SIZES) {
    const { deploys, commands } = await measureRatios(count, { withDrift: count === RATIO_SIZES.at(-1) });
    for (const [program, { ours, floor, ratios }] of Object.entries(deploys)) {
      const times = [ours.seconds.toFixed(1), floor.seconds.toFixed(1), (ours.seconds / floor.seconds).toFixed(2)];
      row(count, program, ours.requests.length, ...times, spread(ratios), ours.providerMegabytes.toFixed(0));
    }
    for (const [command, { requests, seconds }] of Object.entries(commands))
      reads.push([count, `\`${command}\``, requests.length, seconds.toFixed(1)]);
  }
  head("Clusters", "Command", "Calls", "Time, s");
  for (const cells of reads) row(...cells);
}

async function printCalls(): Promise<void> {
  head("Measure", "Result");
  row("Calls for an unchanged deploy of 1 cluster among 1,000 others", await callsAmong(1000));
  row("Calls to create 1 cluster among 10,000 job clusters", (await callsAmongJobClusters(1, 10_000)).create);
  row("Calls for an unchanged deploy of 5 clusters among them", (await callsAmongJobClusters(5, 10_000)).unchanged);
  row("Calls for an unchanged deploy of 1,000 schemas in one catalog", await callsForSchemas(1000));
  const { latestSeconds, pollsPerSecond } = await noticing();
  row("From a cluster running to its row saying so, the worst of 100", `${latestSeconds.toFixed(2)} s`);
  row("Polls a second meanwhile, for all 100", pollsPerSecond.toFixed(2));
}

async function printContent(): Promise<void> {
  head("A workspace file from", "Create, s", "Unchanged, s", "Memory, MB");
  for (const content of CONTENTS) {
    const { create, unchanged } = await measureContent(content);
    row(
      `${content.mebibytes} MiB of ${content.isSecret ? "secret `content`" : "`source`"}`,
      create.seconds.toFixed(1),
      unchanged.seconds.toFixed(1),
      Math.max(create.providerMegabytes, unchanged.providerMegabytes).toFixed(0),
    );
  }
}

async function printEstate(): Promise<void> {
  const { unchanged, exported } = await measureEstate();
  head("The estate", "Calls", "Time, s", "Memory, MB");
  row(
    "Unchanged, with refresh",
    unchanged.requests.length,
    unchanged.seconds.toFixed(0),
    unchanged.providerMegabytes.toFixed(0),
  );
  row("`export --all`", exported.requests.length, exported.seconds.toFixed(0), "");
  head("Calls of the unchanged deploy", "Count");
  const routes = unchanged.requests.map(({ method, path }) => `${method} ${path.replace(/\/[^/]*\d[^/]*$/, "/…")}`);
  for (const [route, count] of _.sortBy(Object.entries(_.countBy(routes)), 1).reverse()) row(`\`${route}\``, count);
}

async function printFolder(): Promise<void> {
  head("A folder of 3,000 files in 100 directories", "Calls", "Writes", "Downloads", "Time, s", "Memory, MB");
  const measured = await measureFolder({ files: 3000, directories: 100 });
  for (const step of FOLDER_STEPS) {
    const { calls, writes, downloads, seconds, providerMegabytes } = measured[step];
    row(step, calls, writes, downloads, seconds.toFixed(1), providerMegabytes.toFixed(0));
  }
}

async function printVolumeFile(): Promise<void> {
  const { titles, rows } = await volumeFileTable();
  head(...titles);
  for (const cells of rows) row(...cells);
}

function printImports(): void {
  head("Program", "`@pulumi/pulumi`, ms", "This package, ms", "Ratio", "First `new Cluster`, ms", "Second, ms");
  for (const system of MODULE_SYSTEMS) {
    const { sdk, ours, first, second } = measureImport(system);
    row(system, sdk.toFixed(0), ours.toFixed(1), (ours / sdk).toFixed(3), first.toFixed(0), second.toFixed(0));
  }
}

const TABLES: Readonly<Record<string, () => unknown>> = {
  ratio: printRatios,
  calls: printCalls,
  content: printContent,
  estate: printEstate,
  folder: printFolder,
  imports: printImports,
  "volume-file": printVolumeFile,
};

async function main(given: readonly string[]): Promise<void> {
  const chosen = given.length > 0 ? given : [...SIZES.map(String), ...Object.keys(TABLES)];
  const [tables, sizes] = _.partition(chosen, (word) => Object.hasOwn(TABLES, word));
  if (sizes.some((size) => !/^[1-9]\d*$/.test(size)))
    throw new Error(`Give numbers of clusters, such as 1 100, or any of: ${Object.keys(TABLES).join(" ")}`);
  console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}`);
  if (sizes.length > 0) await printLifetimes(sizes.map(Number));
  for (const table of tables) await TABLES[table]?.();
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error((error as Error).message);
  process.exitCode = 1;
});
