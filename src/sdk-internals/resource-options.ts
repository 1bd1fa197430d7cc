import * as pulumi from "@pulumi/pulumi";
import { settled } from "./outputs";

interface ResourceInternals {
  readonly __protect?: boolean;
  readonly __aliases?: readonly pulumi.Input<string>[];
}

/**
 * Has the transformation run after all of the program's, for each instance of a class. The base constructor gathers
 * those of the resource, its parents and the stack in one field and then runs them, and offers no way to see the result.
 * Children inherit that field, so the transformation must pass over resources that are not its own.
 */
export function transformLast(prototype: object, last: pulumi.ResourceTransformation): void {
  Object.defineProperty(prototype, "__transformations", {
    set(this: object, given: pulumi.ResourceTransformation[]) {
      const value = [...given.filter((each) => each !== last), last];
      Object.defineProperty(this, "__transformations", { value, enumerable: true, writable: true });
    },
  });
}

/**
 * The options, together with some that are filled in later, before the resource's inputs have all resolved. The base
 * constructor copies options with `Object.assign`, which makes an own `__proto__` the copy's prototype, and the SDK
 * reads the copy only after the inputs.
 */
export function withLateOptions(
  options: pulumi.CustomResourceOptions,
  late: pulumi.CustomResourceOptions,
): pulumi.CustomResourceOptions {
  const own = Object.entries(options).filter(([, value]) => value !== undefined);
  return Object.fromEntries([...own, ["__proto__", late]]);
}

/** Whether a resource has `protect`, which its children inherit. */
export function isProtected(resource: pulumi.Resource | undefined): boolean {
  return (resource as ResourceInternals | undefined)?.__protect === true;
}

/** The URNs that a resource's `aliases` stand for, once its base constructor has returned. */
export async function aliasUrnsOf(resource: pulumi.Resource): Promise<string[]> {
  await Promise.resolve();
  const { __aliases: aliases = [] } = resource as ResourceInternals;
  return aliases.length === 0 ? [] : ((await settled(pulumi.all([...aliases]))) ?? []);
}

export function packageOf(provider: pulumi.ProviderResource | undefined): string | undefined {
  return (provider as { getPackage(): string } | undefined)?.getPackage();
}
