import * as pulumi from "@pulumi/pulumi";
import { LogRequest, LogSeverity } from "@pulumi/pulumi/proto/engine_pb";
import type { Message } from "./lifecycle/deployment";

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
