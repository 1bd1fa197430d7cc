import type { z } from "zod";
import { SignInError } from "../errors";
import { limit } from "../limits";
import { runProgram } from "../run-program";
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
  const ending = await runProgram(file, args, { ...runtime.env, ...env }, { seconds, maxBytes: 1024 * 1024 });
  if (ending.how === "missing") throw new SignInError(`\`${file}\` is not installed, or not on the PATH`);
  if (ending.how === "timedOut") throw new SignInError(`\`${file}\` gave no token in ${seconds} s. ${advice}`);
  if (ending.how === "failed") {
    throw new SignInError(`\`${file}\` failed (${ending.reason.replace(/\s+/g, " ").slice(0, 500)}). ${advice}`);
  }
  try {
    return schema.parse(JSON.parse(ending.stdout));
  } catch {
    throw new SignInError(`\`${file}\` printed something other than a token. Check that it is a current version.`);
  }
}
