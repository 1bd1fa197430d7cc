// Deploys the quickstart to the emulator with the real Pulumi CLI, and shows what the service received.
import { dirname, join } from "node:path";
import { styleText } from "node:util";
import { type Emulator, startEmulator } from "../src/emulator/index.js";
import { ThrowawayStack } from "./pulumi/throwaway-stack.js";

const CHECKOUT = dirname(__dirname);
const FOUND_DRIFT = 2;
const AT_ONCE = ["--yes", "--skip-preview"];

async function tell(service: Emulator, stack: ThrowawayStack): Promise<void> {
  const step = async (title: string, act: () => Promise<void> | void): Promise<void> => {
    console.log(styleText("bold", `\n${title}\n`));
    service.clearLog();
    await act();
    const clusters = service.clusters().map(({ name, state, restarts, libraries }) => {
      return `${name} is ${state}, with ${restarts} restarts and the libraries ${libraries.join(", ")}`;
    });
    const tables = service.tables.list().map(({ name }) => `the table ${name}`);
    const writes = service.writes().map((write) => `\n  ${write}`);
    console.log(styleText("cyan", `Writes that the service received:${writes.join("") || " none"}`));
    console.log(styleText("cyan", `In the workspace: ${[...clusters, ...tables].join("; ")}`));
  };
  const pulumi = (...args: string[]): Promise<void> => {
    console.log(`$ pulumi ${args.join(" ")}`);
    return stack.run(args);
  };

  await stack.create();
  await step("1. Create a cluster under a policy, with a library, and a catalog", () =>
    pulumi("up", "--config", "catalog=sales", ...AT_ONCE),
  );
  await step("2. Someone installs numpy by hand, and makes a table", () => {
    service.cluster("etl").install("numpy");
    service.tables.add({ catalog_name: "sales", schema_name: "default", name: "orders" });
  });
  await step("3. Deploy again, with refresh", () => pulumi("up", "--refresh", ...AT_ONCE));
  await step("4. Lower the autoscale minimum", () => pulumi("up", "--config", "minWorkers=1", ...AT_ONCE));
  await step("5. Rename the catalog, which keeps its table", () =>
    pulumi("up", "--config", "catalog=revenue", ...AT_ONCE),
  );
  await step("6. Preview a new Spark setting", () => pulumi("preview", "--config", "shufflePartitions=128"));

  console.log(styleText("bold", "\n7. Someone lets the cluster idle for ten hours. See what others have done\n"));
  service.cluster("etl").edit({ autotermination_minutes: 600 });
  console.log("$ npx pulumi-plumbline drift");
  await stack.runScript(join(CHECKOUT, "dist", "cli", "bin.js"), ["drift"]).catch((error: unknown) => {
    if ((error as { exitCode?: number }).exitCode !== FOUND_DRIFT) throw error;
  });
}

async function main(): Promise<void> {
  // Slow enough to see the status on the cluster's row.
  const service = await startEmulator({ durations: { clusterStart: 2000 }, metastore: true });
  try {
    const stack = new ThrowawayStack(CHECKOUT, service.env);
    await tell(service, stack).finally(() => stack.remove());
  } finally {
    await service.close();
  }
}

main().catch((error: unknown) => {
  console.error((error as Error).message);
  process.exitCode = 1;
});
