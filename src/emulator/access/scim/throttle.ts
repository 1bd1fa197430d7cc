import { refusal } from "../../kernel/reply";
import type { Realm } from "./realm";

export type CallClass = "get" | "list" | "patch" | "write";

type Limit = [name: string, calls: number, perMs: number];

const OF_ACCOUNT: Record<CallClass, Limit> = {
  get: ["get", 20, 1000],
  list: ["list", 240, 60_000],
  patch: ["patch", 2, 1000],
  write: ["write", 5, 1000],
};

const OF_WORKSPACE: Record<CallClass, Limit> = {
  get: ["read", 255, 60_000],
  list: ["read", 255, 60_000],
  patch: ["patch", 10, 60_000],
  write: ["write", 35, 60_000],
};

/** Counts SCIM calls in sliding windows, for the account and for each workspace. */
export class Throttle {
  readonly #admitted = new Map<string, number[]>();

  admit({ kernel, workspace, switches }: Realm, callClass: CallClass): void {
    if (!switches.scimLimitsEnforced) return;
    const [name, calls, perMs] = (workspace ? OF_WORKSPACE : OF_ACCOUNT)[callClass];
    const key = `${workspace?.id ?? "account"} ${name}`;
    const now = kernel.clock.now();
    const recent = this.#admitted.get(key)?.filter((time) => time > now - perMs) ?? [];
    if (recent.length >= calls) {
      throw switches.scimThrottleIs500
        ? refusal(500, "INTERNAL_ERROR", "REQUEST_LIMIT_EXCEEDED: Your request was rejected due to rate limits.")
        : refusal(429, "REQUEST_LIMIT_EXCEEDED", "Too many requests.");
    }
    this.#admitted.set(key, [...recent, now]);
  }
}
