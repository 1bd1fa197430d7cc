import * as pulumi from "@pulumi/pulumi";
import { settled } from "./outputs";

interface ResourceInternals {
  readonly __protect?: boolean;
  readonly __aliases?: readonly pulumi.Input<string>[];
  readonly __parentResource?: pulumi.Resource;
  readonly __name?: string;
  readonly __pulumiType?: string;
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

const earlierUrns = new WeakMap<pulumi.Resource, Promise<string[]>>();

/** The URNs that a resource may have had: by its own `aliases`, and by those of its ancestors. */
export function aliasUrnsOf(resource: pulumi.Resource): Promise<string[]> {
  // The fields are set by the time that the base constructor has returned.
  const urns = earlierUrns.get(resource) ?? Promise.resolve(resource as ResourceInternals).then(findAliasUrns);
  earlierUrns.set(resource, urns);
  return urns;
}

async function findAliasUrns(resource: ResourceInternals): Promise<string[]> {
  const { __aliases: aliases = [], __parentResource: parent, __name: name = "", __pulumiType: type = "" } = resource;
  const own = aliases.length === 0 ? [] : ((await settled(pulumi.all([...aliases]))) ?? []);
  const { __name: parentName = "" } = (parent ?? {}) as ResourceInternals;
  const identities = [[type, name], ...own.map((urn) => [partsOf(urn).types.split("$").at(-1), partsOf(urn).name])];
  const inherited = (parent ? await aliasUrnsOf(parent) : []).map(partsOf).flatMap((was) =>
    identities.map(([oldType = "", oldName = ""]) => {
      // The engine takes a child whose name starts with its parent's to have been renamed along with it.
      const renamed = oldName.startsWith(parentName) ? was.name + oldName.slice(parentName.length) : oldName;
      return `${was.stack}::${was.types}$${oldType}::${renamed}`;
    }),
  );
  return [...own, ...inherited];
}

function partsOf(urn: string): { stack: string; types: string; name: string } {
  const [stack, project, types = "", ...name] = urn.split("::");
  return { stack: [stack, project].join("::"), types, name: name.join("::") };
}

export function packageOf(provider: pulumi.ProviderResource | undefined): string | undefined {
  return (provider as { getPackage(): string } | undefined)?.getPackage();
}
