import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import _ from "lodash";
import { findPulumi } from "../pulumi/find.js";

const CHECKOUT = resolve(__dirname, "../..");

/** Settings that could lead the demo to a real service or a real Pulumi backend. */
const USERS_OWN = /^(DATABRICKS|ARM|AZURE|GOOGLE|SPOTINST|PLUMBLINE|PULUMI)_/;

/** The Pulumi CLI at the root of the checkout, on a stack that lives in a temporary folder. */
export class ThrowawayStack {
  private readonly cli = findPulumi();
  private readonly folder = mkdtempSync(join(tmpdir(), "plumbline-demo-"));

  constructor(private readonly serviceEnv: Readonly<Record<string, string>>) {}

  /** `stack init` writes a settings file beside the project, so it is given a copy of the project. */
  async create(): Promise<void> {
    copyFileSync(join(CHECKOUT, "Pulumi.yaml"), join(this.folder, "Pulumi.yaml"));
    await this.spawn(["stack", "init", "demo"], this.folder);
  }

  /** Runs a command with Pulumi's own output, and throws if it fails. */
  run(args: readonly string[]): Promise<void> {
    return this.spawn([...args, "--stack=demo", `--config-file=${join(this.folder, "Pulumi.demo.yaml")}`], CHECKOUT);
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  private async spawn(args: readonly string[], cwd: string): Promise<void> {
    const child = spawn(this.cli, args, {
      cwd,
      stdio: ["ignore", "inherit", "inherit"],
      env: {
        ..._.omitBy(process.env, (_value, name) => USERS_OWN.test(name)),
        ...this.serviceEnv,
        PATH: [dirname(this.cli), process.env.PATH].join(delimiter),
        PULUMI_HOME: this.folder,
        PULUMI_BACKEND_URL: pathToFileURL(this.folder).href,
        PULUMI_CONFIG_PASSPHRASE: "",
        PULUMI_SKIP_UPDATE_CHECK: "true",
      },
    });
    const [exitCode] = (await once(child, "close")) as [number | null];
    if (exitCode !== 0) throw new Error(`pulumi ${args.join(" ")} failed.`);
  }
}
