import type * as pulumi from "@pulumi/pulumi";

/** An output's value with no dependency attached, or `undefined` if it is unknown. `apply` would never report that. */
export function settled<T>(output: pulumi.Output<T>): Promise<T | undefined> {
  return (output as unknown as { promise(): Promise<T | undefined> }).promise();
}

/** The same, where an output that is unknown must be told from one that holds `undefined`. */
export async function eventualValue(output: pulumi.Output<unknown>, ifUnknown: unknown): Promise<unknown> {
  const [isKnown, value] = await Promise.all([
    (output as unknown as { isKnown: Promise<boolean> }).isKnown,
    settled(output),
  ]);
  return isKnown ? value : ifUnknown;
}

/** The resources whose outputs an output is made of. */
export async function sourcesOf(output: pulumi.Output<unknown>): Promise<pulumi.Resource[]> {
  return [...(await (output as unknown as { allResources(): Promise<Set<pulumi.Resource>> }).allResources())];
}
