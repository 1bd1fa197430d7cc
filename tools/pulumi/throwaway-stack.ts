import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import _ from "lodash";
import { findPulumi } from "./find.js";

const NAME = "throwaway";

type Environment = Readonly<Record<string, string>>;

/** Settings that could lead to a real service or a real Pulumi backend. */
const USERS_OWN = /^(DATABRICKS|ARM|AZURE|GOOGLE|SPOTINST|PLUMBLINE|PULUMI)_/;

/** The Pulumi CLI in a project's folder, on a stack that lives in a temporary folder. */
export class ThrowawayStack {
  private readonly cli = findPulumi();
  private readonly folder = mkdtempSync(join(tmpdir(), "plumbline-stack-"));

  constructor(
    private readonly project: string,
    private readonly env: Environment,
    /** Takes each line that the CLI prints, in place of the terminal. */
    private readonly onLine?: (line: string) => void,
  ) {}

  /** `stack init` writes a settings file beside the project, so it is given a copy of the project. */
  async create(): Promise<void> {
    copyFileSync(join(this.project, "Pulumi.yaml"), join(this.folder, "Pulumi.yaml"));
    await this.spawn(this.cli, ["stack", "init", NAME], this.folder);
  }

  /** Runs a command, and throws if it fails. */
  run(args: readonly string[], env?: Environment): Promise<void> {
    const settings = join(this.folder, `Pulumi.${NAME}.yaml`);
    return this.spawn(this.cli, [...args, `--stack=${NAME}`, `--config-file=${settings}`], this.project, env);
  }

  /**
   * Runs a script that calls the CLI itself. Its last arguments are `--stack`, and `--cwd` for the stack's settings, unless
   * it is run in the folder that holds them.
   */
  runScript(script: string, args: readonly string[] = [], { inItsFolder = false } = {}): Promise<void> {
    const flags = [`--stack=${NAME}`, ...(inItsFolder ? [] : [`--cwd=${this.folder}`])];
    return this.spawn(process.execPath, [script, ...args, ...flags], inItsFolder ? this.folder : this.project);
  }

  /** The state as it is stored. */
  state(): Buffer {
    const stacks = join(this.folder, ".pulumi", "stacks");
    return readFileSync(join(stacks, ...readdirSync(stacks), `${NAME}.json`));
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  private async spawn(program: string, args: readonly string[], cwd: string, env?: Environment): Promise<void> {
    const child = spawn(program, args, {
      cwd,
      stdio: ["ignore", this.onLine ? "pipe" : "inherit", "inherit"],
      env: {
        ..._.omitBy(process.env, (_value, name) => USERS_OWN.test(name)),
        ...this.env,
        ...env,
        PATH: [dirname(this.cli), process.env.PATH].join(delimiter),
        PULUMI_HOME: this.folder,
        PULUMI_BACKEND_URL: pathToFileURL(this.folder).href,
        PULUMI_CONFIG_PASSPHRASE: "",
        PULUMI_SKIP_UPDATE_CHECK: "true",
      },
    });
    if (child.stdout && this.onLine) createInterface(child.stdout).on("line", this.onLine);
    const [exitCode] = (await once(child, "close")) as [number | null];
    if (exitCode !== 0) throw Object.assign(new Error(`${basename(program)} ${args.join(" ")} failed.`), { exitCode });
  }
}
