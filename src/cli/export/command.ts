import { Command, InvalidArgumentError, Option } from "commander";
import { runtimeFor, withSurroundings } from "../surroundings";
import { type Selection, SURVEY_NAMES, type SurveyName } from "./selection";

const RETRY_SECONDS = 30;

const EXAMPLES = `
Examples:
  plumbline export > index.ts
  plumbline export --profile prod --only clusters,policies --match '^etl-' > etl.ts
  plumbline export --spot > groups.ts`;

export function exportCommand(): Command {
  const command = new Command("export")
    .summary("print a program that adopts what a workspace or a Spot account has")
    .description(
      "Print a TypeScript program that adopts a workspace's pools, policies, clusters and jobs, or a Spot account's " +
        "Elastigroups. It only reads. The program goes to standard output, and notes to standard error.",
    )
    .option("--only <kinds>", `only these, with commas between: ${SURVEY_NAMES.join(", ")}`, parseOnly)
    .option("--match <regex>", "only objects whose name matches this regular expression", parsePattern)
    .addOption(new Option("--spot", "export Elastigroups instead").conflicts("only"));
  return withSurroundings(command).addHelpText("after", EXAMPLES).action(run);
}

async function run(flags: Selection & { readonly stack?: string }): Promise<void> {
  // It loads the Pulumi SDK, which the other commands must not need.
  const { exportProgram } = await import("./export.js");
  const runtime = await runtimeFor(flags, RETRY_SECONDS);
  process.stdout.write(await exportProgram(runtime, flags, console.error));
}

function parseOnly(text: string, earlier: readonly SurveyName[] = []): SurveyName[] {
  const names = text.split(",").map((word) => SURVEY_NAMES.find((name) => name === word.trim()));
  if (names.every((name) => name !== undefined)) return [...earlier, ...names];
  throw new InvalidArgumentError(`Give any of ${SURVEY_NAMES.join(", ")}. For Elastigroups, use --spot.`);
}

function parsePattern(text: string): RegExp {
  try {
    return new RegExp(text);
  } catch (error) {
    throw new InvalidArgumentError(`${(error as Error).message}. Write .* for any text.`);
  }
}
