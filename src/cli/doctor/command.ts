import { Command } from "commander";
import { runtimeFor, type Surroundings, withSurroundings } from "../surroundings";
import { examineAzure } from "./azure";
import { type Finding, formatFindings } from "./findings";
import { examineDatabricks, examineSpot } from "./sign-in";
import { examineVersions } from "./versions";

const RETRY_SECONDS = 3;

export function doctorCommand(): Command {
  const command = new Command("doctor")
    .summary("say where a deploy would go, as whom, and whether the tools are supported")
    .description(
      "Say which host and sign-in a deploy from this folder would use and why, as whom, whether the workspace has a " +
        "metastore, and whether the versions of Node and Pulumi are supported. Where the settings point to Azure, it " +
        "signs in to Azure Resource Manager too. It changes nothing, prints no secret, and exits with 1 if it finds a fault.",
    )
    .option("--spot", "examine the sign-in to Spot instead of Databricks and Azure");
  return withSurroundings(command).action(run);
}

async function run(flags: Surroundings): Promise<void> {
  const runtime = await runtimeFor(flags, RETRY_SECONDS);
  const config: Finding = {
    subject: "Pulumi config",
    text: flags.stack ? `of the stack ${flags.stack}` : "not read. If it holds a host or credentials, pass --stack.",
  };
  const [versions, signIn, azure] = await Promise.all([
    examineVersions(runtime, { node: process.versions.node, folder: process.cwd() }),
    flags.spot ? examineSpot(runtime) : examineDatabricks(runtime),
    flags.spot ? [] : examineAzure(runtime),
  ]);
  const findings = [...versions, config, ...signIn, ...azure];
  console.log(formatFindings(findings));
  if (findings.some(({ verdict }) => verdict === "fault")) process.exitCode = 1;
}
