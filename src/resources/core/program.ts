import { setImmediate } from "node:timers/promises";
import { attempt, isError, mapValues, noop } from "lodash";
import { compact, type JsonObject } from "../../diff";
import { currentRun, isMocked } from "../../sdk-internals/monitor";
import { readStackState } from "../../sdk-internals/stack-state";
import { type Claim, claimOf, type ClaimsByType } from "./claims";
import type { Shape } from "./definition";
import { nameIn } from "./identity";
import { holdsPending } from "./nested";
import { TYPE_PREFIX } from "./notes";
import { literalValue, resolvedValue } from "./plain-values";
import { type StackState, StoredStack } from "./stored-stack";

/** A resource that the program has made, with its arguments as far as they have resolved. */
export class Declared {
  /** Resolves with the last of the arguments, and never if one fails. */
  readonly resolved: Promise<void>;
  private known: JsonObject;
  private id: string | undefined;
  private cache: { readonly claim?: Claim } | undefined;

  constructor(
    readonly serial: number,
    private readonly definition: Shape,
    readonly name: string,
    inputs: Record<string, unknown>,
    id: Promise<string | undefined>,
  ) {
    // The engine gives the id even of a resource that `--target` leaves out.
    id.then((given) => {
      this.id = given;
      this.cache = undefined;
    }, noop);
    this.known = mapValues(inputs, literalValue);
    const pending = Object.entries(inputs).filter(([, input]) => holdsPending(input));
    const fields = pending.map(async ([field, input]) => {
      this.known[field] = await resolvedValue(input);
      this.cache = undefined;
    });
    this.resolved = new Promise((resolve) => {
      Promise.all(fields).then(() => resolve(), noop);
    });
  }

  get type(): string {
    return this.definition.type;
  }

  get family(): ClaimsByType | undefined {
    return this.definition.claims;
  }

  get args(): JsonObject {
    return compact(this.known);
  }

  get claim(): Claim | undefined {
    if (this.cache) return this.cache.claim;
    const { nameField = "" } = this.definition;
    // The arguments are not validated yet. Faulty ones claim nothing, and `check` stops the deploy at them.
    const claim = attempt(() => claimOf(this.family, this.type, { [nameField]: this.name, ...this.args }, this.id));
    this.cache = { claim: isError(claim) ? undefined : claim };
    return this.cache.claim;
  }
}

/** One run of a program: the resources that it has made so far, and what the stack held before. */
export class Program {
  readonly stored: Promise<{ readonly stack: StoredStack; readonly error?: string }>;
  private readonly names = new Set<string>();
  private readonly families = new Map<ClaimsByType | undefined, Declared[]>();
  private count = 0;
  private firstSent: Promise<void> | undefined;

  constructor(state: Promise<StackState>) {
    this.stored = state.then(
      (found) => ({ stack: new StoredStack(found) }),
      (error: unknown) => ({ stack: new StoredStack({}), error: (error as Error).message }),
    );
  }

  add(definition: Shape, name: string, inputs: Record<string, unknown>, id: Promise<string | undefined>): Declared {
    const declared = new Declared(++this.count, definition, name, inputs, id);
    const { type, family } = declared;
    this.names.add(`${type} ${name}`);
    if (family && !this.families.get(family)?.push(declared)) this.families.set(family, [declared]);
    return declared;
  }

  /**
   * Lets the first resource that is ready go ahead of the others. The engine starts a provider when it gets that one, and
   * Pulumi sends nothing while promises keep resolving. So that start and the work on the others can overlap.
   */
  async letFirstGoAhead(): Promise<void> {
    if (this.firstSent) return this.firstSent;
    // The SDK makes its request in this turn of the event loop, and Node.js writes it in the next.
    this.firstSent = setImmediate().then(() => setImmediate());
  }

  /** State may still know a resource by one of its aliases. */
  addAliases(type: string, urns: readonly (string | undefined)[]): void {
    for (const urn of urns) if (urn !== undefined) this.names.add(`${type} ${nameIn(urn)}`);
  }

  has(type: string, name: string): boolean {
    return this.names.has(`${type} ${name}`);
  }

  /** The resources that may share a parent with this one. */
  beside({ family, serial }: Declared): Declared[] {
    return this.families.get(family)?.filter((other) => other.serial !== serial) ?? [];
  }
}

const programs = new WeakMap<object, Program>();

/** The program that is running. With no engine behind it there is none, as no provider runs either. */
export function currentProgram(): Program | undefined {
  const run = currentRun();
  if (!run || isMocked()) return undefined;
  if (!programs.has(run)) programs.set(run, new Program(readStackState(TYPE_PREFIX)));
  return programs.get(run);
}
