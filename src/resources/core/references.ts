import * as pulumi from "@pulumi/pulumi";
import isPlainObject from "lodash/isPlainObject";
import { parsePath } from "../../diff";
import { parseWorkspaceId } from "../workspaces/workspace-id";
import { changedAt, plainlyAt } from "./nested";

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
  const resolved = Object.entries(references).reduce(
    (inputs, [text, idField]) => {
      const path = parsePath(text);
      return changedAt(inputs, path.slice(0, -1), (holder) =>
        withId(subject, holder, path.at(-1) ?? "", idField),
      ) as Arguments;
    },
    { ...args },
  );

  // Waiting for an output that may hold a resource would leave the connection unknown whenever that output is.
  const given = Object.keys(references).flatMap((text) => plainlyAt(args, parsePath(text)));
  if (given.length > 0 && connections.every((key) => args[key] === undefined)) {
    const home = opaque(given).apply((values): pulumi.Output<Home> => {
      const found = (values as unknown[]).flat().map((value) => homes.get(value as object));
      return found.find(Boolean) ?? pulumi.output({});
    });
    for (const key of connections) resolved[key] = home.apply((found) => found[key]);
  }
  return resolved;
}

function withId(subject: string, holder: unknown, name: string, idField: string): unknown {
  if (!isPlainObject(holder)) return holder;
  const { [name]: given, ...rest } = holder as Arguments;
  if (given === undefined) return rest;
  if (rest[idField] !== undefined) throw refusal(`${subject} has both ${name} and ${idField}. Keep one.`);
  const idOf = (value: unknown): pulumi.Output<string> | undefined => {
    if (value === undefined) return undefined;
    if (pulumi.CustomResource.isInstance(value)) return serviceIdOf(value);
    throw refusal(`${subject}: ${name} takes a resource. Give an id as ${idField}.`);
  };
  return { ...rest, [idField]: opaque(given).apply((value) => (Array.isArray(value) ? value.map(idOf) : idOf(value))) };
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
