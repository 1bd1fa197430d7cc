import { type Command, InvalidArgumentError } from "commander";
import { Runtime } from "../api/runtime";
import { ProfileFile } from "../api/sign-in/profiles";
import { configSource, environmentSource } from "../api/sign-in/settings";
import { stackConfig } from "./pulumi-cli";

/** The flags that say where hosts and credentials come from. */
export interface Surroundings {
  readonly spot?: boolean;
  readonly profile?: string;
  readonly stack?: string;
}

export function withSurroundings(command: Command): Command {
  return command
    .option("--profile <name>", "a profile of ~/.databrickscfg, or with --spot of ~/.spotinst/credentials", nonEmpty)
    .option("--stack <name>", "read this Pulumi stack's config too, as a deploy does", nonEmpty);
}

/** The settings that a deploy would see, with `--profile` before them all. Someone is waiting, so retries end sooner. */
export async function runtimeFor(
  { spot, profile, stack }: Surroundings,
  retrySeconds: number,
  given: Runtime["env"] = process.env,
): Promise<Runtime> {
  const stored = stack === undefined ? [] : [...(await stackConfig(given, { stack }))];
  const isOverruled = ([key]: [string, unknown]): boolean =>
    profile !== undefined && /^(databricks:(?!configFile$)|spotinst:|SPOTINST_(TOKEN|ACCOUNT)$)/.test(key);
  const config = new Map(stored.filter((entry) => !isOverruled(entry)));
  const env = Object.fromEntries(Object.entries(given).filter((entry) => !isOverruled(entry)));

  config.set("plumbline:retryTimeoutSeconds", String(retrySeconds));
  if (profile !== undefined && spot) env.SPOTINST_CREDENTIALS_PROFILE = profile;
  else if (profile !== undefined) config.set("databricks:profile", profile);
  const runtime = new Runtime({ env, config: (key) => config.get(key) });
  // Asked for here first, so that an error names the flag and not the config key that stands for it.
  if (profile !== undefined && !spot)
    new ProfileFile(runtime, [configSource(runtime), environmentSource(runtime)]).profile(profile, "--profile");
  return runtime;
}

export function nonEmpty(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("Give a name.");
  return text;
}
