import execa from "execa";
import { z } from "zod";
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

/** Errors never quote standard output, which may hold secrets. */
async function pulumi(env: Runtime["env"], args: readonly [string, ...string[]]): Promise<string> {
  const result = await execa("pulumi", args, {
    env: { ...env, PULUMI_SKIP_UPDATE_CHECK: "true" },
    extendEnv: false,
    stdin: "ignore",
    timeout: TIMEOUT_SECONDS * 1000,
    reject: false,
  });
  if (!result.failed) return result.stdout;
  const { code } = result as { code?: string };
  if (code === "ENOENT") throw new Error("`pulumi` is not on the PATH. See https://www.pulumi.com/docs/install/.");
  const said = result.timedOut ? `no answer in ${TIMEOUT_SECONDS} s` : result.stderr.trim().replace(/^error: /, "");
  throw new Error(`\`pulumi ${args[0]}\` failed: ${said || (code ?? `exit code ${result.exitCode}`)}`);
}
