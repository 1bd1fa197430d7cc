import { subscribe } from "node:diagnostics_channel";
import _ from "lodash";
import type { Clock } from "../../src/api/runtime.js";
import type { Emulator } from "../../src/emulator/index.js";

const inFlight = new Set<unknown>();
const requestOf = (message: unknown) => (message as { request: unknown }).request;
subscribe("undici:request:create", (message) => inFlight.add(requestOf(message)));
subscribe("undici:request:trailers", (message) => inFlight.delete(requestOf(message)));
subscribe("undici:request:error", (message) => inFlight.delete(requestOf(message)));

export const requestsInFlight = (): number => inFlight.size;

/** Turns of the event loop with no request under way, after which everyone is taken to be asleep. */
const IDLE_TURNS = 3;

/** The emulator's clock, for a client: once all work waits for it, it jumps to the first sleeper's time. */
export function skippingClock(service: Pick<Emulator, "clock">): Clock {
  const sleepers: { until: number; wake: () => void }[] = [];
  const watch = (idle: number): void => {
    if (inFlight.size > 0) return void setTimeout(watch, 1, 0);
    if (idle < IDLE_TURNS) return void setImmediate(watch, idle + 1);
    service.clock.advance(Math.max(0, (_.minBy(sleepers, "until")?.until ?? 0) - service.clock.now()));
    for (const { wake } of _.remove(sleepers, ({ until }) => until <= service.clock.now())) wake();
    if (sleepers.length > 0) setImmediate(watch, 0);
  };
  return {
    now: () => service.clock.now(),
    sleep: (milliseconds) =>
      new Promise((wake) => {
        if (sleepers.push({ until: service.clock.now() + Math.ceil(milliseconds), wake }) === 1) setImmediate(watch, 0);
      }),
  };
}
