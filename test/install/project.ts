import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import execa from "execa";
import { pulumiCli } from "../engine/environment.js";
import { type Environment, temporaryFolder } from "../engine/index.js";

/** A user's project, in an empty folder outside the checkout. */
export class Project {
  readonly folder = temporaryFolder();
  /** Puts the project's Node.js first. */
  readonly env: Environment;

  constructor(node = process.execPath) {
    this.env = { PATH: [dirname(node), dirname(pulumiCli()), process.env.PATH].join(delimiter) };
  }

  /** Writes JSON, which is valid YAML too. */
  write(file: string, content: object): void {
    writeFileSync(join(this.folder, file), JSON.stringify(content));
  }

  /** Copies one of the files in `programs/`. */
  addProgram(file: string): void {
    copyFileSync(join(__dirname, "programs", file), join(this.folder, file));
  }

  /** Runs a command in the developer's environment, which knows the registry, or else in `env` alone. */
  async run([command, ...args]: readonly [string, ...string[]], env: Environment = process.env): Promise<string> {
    return (await execa(command, args, { cwd: this.folder, env: { ...env, ...this.env }, extendEnv: false })).stdout;
  }

  versionOf(name: string): string {
    return JSON.parse(readFileSync(join(this.folder, "node_modules", name, "package.json"), "utf8")).version;
  }
}
