import * as pulumi from "@pulumi/pulumi";
import { difference } from "lodash";
import { formatPath, type JsonObject, parsePath } from "../../diff";
import { isProtected, packageOf } from "../../sdk-internals/resource-options";
import type { Claim } from "./claims";
import type { Context } from "./context";
import type { Shape } from "./definition";
import { DYNAMIC_PACKAGE } from "./foreign-providers";
import { fieldsOf } from "./shapes";

type Options = pulumi.CustomResourceOptions;

/** The options that the engine gets. Those that it would get wrong for a dynamic resource are left to the provider. */
export function engineOptions(definition: Shape, opts: Options, { withholdsReplaceWith }: Context): Options {
  const secretOutputs = definition.outputs?.filter((output) => definition.secrets?.includes(output)) ?? [];
  return {
    ...opts,
    // The engine cannot import a dynamic resource, so the provider adopts it instead.
    import: undefined,
    // After a failure the engine would act on `"*"` by itself, past the provider's guards.
    replaceOnChanges: undefined,
    ignoreChanges: opts.ignoreChanges?.flatMap((path) => ignoredByEngine(definition, path)),
    provider: packageOf(opts.provider) === DYNAMIC_PACKAGE ? opts.provider : undefined,
    additionalSecretOutputs: [...(opts.additionalSecretOutputs ?? []), ...secretOutputs],
    ...(withholdsReplaceWith !== undefined && { replaceWith: undefined, dependsOn: withReplaceWith(opts) }),
  };
}

/** What the provider needs to know of the options, beyond what state keeps. `args` holds what is known at once. */
export function optionsContext(definition: Shape, opts: Options, args: JsonObject, claim: Claim | undefined): Context {
  const obstacles = [
    opts.protect ?? isProtected(opts.parent),
    opts.retainOnDelete,
    opts.deleteBeforeReplace,
    opts.deletedWith,
    opts.import,
    // A replacement would take the values that are to be ignored.
    opts.ignoreChanges?.length,
  ];
  return {
    isRetained: opts.retainOnDelete,
    canDeleteLast: !obstacles.some(Boolean),
    hasParent: opts.parent !== undefined,
    withholdsReplaceWith: opts.replaceWith?.length ? guardOf(definition, opts, args, claim) : undefined,
  };
}

/** With `replaceWith` the engine may delete a resource before any call that could refuse, so a guarded one goes without. */
function guardOf(
  { schema, holdsData }: Shape,
  opts: Options,
  args: JsonObject,
  claim: Claim | undefined,
): string | undefined {
  if (opts.import !== undefined) return "it has the import option";
  const isGuarded = fieldsOf(schema)?.allowReplace && (holdsData?.(args) ?? true);
  if (isGuarded && args.allowReplace !== true) return "allowReplace is not plainly true";
  if (fieldsOf(schema)?.forceDestroy && args.forceDestroy !== true) return "forceDestroy is not plainly true";
  // An object that has a name to itself takes nothing along that another resource could not put back.
  const isShared = claim?.isIrreversible && !fieldsOf(schema)?.ifExists;
  return isShared ? "it could remove for good what others declare" : undefined;
}

/** `replaceWith` also orders the resource after the others, and that still holds. */
function withReplaceWith({ dependsOn = [], replaceWith = [] }: Options): Options["dependsOn"] {
  return pulumi.output(dependsOn).apply((given) => [given, replaceWith].flat());
}

/**
 * The engine's `"*"` would cover the hidden inputs too, so it is given the arguments by name. It would take a withheld
 * one out of the new inputs, as state lacks it.
 */
function ignoredByEngine({ schema, withheld = [] }: Shape, text: string): string[] {
  const [first, ...rest] = parsePath(text);
  if (first !== "*") return difference([text], withheld);
  const below = rest.map((step) => (step === "*" ? "[*]" : formatPath(["x", step]).slice(1))).join("");
  return difference(Object.keys(fieldsOf(schema) ?? {}), withheld).map((field) => field + below);
}
