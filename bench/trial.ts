import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Emulator, type EmulatorOptions, type LoggedRequest, startEmulator } from "../src/emulator/index.js";
import { ThrowawayStack } from "../tools/pulumi/throwaway-stack.js";

export const LATENCY_MS = 50;
export const PARALLEL = 100;

const PLUMBLINE = join(__dirname, "..", "dist", "cli", "bin.js");

/** State is written once, at the end, and the client's rate limit is out of the way. */
const HURRIED = { PULUMI_SKIP_CHECKPOINTS: "true", DATABRICKS_RATE_LIMIT: "1000" };

export interface Setting extends Pick<EmulatorOptions, "durations" | "metastore"> {
  /** A file of `project/`. */
  readonly program: "clusters" | "schemas" | "estate" | "file" | "folder" | "volume-file";
  readonly config: Readonly<Record<string, string | number | boolean>>;
}

/** So many clusters with one library each, on this library or on the floor's provider. */
export function clusters(count: number, { isFloor = false } = {}): Setting {
  return { program: "clusters", config: { count, floor: isFloor, workers: 2 } };
}

export interface Measures {
  readonly requests: readonly LoggedRequest[];
  readonly seconds: number;
  readonly providerMegabytes: number;
  readonly stateBytes: number;
  /** What the CLI printed, each line with the time at which it came. */
  readonly lines: readonly { readonly text: string; readonly time: number }[];
}

export interface Trial {
  readonly emulator: Emulator;
  up(options?: { workers?: number; refresh?: boolean }): Promise<Measures>;
  /** `up --refresh`, with the same program run inline through the Automation API. */
  upInline(): Promise<Measures>;
  /** A first deploy that is not measured, and so takes the short cuts that it can. */
  setUp(): Promise<void>;
  refresh(): Promise<Measures>;
  /** `plumbline drift`, which fails if it finds any. */
  drift(): Promise<Measures>;
  /** `plumbline export --all`, into a temporary folder. */
  exportAll(): Promise<Measures>;
  destroy(): Promise<Measures>;
}

/** Gives `work` a new stack of the benchmark's project, and an empty workspace. */
export async function withTrial<T>(setting: Setting, work: (trial: Trial) => Promise<T>): Promise<T> {
  const { program, config, ...options } = setting;
  const emulator = await startEmulator({ latencyMs: LATENCY_MS, ...options });
  const folder = mkdtempSync(join(tmpdir(), "plumbline-bench-"));
  const memoryFile = join(folder, "memory");
  const env = {
    ...emulator.env,
    BENCH_MEMORY_FILE: memoryFile,
    NODE_OPTIONS: `--require ${JSON.stringify(join(__dirname, "report-memory.js"))}`,
  };
  let lines: Measures["lines"][number][] = [];
  const stack = new ThrowawayStack(join(__dirname, "project"), env, (text) => lines.push({ text, time: Date.now() }));

  const timed = async (command: () => Promise<void>): Promise<Measures> => {
    lines = [];
    emulator.clearLog();
    writeFileSync(memoryFile, "");
    const start = performance.now();
    await command().catch((error: Error) => {
      throw new Error([...lines.slice(-40).map(({ text }) => text), error.message].join("\n"));
    });
    return {
      seconds: (performance.now() - start) / 1000,
      requests: [...emulator.requests],
      providerMegabytes: Math.max(...readFileSync(memoryFile, "utf8").split("\n").map(Number)) / 1e6,
      stateBytes: stack.state().length,
      lines,
    };
  };
  const flags = ["--yes", "--skip-preview", `--parallel=${PARALLEL}`];
  const measure = (...args: string[]): Promise<Measures> => timed(() => stack.run([...args, ...flags]));

  try {
    await stack.create();
    const settings = Object.entries({ program, ...config }).map(([key, value]) => `--plaintext=${key}=${value}`);
    await stack.run(["config", "set-all", ...settings]);
    return await work({
      emulator,
      async up({ workers, refresh } = {}) {
        if (workers !== undefined) await stack.run(["config", "set", "workers", String(workers)]);
        return measure("up", ...(refresh ? ["--refresh"] : []));
      },
      async upInline() {
        const measures = await timed(() => stack.runScript("inline.js", [`--parallel=${PARALLEL}`]));
        return { ...measures, seconds: Number(measures.lines.at(-1)?.text) };
      },
      async setUp() {
        await timed(() => stack.run(["up", ...flags], HURRIED));
      },
      refresh: () => measure("refresh"),
      drift: () => timed(() => stack.runScript(PLUMBLINE, ["drift"])),
      exportAll: () =>
        timed(() =>
          stack.runScript(PLUMBLINE, ["export", "--all", `--out=${join(folder, "export")}`], { inItsFolder: true }),
        ),
      destroy: () => measure("destroy"),
    });
  } finally {
    stack.remove();
    rmSync(folder, { recursive: true });
    await emulator.close();
  }
}

/** Deploys with refresh, and throws if that sends a write. */
export async function unchangedDeploy(trial: Trial, { isInline = false } = {}): Promise<Measures> {
  const measures = await (isInline ? trial.upInline() : trial.up({ refresh: true }));
  if (measures.requests.some(({ write }) => write)) throw new Error("An unchanged deploy sent a write.");
  return measures;
}
