import { z } from "zod";
import { runProgram } from "../api/run-program";
import type { Runtime } from "../api/runtime";

const TIMEOUT_SECONDS = 60;

const Config = z.record(z.string(), z.object({ value: z.string().optional() }));

export async function pulumiVersion(env: Runtime["env"]): Promise<string> {
  return (await pulumi(env, ["version"])).trim();
}

/** A stack's config by full key, with secrets in the clear. */
export async function stackConfig(env: Runtime["env"], stack: string): Promise<Map<string, string | undefined>> {
  const printed = await pulumi(env, ["config", "--json", "--show-secrets", "--non-interactive", `--stack=${stack}`]);
  try {
    return new Map(Object.entries(Config.parse(JSON.parse(printed))).map(([key, { value }]) => [key, value]));
  } catch {
    throw new Error("`pulumi config` printed something other than config. Check that it is a current version.");
  }
}

async function pulumi(env: Runtime["env"], args: readonly [string, ...string[]]): Promise<string> {
  const ending = await runProgram(
    "pulumi",
    args,
    { ...env, PULUMI_SKIP_UPDATE_CHECK: "true" },
    { seconds: TIMEOUT_SECONDS },
  );
  if (ending.how === "done") return ending.stdout;
  if (ending.how === "missing")
    throw new Error("`pulumi` is not on the PATH. See https://www.pulumi.com/docs/install/.");
  const said = ending.how === "failed" ? ending.reason.replace(/^error: /, "") : `no answer in ${TIMEOUT_SECONDS} s`;
  throw new Error(`\`pulumi ${args[0]}\` failed: ${said}`);
}
