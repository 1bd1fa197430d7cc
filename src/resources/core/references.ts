import * as pulumi from "@pulumi/pulumi";
import { isEqual, isPlainObject, isUndefined, omitBy } from "lodash";
import { type JsonObject, parsePath, type Path } from "../../diff";
import { lazyOutput } from "../../sdk-internals/lazy-outputs";
import { parseWorkspaceId } from "../workspace-id";
import { listed } from "./checks";
import { changedAt, plainlyAt } from "./nested";
import { expectedToBe } from "./plain-values";

type Arguments = Record<string, unknown>;

/** The connection of a resource, under the argument that takes it. */
export interface Home {
  readonly workspace?: unknown;
  readonly account?: unknown;
}

/** An argument that names another object. */
export interface Reference {
  /** The types of resource that manage such an object, each with the value that it gives: `"id"`, or an argument. */
  readonly to: Readonly<Record<string, string>>;
  /** The argument beside it that takes such a resource instead, or a list of them. */
  readonly as?: string;
  /** That argument is also one of the schema's connections, and stays where it is given a connection. */
  readonly orConnection?: true;
  /** The argument itself takes such a resource, as well as the value. */
  readonly takesResource?: true;
  /** What the argument puts before that value, by type, as `groups/` goes before a group's name in a rule set. */
  readonly prefixes?: Readonly<Record<string, string>>;
  /** The types whose resource is refused unless it is an account's, each with the reason and what to do. */
  readonly accountOnly?: Readonly<Record<string, string>>;
  /** That object holds this one, and may be made again under the same value. See `holds` of its definition. */
  readonly holds?: true;
  /** The value is a dotted name, and it is the names before its dots that are meant, as `a` and `a.b` are by `a.b.c`. */
  readonly isOfAncestors?: true;
  /** The rules of that resource which the block around this argument breaks. Both may hold unknown values. */
  readonly conflicts?: (block: JsonObject, other: JsonObject) => Conflict[];
}

export interface Conflict {
  /** The field, from the block down. */
  readonly path: readonly (string | number)[];
  /** What the rule asks. It reads on from the field's name, and does not quote the field's value. */
  readonly demand: string;
  /** The rule's name. */
  readonly rule: string;
}

/** By the path of the argument, in which `*` is any entry. */
export type References = Readonly<Record<string, Reference>>;

/** The arguments that take a resource: where each is, and the argument beside it that it stands for. */
export function resourceArguments(references: References = {}): (Reference & { path: Path; field: string })[] {
  return Object.entries(references).flatMap(([text, reference]) => {
    const path = parsePath(text);
    const field = path.at(-1) ?? "";
    return reference.as === undefined ? [] : [{ ...reference, path: [...path.slice(0, -1), reference.as], field }];
  });
}

const homes = new WeakMap<object, pulumi.Output<Home>>();
const types = new WeakMap<object, string>();
const declarations = new WeakMap<object, Arguments>();

export function recordHome(resource: pulumi.CustomResource & Home, type: string, args: Arguments): void {
  types.set(resource, type);
  declarations.set(resource, args);
  // In a preview an output with no input is unknown, so only the inputs can tell which of the two is in use.
  const { workspace, account } = resource;
  homes.set(
    resource,
    lazyOutput((): pulumi.Output<Home> => opaque(args.account).apply((given) => (given ? { account } : { workspace }))),
  );
}

/** Turns the resources given in place of ids into those ids, and takes the connection from them if none is given. */
export function resolveReferences(
  subject: string,
  args: Arguments,
  references: References,
  schemaConnections: readonly (keyof Home)[],
): Arguments {
  const taking = resourceArguments(references);
  const connections = schemaConnections.filter(
    (key) => !taking.some(({ as: name, orConnection }) => orConnection && name === key),
  );
  // One resource may stand for several arguments, as a schema does for its own name and its catalog's.
  const isLastOfItsName = ({ path }: (typeof taking)[number], index: number): boolean =>
    taking.findLastIndex((other) => isEqual(other.path, path)) === index;
  const takingEither = Object.entries(references)
    .filter(([, { takesResource }]) => takesResource)
    .map(([text, reference]) => ({ ...reference, path: parsePath(text) }));
  // A block that has the name of the resource that it takes may be that resource: `query: q` for `query: { query: q }`.
  const inBlocks = taking
    .filter(({ path }) => path.at(-2) === path.at(-1))
    .reduce(
      (inputs, { path, as: name = "" }) =>
        changedAt(inputs, path.slice(0, -1), (value) =>
          pulumi.CustomResource.isInstance(value) ? { [name]: value } : value,
        ) as Arguments,
      args,
    );
  const withValues = takingEither.reduce(
    (inputs, { path, ...reference }) =>
      changedAt(inputs, path, (value) =>
        pulumi.CustomResource.isInstance(value) ? valueOfResource(subject, path.at(-1) ?? "", reference, value) : value,
      ) as Arguments,
    { ...inBlocks },
  );
  const resolved = taking.reduce(
    (inputs, each, index) =>
      changedAt(inputs, each.path.slice(0, -1), (block) => {
        if (each.orConnection) return withValueOrConnection(subject, block as Arguments, each);
        const filled = withValue(subject, block, each);
        if (!isPlainObject(filled) || !isLastOfItsName(each, index)) return filled;
        const { [each.as ?? ""]: _resource, ...rest } = filled as Arguments;
        return rest;
      }) as Arguments,
    withValues,
  );

  // Waiting for an output that may hold a resource would leave the connection unknown whenever that output is.
  const given = [
    ...taking.flatMap(({ path }) => plainlyAt(inBlocks, path)),
    ...takingEither.flatMap(({ path }) => plainlyAt(args, path).filter((value) => mayBring(connections, path, value))),
  ];
  if (given.length > 0 && connections.every((key) => args[key] === undefined)) {
    const home = opaque(given).apply((values): pulumi.Output<Home> => {
      const found = (values as unknown[]).flat().map((value) => homes.get(value as object));
      return found.find(Boolean) ?? pulumi.output({});
    });
    for (const key of connections) resolved[key] = home.apply((found) => found[key]);
  }
  return resolved;
}

/** Whether the value of an argument that takes either may bring a connection. An output in a list is not waited for. */
function mayBring(connections: readonly (keyof Home)[], path: Path, value: unknown): boolean {
  if (pulumi.CustomResource.isInstance(value)) return connections.includes("account") || !isInAccount(value);
  return path.length === 1 && (pulumi.Output.isInstance(value) || value instanceof Promise);
}

function withValue(subject: string, block: unknown, reference: Reference & { field: string }): unknown {
  if (!isPlainObject(block)) return block;
  const { as: name = "", field } = reference;
  const rest = block as Arguments;
  const given = rest[name];
  if (given === undefined) return rest;
  if (rest[field] !== undefined) throw refusal(`${subject} has both ${name} and ${field}. Keep one.`);
  const valueOf = (value: unknown): unknown => {
    if (value === undefined) return undefined;
    if (!pulumi.CustomResource.isInstance(value))
      throw refusal(`${subject}: ${name} takes a resource. Give an id as ${field}.`);
    return valueOfResource(subject, name, reference, value);
  };
  // A resource that is given plainly is judged at once, so that the error comes from the line that gave it.
  if (pulumi.CustomResource.isInstance(given)) return { ...rest, [field]: valueOf(given) };
  return {
    ...rest,
    [field]: opaque(given).apply((value) => (Array.isArray(value) ? value.map(valueOf) : valueOf(value))),
  };
}

function withValueOrConnection(subject: string, args: Arguments, reference: Reference & { field: string }): Arguments {
  const { as: name = "", field } = reference;
  const { [name]: given, ...rest } = args;
  if (given === undefined || isPlainObject(given)) return args;
  if (pulumi.CustomResource.isInstance(given))
    return { ...(withValue(subject, args, reference) as object), [name]: undefined };
  const either = opaque(given).apply((value) => withValueOrConnection(subject, { [name]: value }, reference));
  // A token in the connection is no reason for the value to be a secret.
  const value = pulumi.unsecret(either.apply((found) => found[field]));
  return { [field]: value, ...omitBy(rest, isUndefined), [name]: either.apply((found) => found[name]) };
}

function valueOfResource(
  subject: string,
  name: string,
  { to, accountOnly, takesResource, prefixes }: Reference,
  resource: pulumi.CustomResource,
): unknown {
  const type = types.get(resource);
  // A resource of another package is taken at its word.
  if (type === undefined) return serviceIdOf(resource);
  const gives = to[type];
  if (gives === undefined)
    throw refusal(
      `${subject}: ${name} takes ${listed(Object.keys(to), "or")}, and is given ${type}. Pass the right resource.`,
    );
  const objection = isInAccount(resource) ? undefined : accountOnly?.[type];
  if (objection !== undefined) throw refusal(`${subject}: ${name} is given a workspace's ${type}. ${objection}`);
  if (gives === "id") return serviceIdOf(resource);
  const prefix = prefixes?.[type] ?? "";
  const plain = Reflect.get(resource, gives) as pulumi.Output<string>;
  const output = prefix ? pulumi.concat(prefix, plain) : plain;
  const declared = declarations.get(resource)?.[gives];
  return takesResource && typeof declared === "string" ? expectedToBe(output, prefix + declared) : output;
}

export function typeOf(resource: pulumi.Resource): string | undefined {
  return types.get(resource);
}

function isInAccount(resource: pulumi.CustomResource): boolean {
  return declarations.get(resource)?.account !== undefined;
}

/** A workspace's Pulumi id holds its address too, and the services take its number alone. */
function serviceIdOf(resource: pulumi.CustomResource): pulumi.Output<string> {
  return resource.id.apply((id) => parseWorkspaceId(id)?.workspaceId ?? id);
}

function opaque(input: unknown): pulumi.OutputInstance<unknown> {
  return pulumi.output(input as object);
}

/** An error that Pulumi prints without a stack trace. */
export function refusal(message: string): Error {
  return new pulumi.ResourceError(message, undefined, true);
}
