import "./expect.js";
import { Option, program } from "commander";
import { Runtime } from "../../src/api/runtime.js";
import { PARTS, run } from "./run.js";
import { sweep } from "./sweep.js";
import { Traffic } from "./traffic.js";
import { newPrefix, Workspace } from "./workspace.js";

/** For how long a list may still lack an object that was made just before the end. */
const LAST_LOOK_SECONDS = 2;

/** Fails at a signal or a crash. The listeners stay, so that neither can cut the cleaning short. */
function interruption(): Promise<never> {
  return new Promise((_resolve, reject) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => reject(new Error("Interrupted.")));
    process.on("uncaughtException", reject);
  });
}

/** With a client of its own, since that of the run may be stuck behind calls that were halted. */
async function cleanUp(prefix: string): Promise<void> {
  console.log(`\nRemoving what is named ${prefix}…`);
  const workspace = new Workspace(new Runtime(), prefix);
  // What the first sweep cannot remove, the second reports.
  await sweep(workspace).catch(() => undefined);
  await workspace.sleep(LAST_LOOK_SECONDS);
  await sweep(workspace);
  console.log("Nothing of that name is left.");
}

async function main({ only = PARTS, clean }: { only?: string[]; clean?: string }): Promise<void> {
  // The default profile may well be production, so it has to be asked for by name.
  if (!process.env.DATABRICKS_HOST && !process.env.DATABRICKS_CONFIG_PROFILE) {
    throw new Error(
      "No credentials are set, so nothing was tested. Set DATABRICKS_HOST and DATABRICKS_TOKEN, or " +
        "DATABRICKS_CONFIG_PROFILE, for an admin of a workspace in which a test may start clusters.",
    );
  }
  const workspace = new Workspace(new Runtime(), clean ?? newPrefix());
  const { prefix } = workspace;
  console.log(`Signed in to ${workspace.http.origin} as ${await workspace.me()}.`);
  if (clean) return cleanUp(prefix);

  console.log(`If this run is killed, remove its objects with: npm run test:live -- --clean ${prefix}`);
  const traffic = new Traffic();
  const ending = await Promise.race([interruption(), run(workspace, traffic, only)]).catch((error: Error) => error);
  if (ending instanceof Error) console.error(`\n${ending.message}`);
  await traffic.halt();
  await traffic.exempt(() => cleanUp(prefix));
  if (ending instanceof Error) throw new Error("The run did not finish.");
  if (ending > 0) throw new Error(`Failures: ${ending}.`);
}

program
  .name("npm run test:live --")
  .description("Run the contract test against a real workspace, and report which of the emulator's switches it takes.")
  .addOption(new Option("--only <parts...>", "resource types, or the report").choices(PARTS))
  .addOption(new Option("--clean <prefix>", "only remove what an earlier run left").conflicts("only"))
  .action((options) => main(options).catch((error: Error) => program.error(error.message)))
  .parse();
