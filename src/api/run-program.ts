import { setTimeout as sleep } from "node:timers/promises";

export interface Limits {
  readonly seconds: number;
  readonly maxBytes?: number;
}

export type Ending =
  | { readonly how: "done"; readonly stdout: string }
  | { readonly how: "missing" }
  | { readonly how: "timedOut" }
  /** The reason never quotes standard output, which may hold secrets. */
  | { readonly how: "failed"; readonly reason: string };

/** Runs another program, with no shell and no input, in this environment alone. */
export async function runProgram(
  file: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv,
  { seconds, maxBytes = 100_000_000 }: Limits,
): Promise<Ending> {
  const { default: execa } = await import("execa");
  // With `cleanup`, execa would replace `process.emit` and listen for signals, in a process that others share.
  const child = execa(file, args, {
    env,
    extendEnv: false,
    stdin: "ignore",
    maxBuffer: maxBytes,
    reject: false,
    cleanup: false,
  });
  // Not the option `timeout`: where the program is missing, its timer stays and keeps this process from ending.
  const late = sleep(seconds * 1000, undefined, { ref: false }).then(() => {
    child.kill();
    // What it started may hold its pipes open for longer.
    for (const pipe of [child.stdout, child.stderr]) pipe?.destroy();
  });
  const result = await Promise.race([child, late]);
  if (!result) return { how: "timedOut" };

  const { code } = result as { code?: string };
  if (!result.failed) return { how: "done", stdout: result.stdout };
  if (code === "ENOENT") return { how: "missing" };
  return { how: "failed", reason: result.stderr.trim() || (code ?? `exit code ${result.exitCode}`) };
}
