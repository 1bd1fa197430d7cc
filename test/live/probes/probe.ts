import { ServiceError } from "../../../src/api/errors.js";
import type { SwitchName } from "../../../src/emulator/index.js";
import type { Offerings } from "../offerings.js";
import type { Wire, Workspace } from "../workspace.js";

/** Where the probes of one run work. */
export class Bench {
  private readonly made = new Map<unknown, Promise<unknown>>();
  private names = 0;

  constructor(
    readonly workspace: Workspace,
    readonly offerings: Offerings,
  ) {}

  /** An object or an observation that several probes share. It is made at its first use. */
  once<T>(make: (bench: Bench) => Promise<T>): Promise<T> {
    if (!this.made.has(make)) this.made.set(make, make(this));
    return this.made.get(make) as Promise<T>;
  }

  /** The rest of a name that is not yet taken. */
  unique(): string {
    return `probe-${++this.names}`;
  }

  newName(): string {
    return this.workspace.name(this.unique());
  }
}

/** Says whether the service behaves as the emulator does with the switch on. It throws if it cannot tell. */
export type Probe = (bench: Bench) => Promise<boolean>;

export type Probes = Partial<Record<SwitchName, Probe>>;

export function cannotTell(reason: string): never {
  throw new Error(reason);
}

/** The service's refusal of a call, if any. One for want of rights, or an outage, says nothing of a switch. */
export async function refusalOf(call: Promise<unknown>, statuses = [400, 404, 409]): Promise<ServiceError | undefined> {
  try {
    await call;
    return undefined;
  } catch (error) {
    if (error instanceof ServiceError && !error.isFromGateway && statuses.includes(error.status)) return error;
    throw error;
  }
}

export async function isRefused(call: Promise<unknown>): Promise<boolean> {
  return (await refusalOf(call)) !== undefined;
}

/** The refusal of a call that is refused whichever way the switch stands. */
export async function refused(call: Promise<unknown>, statuses?: number[]): Promise<ServiceError> {
  return (await refusalOf(call, statuses)) ?? cannotTell("The service took a call that the emulator always refuses.");
}

/** Tells a value that the emulator gives with the switch on from one that it gives with it off, and from any third. */
export function either<T>(value: T, { on, off }: { on: T; off: T }): boolean {
  if (value === on || value === off) return value === on;
  return cannotTell(`The service gave ${String(value)}, and the emulator gives ${String(on)} or ${String(off)}.`);
}

export const listIn = (answer: unknown, field: string) => ((answer as Wire)[field] ?? []) as Wire[];
