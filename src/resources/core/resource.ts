import * as pulumi from "@pulumi/pulumi";
import type { Drift } from "../../diff";
import { settled } from "../../sdk-internals/outputs";
import { aliasUrnsOf, transformLast, withLateOptions } from "../../sdk-internals/resource-options";
import type { Shape } from "./definition";
import { mockedResources } from "./mocked";
import { TYPE_PREFIX } from "./notes";
import { currentProgram } from "./program";
import { recordHome, refusal, resolveReferences } from "./references";
import { registrationOf } from "./registration";
import { fieldsOf } from "./shapes";
import { pauseStackTraces } from "./stack-traces";
import { refuseTooDeep } from "./validation";

const CONNECTIONS = ["workspace", "account"] as const;

const definitions = new Map<string, Shape>();
const completed = new WeakSet<pulumi.Resource>();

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
    const subject = `${definition.type} "${name}"`;
    refuseTooDeep(subject, args);
    const connections = CONNECTIONS.filter((key) => fieldsOf(definition.schema)?.[key]);
    const inputs = resolveReferences(subject, { ...args }, definition.references ?? {}, connections);
    definitions.set(TYPE_PREFIX + definition.type, definition);

    const resumeStackTraces = pauseStackTraces();
    try {
      super(TYPE_PREFIX + definition.type, name, { ...outputsOf(definition), ...inputs }, opts);
    } catch (error) {
      // One of the program's transformations may have thrown it, so it gets at least the resource's place.
      resumeStackTraces();
      if (error instanceof Error) Error.captureStackTrace(error);
      throw error;
    }
    resumeStackTraces();
    if (!completed.has(this))
      throw refusal(
        `${subject}: this version of @pulumi/pulumi is too new for pulumi-plumbline. Upgrade that package.`,
      );
    const { type, nameField } = definition;
    recordHome(this, type, nameField === undefined ? inputs : { ...inputs, [nameField]: inputs[nameField] ?? name });
  }
}

// The program's transformations may change any argument or option, so what depends on those is worked out after them.
transformLast(Resource.prototype, ({ resource, type, name, props, opts }) => {
  const definition = definitions.get(type);
  if (!definition || !(resource instanceof Resource)) return undefined;
  completed.add(resource);
  mockedResources()?.set(resource, { definition, args: props });
  // As an output, the URN would depend on the parent, and siblings inside a component would wait for each other.
  const urn = settled(pulumi.createUrn(name, type, opts.parent));
  const urns = Promise.all([urn, aliasUrnsOf(resource)]).then((found) => found.flat());
  const id = Promise.resolve(resource)
    .then((made) => settled(made.id))
    .catch(() => undefined);
  const request = { definition, name, urns, id, args: props, opts };
  const { inputs, options, lateOptions } = registrationOf(request, currentProgram());
  return { props: { ...outputsOf(definition), ...inputs }, opts: withLateOptions(options, lateOptions) };
});

/** Pulumi gives a resource an output for each key of its inputs. */
function outputsOf({ schema, outputs = [] }: Shape): Record<string, undefined> {
  const names = [...Object.keys(fieldsOf(schema) ?? {}), ...outputs, "drift"];
  return Object.fromEntries(names.map((name) => [name, undefined]));
}
