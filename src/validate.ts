import * as pulumi from "@pulumi/pulumi";
import { Runtime } from "./api/runtime";
import { type JsonObject, UNKNOWN, type Value } from "./diff";
import { Deployment } from "./providers/lifecycle/deployment";
import { resourceTypeOf } from "./providers/registry";
import { CONTEXT, NOTES } from "./resources/core";
import { type Mocked, mockedResources } from "./resources/core/mocked";
import { isContainer } from "./resources/core/nested";
import { literalValue } from "./resources/core/plain-values";
import { referredResources, referredUrns } from "./resources/core/referred";
import { secretPathsIn, withSecretsMarked } from "./resources/core/secrets";
import { eventualValue, settled, sourcesOf } from "./sdk-internals/outputs";

/**
 * Runs the checks of a first `pulumi preview` in a unit test under `pulumi.runtime.setMocks`, where no provider runs. It
 * checks these resources, or with none every resource of this library that has been made so far. It rejects with all the
 * faults, and otherwise gives the warnings. It makes no call.
 *
 * @example
 * const warnings = await validate(new Cluster("etl", { sparkVersion: "16.4.x-scala2.12", nodeTypeId: "m5d.large" }));
 */
export async function validate(...resources: pulumi.Resource[]): Promise<string[]> {
  const made = mockedResources();
  if (!made) throw new Error("validate is for unit tests. Call pulumi.runtime.setMocks before the resources are made.");
  const [faults, warnings]: [string[], string[]] = [[], []];
  const deployment = new Deployment(new Runtime({ config: pulumi.runtime.getConfig }), ({ level, text }) => {
    if (level === "warning") warnings.push(text);
    return Promise.resolve();
  });

  const checked = new Set<pulumi.Resource>();
  const check = async (resource: pulumi.Resource): Promise<void> => {
    const mocked = made.get(resource);
    if (!mocked)
      throw new Error("validate takes resources of pulumi-plumbline that were made since setMocks was called.");
    if (checked.has(resource)) return;
    checked.add(resource);
    // As in a deploy, a policy is checked before the clusters that are held against it.
    for (const [, ruler] of await referredResources(mocked.definition.references, mocked.args)) await check(ruler);
    faults.push(...(await faultsOf(deployment, resource, mocked)));
  };
  for (const resource of resources.length > 0 ? resources : made.keys()) await check(resource);

  if (faults.length > 0) throw new Error(faults.join("\n"));
  return warnings;
}

async function faultsOf(
  deployment: Deployment,
  resource: pulumi.Resource,
  { definition, args }: Mocked,
): Promise<string[]> {
  const notes = { urn: await settled(resource.urn), secrets: await secretPathsIn(withSecretsMarked(definition, args)) };
  const context = JSON.stringify({ referred: await referredUrns(definition.references, args) });
  const inputs: object = { ...((await asInFirstPreview(args)) as JsonObject), [NOTES]: notes, [CONTEXT]: context };
  try {
    const { failures = [] } = await resourceTypeOf(definition.type)
      .providerFor(deployment)
      .check({}, inputs as JsonObject);
    return failures.map(({ reason }) => reason);
  } catch (error) {
    return [(error as Error).message];
  }
}

/** A mock makes up some outputs of another resource, such as its id, and leaves out the rest. All count as not known yet. */
async function asInFirstPreview(input: unknown): Promise<Value> {
  if (input instanceof Promise) return asInFirstPreview(await input);
  if (pulumi.Output.isInstance(input)) {
    const value = await eventualValue(input, UNKNOWN);
    return (await sourcesOf(input)).length > 0 ? UNKNOWN : asInFirstPreview(value);
  }
  const copy = literalValue(input);
  if (!isContainer(input)) return copy;
  for (const [key, item] of Object.entries(input)) (copy as JsonObject)[key] = await asInFirstPreview(item);
  return copy;
}
