import { Command, InvalidArgumentError, Option } from "commander";
import { type Emulator, startEmulator } from "./emulator";
import { type Cloud, CLOUDS } from "./kernel/workspace";
import { SWITCHES } from "./services";

interface Flags {
  port?: number;
  cloud: Cloud;
  latency?: number;
  switch?: string[];
  nodeType?: string[];
  listSwitches?: boolean;
}

function wholeNumberUpTo(max: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) > max) throw new InvalidArgumentError(`Give a whole number, 0 to ${max}.`);
    return Number(text);
  };
}

function explain(error: unknown, { port }: Flags): string {
  const { code, message } = error as NodeJS.ErrnoException;
  return code === "EADDRINUSE" ? `Port ${String(port)} is in use. Give another, or leave --port out.` : message;
}

/** One paste covers every service, so that none is left pointing at the real one. */
function shellLines({ env, accountEnv, azureEnv, cloud, token, metastoreId }: Emulator): string[] {
  const variables = { ...env, ...accountEnv, ...azureEnv, DATABRICKS_CLOUD: cloud };
  return [
    ...Object.entries(variables).map(([name, value]) => `export ${name}=${value}`),
    `# The id of the metastore: ${String(metastoreId)}`,
    "# To sign in as a person, to the default workspace alone:",
    `# export DATABRICKS_TOKEN=${token}`,
  ];
}

async function run(flags: Flags, command: Command): Promise<void> {
  if (flags.listSwitches) {
    for (const [name, description] of Object.entries(SWITCHES)) console.log(`${name}\n    ${description}`);
    return;
  }
  const emulator = await startEmulator({
    port: flags.port,
    cloud: flags.cloud,
    latencyMs: flags.latency,
    metastore: true,
    switches: Object.fromEntries((flags.switch ?? []).map((name) => [name, true])),
  }).catch((error: unknown) => command.error(`error: ${explain(error, flags)}`));
  for (const id of flags.nodeType ?? []) emulator.addNodeType(id);
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void emulator.close());

  console.log(shellLines(emulator).join("\n"));
  console.error(`Listening on ${emulator.url}. Ctrl-C stops it, and its state is then gone.`);
}

export function emulatorCommand(name: string): Command {
  return new Command(name)
    .description("Run stand-ins for the services on 127.0.0.1, and print the variables that point a program at them.")
    .option("-p, --port <number>", "port to listen on (default: any free one)", wholeNumberUpTo(65_535))
    .addOption(new Option("-c, --cloud <cloud>", "cloud of the default workspace").choices(CLOUDS).default("aws"))
    .option("--latency <ms>", "time that each request takes", wholeNumberUpTo(600_000))
    .option("--node-type <ids...>", "node types to offer beside the samples")
    .option("-s, --switch <names...>", "unverified behaviours to switch on")
    .option("--list-switches", "describe the switches and exit")
    .action(run);
}
