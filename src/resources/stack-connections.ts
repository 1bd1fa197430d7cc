import * as pulumi from "@pulumi/pulumi";
import { get, isEmpty, pick } from "lodash";
import type { z } from "zod";
import { compact, isObject, type JsonObject } from "../diff";
import {
  type AccountConnection,
  accountConnectionSchema,
  type Auth,
  type WorkspaceConnection,
  workspaceConnectionSchema,
} from "./connections";
import { faultsIn, type Inputs, listed, refusal } from "./core";

interface ConnectionType {
  readonly name: string;
  readonly schema: z.ZodObject;
  /** What the other stack should export. */
  readonly example: string;
  /** Why a value is a connection of the other kind, if it is. */
  readonly mixUp: (value: JsonObject) => string | undefined;
}

const WORKSPACE: ConnectionType = {
  name: "a workspace's connection",
  schema: workspaceConnectionSchema,
  example: "a workspace's connection output, or { host, workspaceId }",
  mixUp: ({ accountId, workspaceId, azureResourceId }) =>
    accountId !== undefined && (workspaceId ?? azureResourceId) === undefined
      ? "it has an accountId and no workspaceId, as an account's does. Read that with accountFrom."
      : undefined,
};

const ACCOUNT: ConnectionType = {
  name: "an account's connection",
  schema: accountConnectionSchema,
  example: "{ accountId, host }",
  mixUp: ({ workspaceId, azureResourceId }) =>
    (workspaceId ?? azureResourceId) === undefined ? undefined : "it names a workspace. Read that with workspaceFrom.",
};

/**
 * The workspace connection that another stack exports. Only its address and any token are taken, since that stack's
 * profile or client need not exist here: `auth` says who signs in from this one.
 *
 * @example
 * const workspace = workspaceFrom(new pulumi.StackReference("acme/platform/prod"), "connection");
 */
export function workspaceFrom(
  stack: pulumi.StackReference,
  output: string,
  auth?: pulumi.Input<Inputs<Auth>>,
): pulumi.Output<WorkspaceConnection> {
  return connectionFrom(WORKSPACE, stack, output, auth) as pulumi.Output<WorkspaceConnection>;
}

/**
 * The account connection that another stack exports. Like {@link workspaceFrom}, it takes only the address and any token.
 *
 * @example
 * const account = accountFrom(new pulumi.StackReference("acme/platform/prod"), "account");
 */
export function accountFrom(
  stack: pulumi.StackReference,
  output: string,
  auth?: pulumi.Input<Inputs<Auth>>,
): pulumi.Output<AccountConnection> {
  return connectionFrom(ACCOUNT, stack, output, auth) as pulumi.Output<AccountConnection>;
}

function connectionFrom(
  kind: ConnectionType,
  stack: pulumi.StackReference,
  output: string,
  auth: unknown,
): pulumi.Output<unknown> {
  const exported = stack.getOutput(output) as pulumi.Output<unknown>;
  const parts = pulumi.all([stack.name, exported, auth as Auth | undefined]);
  return parts.apply(([stackName, value, own]: [string, unknown, Auth | undefined]): unknown => {
    const wayOut = `Have that stack export ${kind.example}, and deploy it.`;
    if (value == null) {
      return stack.outputs.apply((outputs) => {
        const names = listed(Object.keys(outputs)) || "none";
        throw refusal(`Stack "${stackName}" has no output "${output}" (it has ${names}). ${wayOut}`);
      });
    }
    const wrong = (why: string): Error =>
      refusal(`The output "${output}" of stack "${stackName}" is not ${kind.name}: ${why}`);
    if (!isObject(value)) throw wrong(`it is not an object. ${wayOut}`);
    const mixUp = kind.mixUp(compact(value));
    if (mixUp !== undefined) throw wrong(mixUp);

    // Fields that a newer version of this library exports are passed over.
    const address = pick(value, Object.keys(kind.schema.shape));
    const taken = compact({ ...address, auth: { token: get(value, "auth.token") } });
    const faults = faultsIn({ schema: kind.schema }, taken);
    if (faults.length > 0) throw wrong(`${faults.join(" ")} ${wayOut}`);

    const { auth: token, ...place } = taken;
    // An identity that is named here would lose to the other stack's token.
    const identity = isEmpty(compact({ ...own })) ? token : own;
    return isEmpty(identity) ? place : { ...place, auth: identity };
  });
}
