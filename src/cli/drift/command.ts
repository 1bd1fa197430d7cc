import { Command, Option } from "commander";
import { Runtime } from "../../api/runtime";
import { Progress } from "../progress";
import { type StackChoice, stackConfigEntries, stackResources } from "../pulumi-cli";
import { nonEmpty } from "../surroundings";
import { asJson } from "./json";
import { asMarkdown } from "./markdown";
import { exitCodeOf } from "./report";
import { asTable } from "./table";

const HELP = `
It exits with 0 if all is as declared, 2 for drift or a missing object, and 1 for an error.

Examples:
  plumbline drift
  plumbline drift --stack prod --cwd infra --strict
  plumbline drift --markdown >> "$GITHUB_STEP_SUMMARY"`;

interface Flags extends StackChoice {
  readonly json?: boolean;
  readonly markdown?: boolean;
  readonly strict?: boolean;
}

export function driftCommand(): Command {
  return new Command("drift")
    .summary("show what others changed in, or added to, a stack's objects")
    .description(
      "Compare a stack's state with the live objects, and print what has drifted, what others added, what is gone and " +
        "what a deploy has left to do. It writes nothing, to the services or to the state.",
    )
    .option("--stack <name>", "the Pulumi stack (default: the selected one)", nonEmpty)
    .option("--cwd <folder>", "the folder of the Pulumi project (default: this one)", nonEmpty)
    .option("--strict", "exit with 2 also for what others added")
    .option("--json", "print JSON")
    .addOption(new Option("--markdown", "print Markdown, for a pull request or a job's summary").conflicts("json"))
    .addHelpText("after", HELP)
    .action(run);
}

async function run(flags: Flags): Promise<void> {
  const [resources, config, { examine }] = await Promise.all([
    stackResources(process.env, flags),
    stackConfigEntries(process.env, flags),
    // It loads the Pulumi SDK, which the other commands must not need.
    import("./examine.js"),
  ]);
  // Providers run in the project's folder, which is where a relative path in config starts.
  if (flags.cwd !== undefined) process.chdir(flags.cwd);
  const progress = new Progress();
  const report = await examine(new Runtime({ config: (key) => config.get(key)?.value }), resources, {
    secrets: [...config.values()].flatMap(({ value, secret }) => (secret && value !== undefined ? value : [])),
    onProgress: (done, total) => progress.show(`Read ${done} of ${total} resources`),
  }).finally(() => progress.clear());

  const text = flags.json ? asJson(report) : flags.markdown ? asMarkdown(report) : asTable(report);
  process.stdout.write(`${text}\n`);
  process.exitCode = exitCodeOf(report, flags);
}
