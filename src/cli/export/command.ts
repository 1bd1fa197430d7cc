import { Command, InvalidArgumentError, Option } from "commander";
import { Progress } from "../progress";
import { nonEmpty, runtimeFor, withSurroundings } from "../surroundings";
import { ACCOUNT_KINDS, type Exclusion, type Kind, type Selection, WORKSPACE_KINDS } from "./selection";

const RETRY_SECONDS = 30;

const KINDS = `${WORKSPACE_KINDS.join(", ")}. With --account: ${ACCOUNT_KINDS.join(", ")}`;

const EXAMPLES = `
Examples:
  npx pulumi-plumbline export > index.ts
  npx pulumi-plumbline export --all --protect --out infra
  npx pulumi-plumbline export --all --exclude '^tmp_' --exclude User: --out infra
  npx pulumi-plumbline export --profile prod --only clusters,policies --match '^etl-' > etl.ts
  npx pulumi-plumbline export --account --out account
  npx pulumi-plumbline export --spot > groups.ts`;

interface Flags extends Selection {
  readonly stack?: string;
  readonly out?: string;
}

export function exportCommand(): Command {
  const command = new Command("export")
    .summary("write a program that adopts what a workspace or an account has")
    .description(
      "Write a TypeScript program that adopts a workspace's pools, policies, clusters and jobs, or with --all " +
        "everything that can be listed. It only reads. The program goes to standard output unless --out is given, " +
        "and notes go to standard error.",
    )
    .addOption(new Option("--all", "every kind of object in the workspace").conflicts("only"))
    .option("--only <kinds>", `only these, with commas between: ${KINDS}`, parseOnly)
    .option("--match <regex>", "only objects whose name matches this regular expression", parsePattern)
    .option(
      "--exclude <pattern>",
      "leave out what matches this regular expression, and all inside it. Type:regex limits it to one type. May be repeated",
      parseExclusion,
    )
    .option("--out <dir>", "write a whole Pulumi project into this folder. No file is overwritten", nonEmpty)
    .option("--protect", "give each resource the protect option, so that no deploy deletes it")
    .option("--account", "export the Databricks account instead")
    .addOption(new Option("--spot", "export Elastigroups instead").conflicts(["only", "account"]));
  return withSurroundings(command).addHelpText("after", EXAMPLES).action(run);
}

async function run(flags: Flags): Promise<void> {
  // It loads the Pulumi SDK, which the other commands must not need.
  const { exportProgram, exportProject } = await import("./export.js");
  const runtime = await runtimeFor(flags, RETRY_SECONDS);
  const progress = new Progress();
  const onProgress = (text: string): void => progress.show(text);
  const tell = (note: string): void => {
    progress.clear();
    console.error(note);
  };
  try {
    if (flags.out === undefined) process.stdout.write(await exportProgram(runtime, flags, tell, onProgress));
    else await exportProject(runtime, flags, flags.out, tell, onProgress);
  } finally {
    progress.clear();
  }
}

function parseOnly(text: string, earlier: readonly Kind[] = []): Kind[] {
  const known = [...WORKSPACE_KINDS, ...ACCOUNT_KINDS];
  const kinds = text.split(",").map((word) => known.find((kind) => kind === word.trim()));
  if (kinds.every((kind) => kind !== undefined)) return [...earlier, ...kinds];
  throw new InvalidArgumentError(`Give any of ${KINDS}. For Elastigroups, use --spot.`);
}

function parseExclusion(text: string, earlier: readonly Exclusion[] = []): Exclusion[] {
  if (text === "") throw new InvalidArgumentError("An empty pattern would leave out everything. Give a name.");
  const [, type, name = text] = /^([A-Z][A-Za-z]+):(.*)$/s.exec(text) ?? [];
  return [...earlier, { type, name: parsePattern(name) }];
}

function parsePattern(text: string): RegExp {
  try {
    return new RegExp(text);
  } catch (error) {
    throw new InvalidArgumentError(`${(error as Error).message}. Write .* for any text.`);
  }
}
