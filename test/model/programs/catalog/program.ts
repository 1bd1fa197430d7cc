import _ from "lodash";
import { UNKNOWN } from "../../../../src/diff/index.js";
import type { Declared, Program, ResourceOptions } from "../../../direct/index.js";
import type { Arrival } from "../program.js";
import { type Args, type BlueprintName, blueprintOf, fullNameIn } from "./blueprints.js";

/** One resource of a small program. */
export interface Spec {
  readonly kind: BlueprintName;
  /** Its Pulumi name. */
  readonly name: string;
  /** The Pulumi name that it had first. */
  readonly key: string;
  readonly objectName: string;
  readonly variant: number;
  readonly parent?: string;
  /** It is given its parent as a resource, as text with `dependsOn`, or as text alone. */
  readonly link: "resource" | "dependsOn" | "text";
  readonly args: Args;
  /** `args` is all that it declares. */
  readonly isLiteral?: true;
  readonly options: Pick<ResourceOptions, "retainOnDelete" | "deleteBeforeReplace" | "replacementTrigger" | "aliases">;
}

export const parentOf = (specs: readonly Spec[], { parent }: Spec) => specs.find(({ name }) => name === parent);

export const goesBy = ({ name, options }: Spec, stored: string): boolean =>
  name === stored || (options.aliases ?? []).includes(stored);

export function argsOf(specs: readonly Spec[], spec: Spec): Args {
  if (spec.isLiteral) return spec.args;
  const [blueprint, parent] = [blueprintOf(spec), parentOf(specs, spec)];
  const inherited = parent && blueprint.fromParent?.(argsOf(specs, parent));
  const pair = blueprint.pairOf?.(spec.objectName, spec.variant);
  if (pair) return { ...inherited, grants: [{ principal: pair.principal, privileges: [pair.privilege] }] };
  // A metastore has no comment.
  const args = _.omit(spec.args, spec.kind === "metastore" ? "comment" : []);
  return { name: spec.objectName, ...blueprint.variant?.(spec.variant, spec.key), ...inherited, ...args };
}

export const fullNameOf = (specs: readonly Spec[], spec: Spec): string => fullNameIn(argsOf(specs, spec));

/** The declared grants, as "object principal privilege". */
export function pairsOf(specs: readonly Spec[]): string[] {
  return specs.flatMap((spec) => {
    const [pair, parent] = [blueprintOf(spec).pairOf?.(spec.objectName, spec.variant), parentOf(specs, spec)];
    return pair && parent ? `${fullNameOf(specs, parent)} ${pair.principal} ${pair.privilege}` : [];
  });
}

/** Every parent is there, and no object is declared twice. */
export function isValid(specs: readonly Spec[]): boolean {
  const objects = specs
    .filter((spec) => blueprintOf(spec).objects)
    .map((spec) => `${blueprintOf(spec).type} ${fullNameOf(specs, spec)}`);
  const hasParents = specs.every((spec) => parentOf(specs, spec)?.kind === blueprintOf(spec).parent);
  return hasParents && _.uniq(objects).length === objects.length;
}

function withDependencies(specs: readonly Spec[], spec: Spec): Spec[] {
  const parent = spec.link === "text" ? undefined : parentOf(specs, spec);
  return parent ? [...withDependencies(specs, parent), spec] : [spec];
}

/** The resources in this order, but with each after a parent that it depends on. */
export function programOf(specs: readonly Spec[], arrivals: readonly Arrival[]): Program {
  return async (declare) => {
    const declared = new Map<string, Promise<Declared>>();
    let previous: Promise<unknown> = Promise.resolve();

    for (const spec of _.uniq(specs.flatMap((each) => withDependencies(specs, each)))) {
      const blueprint = blueprintOf(spec);
      const arrival = arrivals[declared.size % arrivals.length];
      if (arrival === "made later") await previous;

      const parent = spec.link === "text" ? undefined : declared.get(spec.parent ?? "");
      const args = argsOf(specs, spec);
      const inputsFrom: Record<string, Promise<unknown>> = {};
      if (parent && spec.link === "resource") {
        // A resource that failed has no outputs, and so what is made of them is not known.
        const given = parent.then((outputs) => (outputs.name ? blueprint.fromParent?.(outputs) : undefined), _.noop);
        for (const field of Object.keys(blueprint.fromParent?.({}) ?? {})) {
          args[field] = given.then((all) => all?.[field] ?? UNKNOWN);
          inputsFrom[field] = parent;
        }
      }
      const reachedAfter = arrival === "at once" ? undefined : previous;
      const options = { ...spec.options, dependsOn: _.compact([parent]), inputsFrom, reachedAfter };
      const result = declare(blueprint.type, spec.name, args, options);
      declared.set(spec.name, result);
      previous = result;
    }
    await Promise.all(declared.values());
  };
}
