import { spawnSync } from "node:child_process";

export interface CommandOptions {
  readonly env: NodeJS.ProcessEnv;
  readonly cwd?: string;
  readonly timeout?: number;
}

/** Runs a program to its end and returns what it printed. A failure's message has the last lines of its errors. */
export function runCommand(program: string, args: readonly string[], options: CommandOptions): string {
  const { error, status, signal, stdout, stderr } = spawnSync(program, args, {
    ...options,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe"],
    maxBuffer: Infinity,
  });
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  if (code === "ENOENT") throw new Error(`${program} is not installed`);
  if (code === "ETIMEDOUT") throw new Error(`${program} took too long`);
  if (error) throw error;
  if (status === 0) return stdout.trim();
  const lastLines = stderr.trim().split("\n").slice(-3).join(" ");
  throw new Error(`${program} ${args[0]} failed: ${lastLines || (signal ?? `exit code ${status}`)}`);
}
