import { createRequire } from "node:module";
import { once } from "lodash";

export interface Message {
  /** Empty for a message that concerns no one resource. */
  readonly urn: string;
  /** A `status` shows on the resource's row until the next one. */
  readonly level: "warning" | "info" | "status";
  readonly text: string;
}

type Send = (message: Message) => Promise<void>;

/** Every answer to the engine waits for the messages before it, so one that is never taken must not wait for ever. */
const DEADLINE_MS = 30_000;

/**
 * Sends messages to the engine at `address`, for a resource's row. It has a client of its own, because the SDK's is set up
 * through options that the program's other dynamic providers read too. `locateSdk` gives the path of the SDK's entry.
 */
export function engineLog(address: string, locateSdk = (): string => require.resolve("@pulumi/pulumi")): Send {
  const connection = once(() => Promise.resolve().then(() => connect(address, locateSdk())));
  return async (message) => {
    try {
      const send = await connection();
      await send(message);
    } catch {
      // A message that cannot be delivered is no reason to fail a write. The engine shows what a provider prints.
      if (message.level === "warning") process.stderr.write(`warning: ${message.text}\n`);
    }
  };
}

/** The modules are loaded here, and not imported, so that an SDK which has moved them costs only the messages' rows. */
function connect(address: string, sdk: string): Send {
  const load = createRequire(sdk);
  // The SDK's client accepts only credentials from the SDK's own copy of gRPC.
  const { credentials, Metadata } = load("@grpc/grpc-js") as typeof import("@grpc/grpc-js");
  const { EngineClient } = load("./proto/engine_grpc_pb") as typeof import("@pulumi/pulumi/proto/engine_grpc_pb");
  const { LogRequest, LogSeverity } = load("./proto/engine_pb") as typeof import("@pulumi/pulumi/proto/engine_pb");
  // The engine is on this machine, where a proxy from the environment could not reach it.
  const engine = new EngineClient(address, credentials.createInsecure(), { "grpc.enable_http_proxy": 0 });

  return ({ urn, level, text }) => {
    const request = new LogRequest();
    request.setUrn(urn);
    request.setMessage(text);
    request.setSeverity(level === "warning" ? LogSeverity.WARNING : LogSeverity.INFO);
    request.setEphemeral(level === "status");
    return new Promise((resolve, reject) => {
      const options = { deadline: Date.now() + DEADLINE_MS };
      engine.log(request, new Metadata(), options, (error) => (error ? reject(error) : resolve()));
    });
  };
}
