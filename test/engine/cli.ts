import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { EngineEvent } from "@pulumi/pulumi/automation";
import { type Environment, pulumiCli } from "./environment.js";
import { readEvents } from "./events.js";
import { temporaryFolder } from "./folders.js";

export interface Invocation {
  readonly cwd: string;
  readonly env: Environment;
  /** Whether the command takes `--event-log`. */
  readonly logEvents?: boolean;
  readonly onStart?: (engine: ChildProcess) => void;
}

export interface Exit {
  /** `null` if a signal ended the engine. */
  readonly exitCode: number | null;
  /** All that the CLI printed. */
  readonly output: string;
  readonly events: EngineEvent[];
}

const running = new Set<ChildProcess>();

// Only a test that timed out leaves one behind.
afterAll(() => running.forEach((engine) => engine.kill("SIGKILL")));

export async function runCli(args: readonly string[], { cwd, env, logEvents, onStart }: Invocation): Promise<Exit> {
  const operation = temporaryFolder();
  const log = join(operation, "events.jsonl");
  const preload = `--require ${JSON.stringify(join(__dirname, "preload.js"))}`;
  const engine = spawn(
    pulumiCli(),
    [...args, "--non-interactive", "--color=never", ...(logEvents ? [`--event-log=${log}`] : [])],
    {
      cwd,
      env: { ...env, NODE_OPTIONS: `${preload} ${env.NODE_OPTIONS ?? ""}`, PLUMBLINE_TEST_OPERATION: operation },
      stdio: ["ignore", "pipe", "pipe"],
    },
  );
  running.add(engine);
  let output = "";
  for (const stream of [engine.stdout, engine.stderr])
    stream.setEncoding("utf8").on("data", (text) => (output += text));
  try {
    onStart?.(engine);
    const [exitCode] = await once(engine, "close");
    running.delete(engine);
    return { exitCode, output, events: readEvents(log) };
  } finally {
    rmSync(operation, { recursive: true, force: true });
  }
}
