import { setImmediate as turn } from "node:timers/promises";
import type { Emulator, Fault } from "../../src/emulator/index.js";
import { requestsInFlight } from "../direct/clock.js";

/** A fault that meets some calls of one deploy. */
export interface Strike {
  readonly fault: FaultName;
  readonly on: "writes" | "reads" | "calls";
  /** How many of them pass first. */
  readonly after: number;
  readonly times: number | "all";
}

type Hang = () => Promise<never>;

export const FAULTS = {
  "500": () => ({ status: 500 }),
  "500, carried out": () => ({ status: 500, carriedOut: true }),
  "408": () => ({ status: 408 }),
  "502": () => ({ status: 502, form: "html" }),
  "504, carried out": () => ({ status: 504, carriedOut: true }),
  "503": () => ({ status: 503 }),
  "503, carried out": () => ({ status: 503, carriedOut: true }),
  "429": () => ({ status: 429, retryAfter: 20 }),
  "a reset": () => "reset",
  "a lost answer": () => "lostAnswer",
  "a hang": (hang) => ({ before: hang }),
  "a hang, carried out": (hang) => ({ after: hang }),
  "an HTML page": () => "htmlPage",
  "a cut-off body": () => "cutOff",
  "an expired token": () => "expiredToken",
} satisfies Record<string, (hang: Hang) => Fault>;

export type FaultName = keyof typeof FAULTS;

/** Those that may last to the end of a deploy. */
export const OUTAGES: readonly FaultName[] = ["500", "429", "an HTML page"];

/**
 * Does the work while these faults strike. A request's time limit runs on the emulator's clock meanwhile: it is reached
 * once only hung requests are left, so a hang takes no real time.
 */
export async function underStrikes<T>(service: Emulator, strikes: readonly Strike[], work: () => Promise<T>) {
  const { timeout } = AbortSignal;
  const limits: { milliseconds: number; controller: AbortController }[] = [];
  let hung = 0;
  let timedOut: Promise<void>;

  AbortSignal.timeout = (milliseconds) => {
    const controller = new AbortController();
    limits.push({ milliseconds, controller });
    return controller.signal;
  };
  const timeOut = async () => {
    do await turn();
    while (requestsInFlight() > hung);
    hung = 0;
    service.clock.advance(limits.at(-1)?.milliseconds ?? 0);
    for (const { controller } of limits.splice(0)) controller.abort(new DOMException("Timed out", "TimeoutError"));
  };
  const hang: Hang = async () => {
    if (++hung === 1) timedOut = timeOut();
    await timedOut;
    // The client has given up. If it did so before it had connected, its request would else stay in flight for good.
    throw new Error("hung");
  };

  for (const { fault, on, after, times } of strikes) {
    const write = on === "calls" ? undefined : on === "writes";
    const count = times === "all" ? Infinity : times;
    service.inject({ path: /./, write, skip: after, times: count, fault: FAULTS[fault](hang) });
  }
  try {
    return await work();
  } finally {
    service.clearFaults();
    AbortSignal.timeout = timeout;
  }
}
