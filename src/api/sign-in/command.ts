import type { z } from "zod";
import { SignInError } from "../errors";
import { limit } from "../limits";
import type { Runtime } from "../runtime";

export interface TokenCommand {
  readonly file: string;
  readonly args: readonly string[];
  /** Changes to the environment. `undefined` removes a variable. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** What to do if it fails. */
  readonly advice: string;
}

/** Runs a command that prints a token as JSON, with no shell. Errors never quote what it printed to standard output. */
export async function askCommand<T>(runtime: Runtime, command: TokenCommand, schema: z.ZodType<T>): Promise<T> {
  const { file, args, env, advice } = command;
  const seconds = limit(runtime, "httpTimeoutSeconds");
  const { default: execa } = await import("execa");
  const result = await execa(file, args, {
    env: { ...runtime.env, ...env },
    extendEnv: false,
    stdin: "ignore",
    timeout: Math.ceil(seconds * 1000),
    maxBuffer: 1024 * 1024,
    reject: false,
  });
  const { code } = result as { code?: string };
  if (code === "ENOENT") throw new SignInError(`\`${file}\` is not installed, or not on the PATH`);
  if (result.timedOut) throw new SignInError(`\`${file}\` gave no token in ${seconds} s. ${advice}`);
  if (result.failed) {
    const said = result.stderr.trim().replace(/\s+/g, " ").slice(0, 500) || (code ?? `exit code ${result.exitCode}`);
    throw new SignInError(`\`${file}\` failed (${said}). ${advice}`);
  }
  try {
    return schema.parse(JSON.parse(result.stdout));
  } catch {
    throw new SignInError(`\`${file}\` printed something other than a token. Check that it is a current version.`);
  }
}
