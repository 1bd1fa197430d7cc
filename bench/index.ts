// Measures deploys on the real engine and the emulator. `npm run bench -- 1 100` takes only those sizes.
import { cpus } from "node:os";
import _ from "lodash";
import { measureImport, MODULE_SYSTEMS } from "./imports.js";
import { type Lifetime, measureLifetime, STEPS } from "./lifetime.js";
import { callsAmong, noticing } from "./situations.js";

const SIZES = [1, 100, 1000];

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

async function main(given: readonly string[]): Promise<void> {
  if (given.some((size) => !/^[1-9]\d*$/.test(size))) throw new Error("Give numbers of clusters, such as: 1 100");
  console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}`);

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
  for (const count of _.isEmpty(given) ? SIZES : given.map(Number)) printLifetime(count, await measureLifetime(count));

  head("Measure", "Result");
  row("Calls for an unchanged deploy of 1 cluster among 1,000 others", await callsAmong(1000));
  const { latestSeconds, pollsPerSecond } = await noticing();
  row("From a cluster running to its row saying so, the worst of 100", `${latestSeconds.toFixed(2)} s`);
  row("Polls a second meanwhile, for all 100", pollsPerSecond.toFixed(2));

  head("Program", "`@pulumi/pulumi`, ms", "This package, ms", "Ratio", "First `new Cluster`, ms", "Second, ms");
  for (const system of MODULE_SYSTEMS) {
    const { sdk, ours, first, second } = measureImport(system);
    row(system, sdk.toFixed(0), ours.toFixed(1), (ours / sdk).toFixed(3), first.toFixed(0), second.toFixed(0));
  }
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error((error as Error).message);
  process.exitCode = 1;
});
