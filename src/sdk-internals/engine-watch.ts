import { connect } from "node:http2";

/** So that an address that takes connections only to drop them is not called without pause. */
const RECONNECT_MS = 100;

/**
 * Ends this process once the engine at `address` is gone. A provider outlives an engine that is killed, and would go on
 * making objects that no state records, also beside the next deploy.
 */
export function endWithEngine(address: string, hasConnected = false): void {
  if (!/^[\w.]+:\d+$/.test(address)) return;
  // In gRPC's own protocol: its server would wait for a silent connection before it stops.
  const session = connect(`http://${address}`);
  session.unref();
  let isWatching = hasConnected;
  session.on("connect", () => (isWatching = true));
  // A live engine may drop a connection too, and a dying one may reset the next, so only a refusal shows that it has gone.
  session.on("close", () => {
    if (isWatching) setTimeout(endWithEngine, RECONNECT_MS, address, true).unref();
  });
  session.on("error", ({ code }: NodeJS.ErrnoException) => {
    if (hasConnected && code === "ECONNREFUSED") process.exit(1);
  });
}
