import type { ChildProcess } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import _ from "lodash";
import { Backend, type StoredResource } from "./backend.js";
import { type Exit, runCli } from "./cli.js";
import { type Config, QUICK, writeConfig } from "./config.js";
import { type Environment, isolatedEnvironment, withEnvironment } from "./environment.js";
import { namesOf, report, type Report, STACK_TYPE } from "./events.js";
import { CHECKOUT, temporaryFolder } from "./folders.js";
import { type Program, serving } from "./inline.js";
import { reveal } from "./secrets.js";

/** What the harness needs of the emulator. */
export interface Service<Request> {
  readonly env: Environment;
  readonly requests: readonly Request[];
  writes(): string[];
  clearLog(): void;
}

export interface StackOptions {
  /** On top of the service's variables. */
  readonly env?: Environment;
  readonly config?: Config;
  readonly project?: string;
  readonly name?: string;
  /** Another stack's `backend`, for a `StackReference` to its `fullName`. */
  readonly backend?: Backend;
  /** A folder with a Pulumi.yaml. Given no inline program, operations run that project as from a shell. */
  readonly folder?: string;
}

export interface OperationOptions {
  readonly refresh?: boolean;
  /** Resource names, or URNs. */
  readonly replace?: string | readonly string[];
  readonly target?: string | readonly string[];
  readonly parallel?: number;
  /** For this operation only, on top of the stack's. */
  readonly env?: Environment;
  readonly config?: Config;
  /** Further flags, such as `--diff`. */
  readonly args?: readonly string[];
  /** Gets the engine's process, to send it a signal. */
  readonly onStart?: (engine: ChildProcess) => void;
}

export interface Result<Request> extends Report, Exit {
  /** What the service received during the operation. */
  readonly writes: string[];
  readonly requests: Request[];
  /** The stack's stored outputs afterwards, with secrets in the clear. */
  readonly outputs: Record<string, unknown>;
}

type Command = "up" | "preview" | "refresh" | "destroy";

/** Each rejects with the CLI's output when it does not end as expected. */
class Operations<Request> {
  constructor(
    private readonly operate: (
      command: Command,
      program?: Program,
      options?: OperationOptions,
    ) => Promise<Result<Request>>,
    private readonly expected: "success" | "failure",
  ) {}

  up(program?: Program, options?: OperationOptions): Promise<Result<Request>> {
    return this.checked("up", program, options);
  }

  preview(program?: Program, options?: OperationOptions): Promise<Result<Request>> {
    return this.checked("preview", program, options);
  }

  refresh(options?: OperationOptions): Promise<Result<Request>> {
    return this.checked("refresh", undefined, options);
  }

  destroy(options?: OperationOptions): Promise<Result<Request>> {
    return this.checked("destroy", undefined, options);
  }

  private async checked(command: Command, program?: Program, options?: OperationOptions): Promise<Result<Request>> {
    const result = await this.operate(command, program, options);
    const outcome = result.exitCode === 0 ? "success" : "failure";
    if (outcome !== this.expected) throw new Error(`pulumi ${command} ended in ${outcome}:\n${result.output}`);
    return result;
  }
}

/** A stack on the real engine. One operation is one run of the CLI. */
export class Stack<Request = unknown> extends Operations<Request> {
  /** The same operations, expected to fail. */
  readonly failing = new Operations<Request>((...args) => this.run(...args), "failure");
  readonly backend: Backend;
  readonly project: string;
  readonly name: string;
  /** `HOME` in every run, and so the place for a `.databrickscfg`. */
  readonly home = temporaryFolder();
  readonly folder: string;

  constructor(
    private readonly service: Service<Request>,
    private readonly options: StackOptions,
  ) {
    super((...args) => this.run(...args), "success");
    this.backend = options.backend ?? new Backend();
    this.name = options.name ?? "test";
    this.project = options.project ?? (options.folder ? projectIn(options.folder) : "scenario");
    this.folder = options.folder ?? inlineProject(this.project);
    this.backend.createStack(this.project, this.name);
  }

  get fullName(): string {
    return `organization/${this.project}/${this.name}`;
  }

  /** Deploys with refresh, and expects no change, no write and no warning. */
  async expectQuiet(program?: Program, options?: OperationOptions): Promise<Result<Request>> {
    const result = await this.up(program, { ...options, refresh: true });
    const quiet = { changes: {}, writes: [], warnings: [] };
    expect(_.pick(result, Object.keys(quiet))).toEqual(quiet);
    return result;
  }

  /** The state as it is stored, where a secret must not show. */
  stateText(): string {
    return this.backend.stateText(this.project, this.name);
  }

  /** The program's resources in state, with secrets in the clear. */
  resources(): StoredResource[] {
    return reveal(this.stored().filter(({ type }) => type !== STACK_TYPE && !type.startsWith("pulumi:providers:")));
  }

  /** One of `resources()`, by `name` or `Type:name`. */
  resource(name: string): StoredResource {
    const live = this.resources().filter((resource) => !resource.delete);
    const [found, ...others] = live.filter(({ urn }) => namesOf(urn).includes(name));
    if (found && others.length === 0) return found;
    throw new Error(`"${name}" must name one of: ${live.map(({ urn }) => namesOf(urn)[1]).join(", ")}`);
  }

  /** Any other command on this stack, such as `cli(["cancel", "--yes"])`. Gives what it printed. */
  async cli(args: readonly string[]): Promise<string> {
    const { exitCode, output } = await runCli([...args, `--stack=${this.name}`], {
      cwd: this.folder,
      env: await this.env(),
    });
    if (exitCode !== 0) throw new Error(`pulumi ${args.join(" ")} failed:\n${output}`);
    return output;
  }

  private async run(command: Command, program?: Program, options: OperationOptions = {}): Promise<Result<Request>> {
    const configFile = join(this.home, "stack-config.yaml");
    writeConfig(configFile, { ...QUICK, ...this.options.config, ...options.config });
    const args = [command, `--config-file=${configFile}`, ...this.flags(command, options)];
    const env = await this.env(options.env);
    const start = (...more: string[]): Promise<Exit> =>
      runCli([...args, ...more], { cwd: this.folder, env, logEvents: true, onStart: options.onStart });

    this.service.clearLog();
    const exit = await (this.options.folder && !program
      ? start()
      : withEnvironment(env, () => serving(program ?? noProgram, (address) => start(`--client=${address}`))));
    return {
      ...exit,
      ...report(exit.events),
      writes: [...this.service.writes()],
      requests: [...this.service.requests],
      outputs: reveal(this.stored().find(({ type }) => type === STACK_TYPE)?.outputs ?? {}),
    };
  }

  private flags(command: Command, { refresh, replace, target, parallel, args = [] }: OperationOptions): string[] {
    const urns = (names: OperationOptions["target"] = []): string[] => [names].flat().map((name) => urnPattern(name));
    return [
      `--stack=${this.name}`,
      ...(command === "preview" ? [] : ["--yes", "--skip-preview"]),
      ...(refresh ? ["--refresh"] : []),
      ...(parallel ? [`--parallel=${parallel}`] : []),
      ...urns(replace).map((urn) => `--replace=${urn}`),
      ...urns(target).map((urn) => `--target=${urn}`),
      ...args,
    ];
  }

  /** The whole environment of a run. */
  async env(more?: Environment): Promise<Environment> {
    const isolated = { ...(await isolatedEnvironment(this.home)), PULUMI_BACKEND_URL: this.backend.url };
    return { ...isolated, ...this.service.env, ...this.options.env, ...more };
  }

  private stored(): StoredResource[] {
    return this.backend.resources(this.project, this.name);
  }
}

export async function newStack<Request>(
  service: Service<Request>,
  options: StackOptions = {},
): Promise<Stack<Request>> {
  return new Stack(service, options);
}

function urnPattern(name: string): string {
  if (name.startsWith("urn:")) return name;
  return /^[A-Z]\w*:/.test(name) ? `**:${name.replace(":", "::")}` : `**::${name}`;
}

function noProgram(): never {
  throw new Error("This operation needs a program, or a stack with a `folder`.");
}

/** Providers run in `main`, where the package finds itself by its own name. */
function inlineProject(name: string): string {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "Pulumi.yaml"), JSON.stringify({ name, runtime: "nodejs", main: CHECKOUT }));
  return folder;
}

function projectIn(folder: string): string {
  const name = /^name:\s*["']?([\w.-]+)/m.exec(readFileSync(join(folder, "Pulumi.yaml"), "utf8"))?.[1];
  if (!name) throw new Error(`The Pulumi.yaml in ${folder} has no "name:" line.`);
  return name;
}
