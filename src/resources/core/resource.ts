import * as pulumi from "@pulumi/pulumi";
import isEmpty from "lodash/isEmpty";
import omitBy from "lodash/omitBy";
import type { Drift, Path } from "../../diff";
import { settled } from "../../sdk-internals/outputs";
import type { Definition } from "./definition";
import { unlessFailed } from "./failed-inputs";
import { loaderOf, NOTES } from "./notes";
import { recordHome, refusal, resolveReferences } from "./references";
import { secretPathsIn, withSecretsMarked } from "./secrets";
import { fieldsOf } from "./shapes";
import { pauseStackTraces } from "./stack-traces";
import { refuseTooDeep } from "./validation";

const CONNECTIONS = ["workspace", "account"] as const;

/** What every resource of this library is: a dynamic resource whose provider is the installed package. */
export abstract class Resource extends pulumi.CustomResource {
  /** Where the object was last seen to differ from what is declared, and any work that is left to do. */
  declare readonly drift: pulumi.Output<(Drift | { readonly task: string })[]>;

  protected constructor(
    definition: Shape,
    name: string,
    args: object | undefined,
    opts: pulumi.CustomResourceOptions = {},
  ) {
    const type = `pulumi-nodejs:dynamic/plumbline:${definition.type}`;
    const fields = Object.keys(fieldsOf(definition.schema) ?? {});
    const inputs = inputsOf(definition, name, { ...args }, opts);
    const outputs = Object.fromEntries(
      [...fields, ...(definition.outputs ?? []), "drift"].map((key) => [key, undefined]),
    );
    const secrets = secretPathsIn(inputs);
    const notes = notesOf(type, name, secrets, opts);
    const props = {
      ...outputs,
      ...unlessFailed(inputs, secrets),
      __provider: loaderOf(definition.type),
      [NOTES]: notes,
    };

    const resumeStackTraces = pauseStackTraces();
    try {
      super(type, name, props, optionsOf(definition, opts));
    } catch (error) {
      // One of the program's transformations may have thrown it, so it gets at least the resource's place.
      resumeStackTraces();
      if (error instanceof Error) Error.captureStackTrace(error);
      throw error;
    }
    resumeStackTraces();
    recordHome(this, inputs);
  }
}

/** The parts of a definition that the class needs, whatever its arguments. */
export interface Shape extends Pick<
  Definition<unknown>,
  "type" | "schema" | "spelling" | "outputs" | "secrets" | "computed" | "withheld"
> {
  readonly references?: Readonly<Record<string, string>>;
  readonly clashes?: unknown;
}

function inputsOf(
  definition: Shape,
  name: string,
  args: Record<string, unknown>,
  opts: pulumi.CustomResourceOptions,
): Record<string, unknown> {
  const subject = `${definition.type} "${name}"`;
  refuseTooDeep(subject, args);
  const connections = CONNECTIONS.filter((key) => fieldsOf(definition.schema)?.[key]);
  const inputs = resolveReferences(subject, args, definition.references ?? {}, connections);

  const official = isOfficial(opts.provider) || opts.parent?.getProvider("databricks:index:Resource") !== undefined;
  if (official && connections.length > 0 && connections.every((key) => inputs[key] === undefined)) {
    throw refusal(
      `${subject} is given or inherits a provider of @pulumi/databricks, whose host it cannot see, and would go to the wrong one. ` +
        `Pass ${connections.join(" or ")}: { … } instead.`,
    );
  }

  // The engine marks a checked input secret only if the program gave a secret under that key.
  for (const [field, sources] of Object.entries(definition.computed ?? {})) {
    inputs[field] = pulumi.all(sources.map((source) => inputs[source])).apply(() => "");
  }

  return withSecretsMarked(definition, inputs);
}

function optionsOf(definition: Shape, opts: pulumi.CustomResourceOptions): pulumi.CustomResourceOptions {
  const checksName = fieldsOf(definition.schema)?.ifExists !== undefined;
  const secretOutputs = definition.outputs?.filter((output) => definition.secrets?.includes(output)) ?? [];
  return {
    ...opts,
    // The engine cannot import a dynamic resource, so the provider adopts it instead.
    import: undefined,
    // State lacks these, so the engine would take them out of the new inputs too.
    ignoreChanges: opts.ignoreChanges?.filter((path) => !definition.withheld?.includes(path)),
    provider: isOfficial(opts.provider) ? undefined : opts.provider,
    // Otherwise `--replace` would find the name taken.
    deleteBeforeReplace: opts.deleteBeforeReplace ?? (checksName && !definition.clashes ? true : undefined),
    additionalSecretOutputs: [...(opts.additionalSecretOutputs ?? []), ...secretOutputs],
  };
}

async function notesOf(
  type: string,
  name: string,
  secretPaths: Promise<Path[]>,
  opts: pulumi.CustomResourceOptions,
): Promise<object> {
  // As an output, the URN would depend on the parent, and siblings inside a component would wait for each other.
  const [urn, secrets] = await Promise.all([
    settled(pulumi.createUrn(name, type, opts.parent)),
    secretPaths.catch(() => undefined),
  ]);
  if (!secrets) return { urn, hasFailedInput: true };
  const { ignoreChanges, replaceOnChanges, customTimeouts } = opts;
  return omitBy(
    { urn, secrets, ignoreChanges, replaceOnChanges, timeouts: customTimeouts, import: opts.import },
    isEmpty,
  );
}

function isOfficial(provider: pulumi.ProviderResource | undefined): boolean {
  return (provider as { getPackage(): string } | undefined)?.getPackage() === "databricks";
}
