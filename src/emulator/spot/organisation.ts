import type { Kernel } from "../kernel/kernel";
import { refused, SpotRefusal } from "./envelope";
import { Group } from "./group";
import { durations, type Settings, switches } from "./settings";

const WINDOW_MS = 60_000;

/** The answers to a create whose role or image AWS does not know yet, and to one that AWS throttles. */
export const CREATE_REFUSALS = {
  instanceProfile: [
    {
      code: "InvalidParameterValue",
      message: "Value for iamInstanceProfile is invalid. Invalid IAM Instance Profile name",
    },
  ],
  image: [{ code: "CANT_VALIDATE_IMAGE", message: "Can't validate AMI" }],
  group: [{ code: "CANT_CREATE_GROUP", message: "Failed to create group" }],
  throttled: [
    { code: "GENERAL_ERROR", message: "Can't create the group" },
    { code: "RequestLimitExceeded", message: "Request limit exceeded." },
  ],
};

/** State records an account's id, so it is the same in every run and on every port. */
const FIRST_ACCOUNT = 0x28089c49;

/** One Spot organisation: its accounts, their groups, and its rate limit. */
export class Organisation {
  readonly settings: Settings;
  /** The first is the default. */
  readonly accounts: string[] = [];
  readonly groups = new Map<string, Group>();
  createRefusal: { reason: keyof typeof CREATE_REFUSALS; times: number } | undefined;
  /** For each route and method. */
  callsPerMinute = Infinity;
  readonly #calls = new Map<string, number[]>();

  constructor(private readonly kernel: Kernel) {
    this.settings = { switches: kernel.switches(switches), durations: kernel.durations(durations) };
    this.addAccount();
  }

  addAccount(): string {
    const id = `act-${(FIRST_ACCOUNT + this.accounts.length).toString(16)}`;
    this.accounts.push(id);
    return id;
  }

  create(accountId: string, sent: unknown): Group {
    const refusal = this.createRefusal;
    if (refusal && refusal.times-- > 0) throw new SpotRefusal(CREATE_REFUSALS[refusal.reason]);
    const group = new Group(this.kernel, this.settings, accountId, sent);
    this.groups.set(group.id, group);
    return group;
  }

  groupsOf(accountId: string): Group[] {
    return [...this.groups.values()].filter((group) => group.accountId === accountId).map((group) => group.catchUp());
  }

  find(accountId: string, id: string): Group | undefined {
    const group = this.groups.get(id);
    return group?.accountId === accountId ? group.catchUp() : undefined;
  }

  get(accountId: string, id: string): Group {
    const group = this.find(accountId, id);
    if (group) return group;
    const status = this.settings.switches.spotMissingGroup404 ? 404 : 400;
    throw refused("GROUP_DOESNT_EXIST", `Group ${id} does not exist`, status);
  }

  /** Counts a call. If it is over the limit, gives the seconds to wait; a blocked call counts too, and so delays that. */
  secondsBlocked(route: string): number | undefined {
    if (this.callsPerMinute === Infinity) return undefined;
    const now = this.kernel.clock.now();
    const calls = [...(this.#calls.get(route) ?? []).filter((time) => time > now - WINDOW_MS), now];
    this.#calls.set(route, calls);
    if (calls.length <= this.callsPerMinute) return undefined;
    return Math.ceil(((calls.at(-this.callsPerMinute) ?? now) + WINDOW_MS - now) / 1000);
  }
}
