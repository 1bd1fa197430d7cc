import * as pulumi from "@pulumi/pulumi";
import { settled } from "./outputs";

/** An input that the engine takes for a secret. It is what `pulumi.secret` is sent as, without the outputs that that makes. */
export function secretInput(text: string): object {
  return { [pulumi.runtime.specialSigKey]: pulumi.runtime.specialSecretSig, value: text };
}

const prefixes = new WeakMap<pulumi.Resource, Promise<string | undefined>>();

/** What `pulumi.createUrn` gives, as a promise. That function makes half a dozen outputs, so it is asked once a parent. */
export async function urnOf(name: string, type: string, parent?: pulumi.Resource): Promise<string | undefined> {
  if (!parent) return `urn:pulumi:${pulumi.getStack()}::${pulumi.getProject()}::${type}::${name}`;
  if (!prefixes.has(parent)) prefixes.set(parent, settled(pulumi.createUrn("", "", parent)));
  const blank = await prefixes.get(parent);
  return blank && `${blank.slice(0, -"::".length)}${type}::${name}`;
}
