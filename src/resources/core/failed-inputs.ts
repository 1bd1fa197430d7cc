import * as pulumi from "@pulumi/pulumi";
import { mapValues } from "lodash";
import { isContainer } from "./nested";

/**
 * The same inputs, with every output and promise left empty if `all` fails, so that the resource still reaches `check`,
 * which stops the deploy. Pulumi's SDK would not register it, and from an inline program it then tells the engine that
 * the program is complete: the engine deletes the resource as no longer declared.
 */
export function unlessFailed(inputs: Record<string, unknown>, all: Promise<unknown>): Record<string, unknown> {
  // Left unhandled, so that the SDK reports the program's own error.
  void all.then();
  const hasFailed = all.then(
    () => false,
    () => true,
  );
  const guarded = (input: unknown): unknown => {
    if (pulumi.Output.isInstance(input) || input instanceof Promise)
      return hasFailed.then((failed) => (failed ? undefined : input));
    if (!isContainer(input)) return input;
    return Array.isArray(input) ? input.map(guarded) : mapValues(input, guarded);
  };
  return mapValues(inputs, guarded);
}
