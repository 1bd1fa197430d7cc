import * as pulumi from "@pulumi/pulumi";
import { parseWorkspaceId } from "../workspaces/workspace-id";

type Arguments = Record<string, unknown>;

/** The connection of a resource, under the argument that takes it. */
export interface Home {
  readonly workspace?: unknown;
  readonly account?: unknown;
}

const homes = new WeakMap<object, pulumi.Output<Home>>();

export function recordHome(resource: pulumi.CustomResource & Home, args: Arguments): void {
  // In a preview an output with no input is unknown, so only the inputs can tell which of the two is in use.
  const { workspace, account } = resource;
  homes.set(
    resource,
    opaque(args.account).apply((given) => (given ? { account } : { workspace })),
  );
}

/** Turns the resources given in place of ids into those ids, and takes the connection from them if none is given. */
export function resolveReferences(
  subject: string,
  args: Arguments,
  references: Readonly<Record<string, string>>,
  connections: readonly (keyof Home)[],
): Arguments {
  const given = Object.entries(references).filter(([name]) => args[name] !== undefined);
  const resolved = Object.fromEntries(Object.entries(args).filter(([name]) => !Object.hasOwn(references, name)));
  if (given.length === 0) return resolved;

  for (const [name, idField] of given) {
    if (args[idField] !== undefined) throw refusal(`${subject} has both ${name} and ${idField}. Keep one.`);
    const idOf = (value: unknown): pulumi.Output<string> | undefined => {
      if (value === undefined) return undefined;
      if (pulumi.CustomResource.isInstance(value)) return serviceIdOf(value);
      throw refusal(`${subject}: ${name} takes a resource. Give an id as ${idField}.`);
    };
    resolved[idField] = opaque(args[name]).apply((value) => (Array.isArray(value) ? value.map(idOf) : idOf(value)));
  }

  if (connections.every((key) => args[key] === undefined)) {
    const home = opaque(given.map(([name]) => args[name])).apply((values): pulumi.Output<Home> => {
      const found = (values as unknown[]).flat().map((value) => homes.get(value as object));
      return found.find(Boolean) ?? pulumi.output({});
    });
    for (const key of connections) resolved[key] = home.apply((found) => found[key]);
  }
  return resolved;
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
