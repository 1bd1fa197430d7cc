import * as pulumi from "@pulumi/pulumi";
import { LogRequest, LogSeverity } from "@pulumi/pulumi/proto/engine_pb";

export interface Message {
  readonly urn: string;
  /** A `status` shows on the resource's row until the next one. */
  readonly level: "warning" | "info" | "status";
  readonly text: string;
}

/** Sends messages to the engine that started this process, whose address is the last argument, for a resource's row. */
export function engineLog(): (message: Message) => Promise<void> {
  pulumi.runtime.resetOptions("", "", -1, process.argv.at(-1) ?? "", "", false, "");
  const engine = pulumi.runtime.getEngine();
  return async ({ urn, level, text }) => {
    const request = new LogRequest();
    request.setUrn(urn);
    request.setMessage(text);
    request.setSeverity(level === "warning" ? LogSeverity.WARNING : LogSeverity.INFO);
    request.setEphemeral(level === "status");
    // A message that cannot be delivered is no reason to fail a write that is under way.
    await new Promise((resolve) => engine?.log(request, resolve));
  };
}
