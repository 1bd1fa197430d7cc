import type { Emulator } from "../../src/emulator/index.js";
import { DirectStack, type Program, type ResourceOptions } from "../direct/index.js";
import type { Service } from "../direct/stack.js";
import type { Environment } from "../engine/environment.js";
import { type Patch, SUBJECT, type Subject, type Terms } from "./subject.js";

/** One subject on a stack, as the promises see it: in the emulator, or in a real workspace. */
export abstract class BaseTrial {
  readonly stack: DirectStack;
  /** Options for an operation that has no credentials. */
  readonly offline: { readonly env: Environment };

  constructor(
    private readonly terms: Terms,
    service: Service,
    env?: Environment,
  ) {
    this.stack = new DirectStack(service, { env });
    const credentials = Object.keys({ ...service.env, ...env }).filter((name) => /TOKEN|SECRET/.test(name));
    this.offline = { env: Object.fromEntries(credentials.map((name) => [name, undefined])) };
  }

  /** What the subject needs, without it. */
  abstract readonly surroundings: Program;
  abstract readonly disruptions: number | Promise<number>;
  /** Has the judge look at the subject's objects, as the service holds them. It throws if they are wrong. */
  abstract inspect(judge: (objects: readonly object[]) => void): Promise<void>;
  /** Someone else adds to the object, if the subject says how. */
  abstract addForeign(): Promise<void>;
  abstract letTimePass(): Promise<void>;

  program(patch: Patch = {}, options?: ResourceOptions): Program {
    const { type, args } = this.terms;
    return async (declare) =>
      declare(type, SUBJECT, { ...((await this.surroundings(declare)) as Patch), ...args, ...patch }, options);
  }
}

/** One subject on a new stack, in an empty emulator. */
export class Trial extends BaseTrial {
  constructor(
    readonly subject: Subject,
    readonly service: Emulator,
  ) {
    super(subject, service, subject.env?.(service));
  }

  readonly surroundings: Program = async (declare) => this.subject.needs?.(declare, this.service);

  get objects(): readonly object[] {
    return this.subject.objects(this.service);
  }

  get disruptions(): number {
    return this.subject.disruptions?.(this.service) ?? 0;
  }

  async inspect(judge: (objects: readonly object[]) => void): Promise<void> {
    judge(this.objects);
  }

  async addForeign(): Promise<void> {
    this.subject.foreign?.add(this.service);
  }

  async letTimePass(): Promise<void> {
    this.service.clock.advance(60_000);
  }
}
