import type { Emulator } from "../../src/emulator/index.js";
import { DirectStack, type Program, type ResourceOptions } from "../direct/index.js";
import { type Patch, SUBJECT, type Subject } from "./subject.js";

/** One subject on a new stack, in an empty service. */
export class Trial {
  readonly stack: DirectStack;

  constructor(
    readonly subject: Subject,
    readonly service: Emulator,
  ) {
    this.stack = new DirectStack(service, { env: subject.env?.(service) });
  }

  /** What the subject needs, without it. */
  readonly surroundings: Program = async (declare) => this.subject.needs?.(declare, this.service);

  program(patch: Patch = {}, options?: ResourceOptions): Program {
    const { type, args } = this.subject;
    return async (declare) =>
      declare(type, SUBJECT, { ...((await this.surroundings(declare)) as Patch), ...args, ...patch }, options);
  }

  get objects(): readonly object[] {
    return this.subject.objects(this.service);
  }

  get disruptions(): number {
    return this.subject.disruptions?.(this.service) ?? 0;
  }

  /** Options for an operation that has no credentials. */
  get offline() {
    const names = Object.keys({ ...this.service.env, ...this.subject.env?.(this.service) });
    const credentials = names.filter((name) => /TOKEN|SECRET/.test(name));
    return { env: Object.fromEntries(credentials.map((name) => [name, undefined])) };
  }
}
