import { setImmediate } from "node:timers/promises";
import { Batches } from "./batches";
import { backOff } from "./http";
import { limit } from "./limits";
import type { OnPage } from "./pages";
import type { Runtime } from "./runtime";

/** A source passes these on to its calls. */
export interface ReadOptions {
  /** Goes ahead of queued calls. */
  readonly urgent?: boolean;
  /** The list only saves calls, so it is not retried for long. */
  readonly isOptional?: boolean;
}

/** The calls that read one kind of object. Both must show all that the object's resource compares. */
export interface Source<T> {
  /** `undefined` only if the service says that the object is not there. */
  one(id: string, readOptions: ReadOptions): Promise<T | undefined>;
  /** Without it, every read is a single call. If it shows `onPage` each page, reads need not wait for the last. */
  all?(readOptions: ReadOptions, onPage?: OnPage<T>): Promise<T[]>;
  idOf(item: T): string;
  /** How many objects one call of `all` gives. Default: all of them. */
  readonly pageSize?: number;
  /** How many objects a refresh reads one by one before it makes a list. Default: 4. */
  readonly singleReadsFirst?: number;
  /** How many more reads it takes to believe a miss, where reads can lose sight of an object for a moment. */
  readonly extraReads?: number;
  /** The objects that are between states, where the service can list them apart. */
  busy?(readOptions: ReadOptions): Promise<T[]>;
}

export interface FindOptions<T> {
  readonly skipCache: boolean;
  /** Has the service narrow the list down. A few such calls are made before one whole list is used for the rest. */
  readonly search?: () => Promise<T[]>;
}

/** So many reads are made one by one before a list, of a length that nobody knows yet, seems the better bet. */
const FEW = 4;
/** For how long a new object may be missing from reads. */
const LAG_MS = 60_000;

/**
 * The reads of one kind of object in one workspace or account. A few reads are single calls, and many share a list. Lists
 * can lag, so an object that one lacks is always looked for directly. A list can also fail where single reads work, as it
 * may time out or need more rights. If it was only to save calls, single reads are then used for the rest of the run.
 */
export class ReadCache<T> {
  private snapshot: Promise<Map<string, T>> | undefined;
  /** What the pages of that list have shown so far, and the reads that are waiting for a later page. */
  private readonly arrived = new Map<string, T>();
  private readonly waiting = new Map<string, (() => void)[]>();
  private hasListFailed = false;
  /** The objects that a refresh has asked for, each with its single read once that has found it or is under way. */
  private readonly asked = new Map<string, Promise<T | undefined> | undefined>();
  /** The objects that a deploy is at work on. With `--run-program`, a refresh of one resource can follow a write of another. */
  private readonly changing = new Set<string>();
  private searches = 0;
  /** How many calls a list takes, once that is known. */
  private pages: number | undefined;
  private lastPoll = -Infinity;
  private readonly madeAt = new Map<string, number>();
  private readonly reads = new Batches((ids) => this.readMany(ids, {}));
  private readonly polls = new Batches(
    (ids) => this.pollMany(ids),
    () => this.nextPoll(),
  );

  constructor(
    private readonly runtime: Runtime,
    private readonly source: Source<T>,
  ) {
    if (source.pageSize === undefined) this.pages = 1;
  }

  /** A refresh may use a list or a read from earlier in this run, until a deploy works on the object. Other phases read anew. */
  async read(id: string, { phase }: { readonly phase: string }): Promise<T | undefined> {
    if (phase !== "read") return this.fresh(id);
    const { singleReadsFirst = FEW } = this.source;
    this.asked.set(id, this.asked.get(id));
    // Reads that are asked for together are counted together, so that none is made singly before a list that they all need.
    // The engine sends each as a message of its own, and those that have arrived are taken in by the event loop's next turn.
    if (!this.snapshot) await setImmediate();
    const listed = this.snapshot || this.asked.size > singleReadsFirst ? await this.inKeptList(id) : undefined;
    return this.changing.has(id) ? this.one(id, {}) : (listed ?? this.asked.get(id) ?? this.keptOne(id));
  }

  /** The object as this run's one list shows it, for a caller to whom its absence there is an answer too. */
  async asListed(id: string): Promise<T | undefined> {
    // If this run reads the object anyway, that read serves.
    const listed = this.asked.has(id) ? undefined : await this.keptIfPossible();
    return listed ? listed.get(id) : this.read(id, { phase: "read" });
  }

  /** The object, by a call that starts after this one. */
  fresh(id: string): Promise<T | undefined> {
    this.changing.add(id);
    return this.reads.join(id);
  }

  /** The object at the next round of polls, which all that wait share. Wait on it with `isPaced`. */
  poll(id: string): Promise<T | undefined> {
    this.changing.add(id);
    return this.polls.join(id);
  }

  /** The ids of the {@link matching} objects. */
  async find(matches: (item: T) => boolean, options: FindOptions<T>): Promise<string[]> {
    return (await this.matching(matches, options)).map((item) => this.source.idOf(item));
  }

  /** A deploy makes one list, and its matches are read again, as it may be stale. */
  async matching(matches: (item: T) => boolean, { skipCache, search }: FindOptions<T>): Promise<T[]> {
    if (skipCache) return (await (search ? search() : this.all())).filter(matches);
    const isListWanted = this.snapshot !== undefined || (search !== undefined && ++this.searches > FEW);
    const shared = isListWanted ? await this.keptIfPossible() : undefined;
    if (!shared && search) return (await search()).filter(matches);
    const listed = [...(shared ?? (await this.kept({}))).values()].filter(matches);
    const current = await Promise.all(listed.map((item) => this.one(this.source.idOf(item), {})));
    return current.flatMap((item) => (item !== undefined && matches(item) ? [item] : []));
  }

  /** Every object, by a list that starts after this call. */
  async all(): Promise<T[]> {
    return [...(await this.list({})).values()];
  }

  /** The object was just made, so a read that misses it is tried again for a while. */
  expect(id: string): void {
    this.madeAt.set(id, this.runtime.clock.now());
  }

  private keptOne(id: string): Promise<T | undefined> {
    const read = this.one(id, {});
    const forget = (): void => void this.asked.set(id, undefined);
    this.asked.set(id, read);
    read.then((item) => item ?? forget(), forget);
    return read;
  }

  private async one(id: string, readOptions: ReadOptions): Promise<T | undefined> {
    const { clock } = this.runtime;
    for (let attempt = 0; ; attempt++) {
      const item = await this.source.one(id, readOptions);
      const isNew = clock.now() <= (this.madeAt.get(id) ?? -Infinity) + LAG_MS;
      if (item !== undefined || (!isNew && attempt >= (this.source.extraReads ?? 0))) return item;
      await clock.sleep(backOff(this.runtime, attempt));
    }
  }

  /** Makes a list that only saves calls. It gives `undefined` if this list fails, or an earlier one has. */
  private async ifPossible<Listed>(list: (readOptions: ReadOptions) => Promise<Listed>): Promise<Listed | undefined> {
    try {
      return this.hasListFailed ? undefined : await list({ isOptional: true });
    } catch {
      this.hasListFailed = true;
      return undefined;
    }
  }

  private keptIfPossible(): Promise<Map<string, T> | undefined> {
    return this.ifPossible((optional) => this.kept(optional));
  }

  /** The object, as soon as a page of this run's one list shows it. */
  private async inKeptList(id: string): Promise<T | undefined> {
    // The read that starts the list waits for all of it, so the list never outlasts the refresh and meets a deploy's writes.
    if (!this.snapshot) return (await this.keptIfPossible())?.get(id);
    if (this.arrived.has(id)) return this.arrived.get(id);
    const arrival = new Promise<undefined>((resolve) => {
      this.waiting.set(id, [...(this.waiting.get(id) ?? []), () => resolve(undefined)]);
    });
    const whole = await Promise.race([arrival, this.keptIfPossible()]);
    this.waiting.delete(id);
    return (whole ?? this.arrived).get(id);
  }

  private kept(readOptions: ReadOptions): Promise<Map<string, T>> {
    const onPage: OnPage<T> = (items) =>
      this.byId(items).forEach((item, id) => {
        this.arrived.set(id, item);
        this.waiting.get(id)?.forEach((wake) => wake());
      });
    return (this.snapshot ??= this.list(readOptions, onPage).catch((error: unknown) => {
      this.snapshot = undefined;
      this.arrived.clear();
      throw error;
    }));
  }

  private async list(readOptions: ReadOptions, onPage?: OnPage<T>): Promise<Map<string, T>> {
    const items = (await this.source.all?.(readOptions, onPage)) ?? [];
    this.pages = Math.max(1, Math.ceil(items.length / (this.source.pageSize ?? Infinity)));
    return this.byId(items);
  }

  private async readMany(ids: readonly string[], readOptions: ReadOptions): Promise<Promise<T | undefined>[]> {
    const savesCalls = ids.length > (this.pages ?? FEW);
    const listed = savesCalls
      ? await this.ifPossible((optional) => this.list({ ...readOptions, ...optional }))
      : undefined;
    return ids.map(async (id) => listed?.get(id) ?? this.one(id, readOptions));
  }

  private async pollMany(ids: readonly string[]): Promise<Promise<T | undefined>[]> {
    const readOptions = { urgent: true };
    if (ids.length === 1 || this.pages === 1 || !this.source.busy) return this.readMany(ids, readOptions);
    const listed = await this.ifPossible(async (optional) => this.source.busy?.({ ...readOptions, ...optional }));
    const busy = this.byId(listed ?? []);
    const settled = ids.filter((id) => !busy.has(id));
    const reads = await this.readMany(settled, readOptions);
    return ids.map(async (id) => busy.get(id) ?? reads[settled.indexOf(id)]);
  }

  private async nextPoll(): Promise<void> {
    const { clock } = this.runtime;
    await clock.sleep(Math.max(0, this.lastPoll + limit(this.runtime, "pollSeconds") * 1000 - clock.now()));
    this.lastPoll = clock.now();
  }

  private byId(items: readonly T[]): Map<string, T> {
    return new Map(items.map((item) => [this.source.idOf(item), item]));
  }
}
