import type * as pulumi from "@pulumi/pulumi";

/** An output's value with no dependency attached, or `undefined` if it is unknown. `apply` would never report that. */
export function settled<T>(output: pulumi.Output<T>): Promise<T | undefined> {
  return (output as unknown as { promise(): Promise<T | undefined> }).promise();
}
