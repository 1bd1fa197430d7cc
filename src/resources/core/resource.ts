import * as pulumi from "@pulumi/pulumi";
import { memoize } from "lodash";
import type { Drift } from "../../diff";
import { deferOutputs } from "../../sdk-internals/lazy-outputs";
import { settled } from "../../sdk-internals/outputs";
import { aliasUrnsOf, transformLast, withLateOptions } from "../../sdk-internals/resource-options";
import { pauseStackTraces } from "../../sdk-internals/stack-traces";
import { urnOf } from "../../sdk-internals/wire-values";
import type { Shape } from "./definition";
import { mockedResources } from "./mocked";
import { TYPE_PREFIX } from "./notes";
import { currentProgram } from "./program";
import { recordHome, refusal, resolveReferences } from "./references";
import { registrationOf } from "./registration";
import { fieldsOf } from "./shapes";
import { refuseTooDeep } from "./validation";

const CONNECTIONS = ["workspace", "account"] as const;

const definitions = new Map<string, Shape>();
const completed = new WeakSet<object>();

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
    const stopDeferring = deferOutputs((resource) => completed.has(resource));
    try {
      super(TYPE_PREFIX + definition.type, name, { ...outputsOf(definition), ...inputs }, opts);
    } catch (error) {
      // One of the program's transformations may have thrown it, so it gets at least the resource's place.
      resumeStackTraces();
      if (error instanceof Error) Error.captureStackTrace(error);
      throw error;
    } finally {
      stopDeferring();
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
  const urn = urnOf(name, type, opts.parent);
  const urns = Promise.all([urn, aliasUrnsOf(resource)]).then((found) => found.flat());
  const id = Promise.resolve(resource)
    .then((made) => settled(made.id))
    .catch(() => undefined);
  const args = Object.fromEntries(Object.entries(props).filter(([, input]) => input !== undefined));
  const request = { definition, name, urns, id, args, opts };
  const { inputs, options, lateOptions } = registrationOf(request, currentProgram());
  return { props: { ...outputsOf(definition), ...props, ...inputs }, opts: withLateOptions(options, lateOptions) };
});

/** Pulumi gives a resource an output for each key of its inputs. */
const outputsOf = memoize(({ schema, outputs = [] }: Shape): Readonly<Record<string, undefined>> => {
  const names = [...Object.keys(fieldsOf(schema) ?? {}), ...outputs, "drift"];
  return Object.fromEntries(names.map((name) => [name, undefined]));
});
