import _ from "lodash";
import { z } from "zod";
import type { KernelEnvironment } from "../kernel/environment";
import { flag, readFields } from "../kernel/fields";
import { invalidParameter, invalidState, refusal } from "../kernel/reply";
import type { Wire } from "../kernel/wire";
import { addressOrBlock, admits, type Rule } from "./addresses";
import { durations, switches } from "./settings";

const MAX_VALUES = 1000;
const AUTHOR_ID = 1_000_000_001;

const Fields = z.object({
  label: z.string().min(1),
  list_type: z.enum(["ALLOW", "BLOCK"]),
  ip_addresses: z.array(addressOrBlock),
  enabled: flag,
});

const Replacement = Fields.extend({ ip_addresses: Fields.shape.ip_addresses.default([]) });

export interface StoredList extends Rule {
  readonly list_id: string;
  readonly label: string;
  readonly created_at: number;
  readonly updated_at: number;
}

/**
 * The IP access lists of one workspace, or of the account. A write through the API gives its caller's address, which the
 * guard protects. A handle gives none, and may shut out anyone.
 */
export class IpLists {
  #lists: readonly StoredList[] = [];
  /** The lists that were to be enforced from each time on, oldest first. A change takes a while to apply. */
  #history: { since: number; lists: readonly Rule[] }[] = [{ since: -Infinity, lists: [] }];
  #lastSeenAt = -Infinity;

  constructor(
    private readonly kernel: KernelEnvironment,
    readonly isOn: () => boolean,
  ) {}

  all(): readonly StoredList[] {
    return this.#lists;
  }

  get(id: string | undefined): StoredList {
    const found = this.#lists.find(({ list_id }) => list_id === id);
    if (found) return found;
    throw refusal(404, "RESOURCE_DOES_NOT_EXIST", `Can't find an IP access list with id: ${String(id)}.`);
  }

  /** A create takes no `enabled`: a new list is on. */
  create(sent: unknown, caller?: string): StoredList {
    const fields = readFields(Replacement.omit({ enabled: true }), sent);
    const now = this.kernel.clock.now();
    const list = { ...fields, enabled: true, list_id: this.kernel.ids.uuid(), created_at: now, updated_at: now };
    this.#store(list, caller);
    return list;
  }

  update(id: string | undefined, sent: unknown, caller?: string): void {
    this.#store(
      { ...this.get(id), ...readFields(Fields.partial(), sent), updated_at: this.kernel.clock.now() },
      caller,
    );
  }

  replace(id: string | undefined, sent: unknown, caller: string): void {
    this.update(id, readFields(Replacement, sent), caller);
  }

  /** No guard is documented for a delete. */
  delete(id: string | undefined): void {
    this.#change(_.without(this.#lists, this.get(id)));
  }

  view(list: StoredList): Wire {
    const addresses = [...list.ip_addresses];
    return {
      ...list,
      ip_addresses: this.kernel.switches(switches).ipAddressesAreSorted ? addresses.sort() : addresses,
      address_count: addresses.length,
      created_by: AUTHOR_ID,
      updated_by: AUTHOR_ID,
    };
  }

  /** Whether an address gets in once every change so far has applied. */
  willAdmit(address: string): boolean {
    return !this.isOn() || admits(this.#lists, address);
  }

  /** Whether a call from an address gets in now. */
  admitsNow(address: string): boolean {
    this.#record();
    const appliedUntil = this.kernel.clock.now() - this.kernel.durations(durations).ipListsApply;
    const inForce = this.#history.findLastIndex(({ since }) => since <= appliedUntil);
    this.#history = this.#history.slice(Math.max(inForce, 0));
    return admits(this.#history[0]?.lists ?? [], address);
  }

  #store(list: StoredList, caller: string | undefined): void {
    const on = this.kernel.switches(switches);
    const others = this.#lists.filter(({ list_id }) => list_id !== list.list_id);
    const all = [...others, list];
    if (list.ip_addresses.some((value) => value.endsWith("/0")) && on.ipListsRefuseZeroPrefix)
      throw invalidParameter("Invalid value for ip_addresses: the block is too wide");
    if (others.some(({ label }) => label === list.label) && on.ipListLabelsAreUnique)
      throw refusal(409, "RESOURCE_ALREADY_EXISTS", `An IP access list with the label ${list.label} already exists.`);
    if (_.sumBy(all, ({ ip_addresses }) => ip_addresses.length) > MAX_VALUES)
      throw refusal(400, "QUOTA_EXCEEDED", `IP access lists can hold at most ${MAX_VALUES} IP or CIDR values.`);
    if (caller !== undefined && !admits(all, caller) && (this.isOn() || !on.ipGuardSleepsWhileOff)) {
      throw invalidState(
        `Your current IP ${caller} will not be allowed to access the workspace under current configuration`,
      );
    }
    const isNew = others.length === this.#lists.length;
    this.#change(isNew ? all : this.#lists.map((each) => (each.list_id === list.list_id ? list : each)));
  }

  #change(lists: readonly StoredList[]): void {
    this.#record();
    this.#lists = lists;
    this.#record();
  }

  /**
   * The switch is kept by another service, so its changes are noticed here afterwards. They date from the call before,
   * which is the one that made them unless a handle did.
   */
  #record(): void {
    const lists = this.isOn() ? this.#lists : [];
    if (!_.isEqual(lists, this.#history.at(-1)?.lists)) this.#history.push({ since: this.#lastSeenAt, lists });
    this.#lastSeenAt = this.kernel.clock.now();
  }
}
