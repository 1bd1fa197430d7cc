import "./expect.js";
import { InvalidArgumentError, Option, program } from "commander";
import { Runtime } from "../../src/api/runtime.js";
import { PARTS, run } from "./run.js";
import { sweep } from "./sweep.js";
import { Traffic } from "./traffic.js";
import { newPrefix, SETTLE_SECONDS, type Settings, Workspace } from "./workspace.js";

interface Options extends Settings {
  readonly only?: string[];
  readonly clean?: string;
}

const upTo = (most: number) => (text: string) => {
  if (Number(text) > 0 && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`Give a number above 0 and at most ${most}.`);
};

function storageUrl(text: string): string {
  if (/^(s3|abfss|gs):\/\/[^/\s]\S*$/.test(text)) return text;
  throw new InvalidArgumentError("Give a URL that begins with s3://, abfss:// or gs://.");
}

/** A run reads identities often enough to meet the limit that the client keeps to. */
const runtimeFor = ({ scimReads }: Settings) =>
  new Runtime({ config: (key) => (key === "plumbline:scimReadPerMinute" ? scimReads?.toString() : undefined) });

/** Fails at a signal or a crash. The listeners stay, so that neither can cut the cleaning short. */
function interruption(): Promise<never> {
  return new Promise((_resolve, reject) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => reject(new Error("Interrupted.")));
    process.on("uncaughtException", reject);
  });
}

/** With a client of its own, since that of the run may be stuck behind calls that were halted. */
async function cleanUp({ prefix, settings }: Workspace): Promise<void> {
  console.log(`\nRemoving what is named ${prefix}…`);
  const workspace = new Workspace(runtimeFor(settings), prefix, settings);
  // What the first sweep cannot remove, the second reports.
  await sweep(workspace).catch(() => undefined);
  // A list may still lack an object that was made just before the end.
  await workspace.sleep(2 * (settings.settle ?? SETTLE_SECONDS));
  await sweep(workspace);
  console.log("Nothing of that name is left.");
}

async function main({ only = PARTS, clean, ...settings }: Options): Promise<void> {
  // The default profile may well be production, so it has to be asked for by name.
  if (!process.env.DATABRICKS_HOST && !process.env.DATABRICKS_CONFIG_PROFILE) {
    throw new Error(
      "No credentials are set, so nothing was tested. Set DATABRICKS_HOST and DATABRICKS_TOKEN, or " +
        "DATABRICKS_CONFIG_PROFILE, for an admin of a workspace in which a test may start clusters.",
    );
  }
  const workspace = new Workspace(runtimeFor(settings), clean ?? newPrefix(), settings);
  const { prefix } = workspace;
  console.log(`Signed in to ${workspace.http.origin} as ${await workspace.me()}.`);
  if (clean) return cleanUp(workspace);

  console.log(`If this run is killed, remove its objects with: npm run test:live -- --clean ${prefix}`);
  const traffic = new Traffic();
  const ending = await Promise.race([interruption(), run(workspace, traffic, only)]).catch((error: Error) => error);
  if (ending instanceof Error) console.error(`\n${ending.message}`);
  await traffic.halt();
  await traffic.exempt(() => cleanUp(workspace));
  if (ending instanceof Error) throw new Error("The run did not finish.");
  if (ending > 0) throw new Error(`Failures: ${ending}.`);
}

program
  .name("npm run test:live --")
  .description("Run the contract test against a real workspace, and report which of the emulator's switches it takes.")
  .addOption(new Option("--only <parts...>", "resource types, or the report").choices(PARTS))
  .addOption(new Option("--clean <prefix>", "only remove what an earlier run left").conflicts("only"))
  .option("--storage-root <url>", "where catalogs are stored, if the metastore has no root", storageUrl)
  .option("--warehouse <id>", "a SQL warehouse for queries to name; it is not started")
  .option("--settle <seconds>", "how long a write is given to spread", upTo(600), SETTLE_SECONDS)
  .option(
    "--scim-reads <count>",
    "reads of identities a minute, if the workspace's limit is not the usual",
    upTo(1_000_000),
  )
  .action((options) => main(options).catch((error: Error) => program.error(error.message)))
  .parse();
