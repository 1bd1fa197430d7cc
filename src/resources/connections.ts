import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { conditional, isObject, member, option, type Rule, type Value } from "../diff";
import { lazyOutput } from "../sdk-internals/lazy-outputs";
import { text } from "./core";

export const authSchema = z.strictObject({
  /** The one sign-in method to use, such as `"oauth-m2m"`. Default: the first that is set up. */
  type: text.optional(),
  /** A profile of `~/.databrickscfg`. */
  profile: text.optional(),
  /** The client to sign in as. Its secret comes from config, the environment or a profile. */
  clientId: text.optional(),
  /** The Microsoft Entra tenant. */
  tenantId: text.optional(),
  /** The audience of an OIDC token. */
  audience: text.optional(),
  /** A token to use as it is. Unlike other credentials it is kept in state, always encrypted. */
  token: text.optional(),
});

export const workspaceConnectionSchema = z.strictObject({
  /** The workspace's address, as in the browser. */
  host: text,
  /** The workspace's numeric id. It tells apart workspaces that share a host. */
  workspaceId: z.string().regex(/^\d+$/, "must hold digits only").optional(),
  /** The account that holds the workspace. */
  accountId: text.optional(),
  /** The ARM id of an Azure workspace. */
  azureResourceId: text.optional(),
  /** Which identity to use. Default: what Pulumi config, the environment or `~/.databrickscfg` gives. */
  auth: authSchema.optional(),
});

export const accountConnectionSchema = z.strictObject({
  /** The id of the Databricks account. */
  accountId: text,
  /** The account console's address. Default: the configured one, or else that of AWS. */
  host: text.optional(),
  /** Which identity to use. Default: what Pulumi config, the environment or `~/.databrickscfg` gives. */
  auth: authSchema.optional(),
});

/** Which identity signs in. It names credentials and, but for `token`, holds none. */
export type Auth = z.infer<typeof authSchema>;

/** Where a workspace is. A plain value, so it can cross stacks and cannot cause a dependency cycle. */
export type WorkspaceConnection = z.infer<typeof workspaceConnectionSchema>;

/** Where a Databricks account is. */
export type AccountConnection = z.infer<typeof accountConnectionSchema> & { workspaceId?: never };

export const workspaceField = {
  /** The workspace. Default: the one that Pulumi config, the environment or `~/.databrickscfg` names, which is then recorded. */
  workspace: workspaceConnectionSchema.optional(),
};

export const accountField = {
  /** The account. Default: the one that Pulumi config, the environment or `~/.databrickscfg` names, which is then recorded. */
  account: (accountConnectionSchema as z.ZodType<AccountConnection>).optional(),
};

/** Whether two connections lead to one workspace or account: by id where both have one, and else by host. */
export function isSamePlace(a: Value, b: Value): boolean {
  if (!isObject(a) || !isObject(b)) return a === b;
  const key = member(a, "workspaceId") !== undefined && member(b, "workspaceId") !== undefined ? "workspaceId" : "host";
  return member(a, key) === member(b, key);
}

function connectionRule(reason: string, isSame: (a: Value, b: Value) => boolean): Rule {
  const moves = (from: Value, to: Value): boolean => from !== undefined && to !== undefined && !isSame(from, to);
  return { ...option(), ...conditional(reason, (from, to) => (moves(from, to) ? "replace" : "none")) };
}

export const workspaceRule: Rule = connectionRule("an object cannot move to another workspace", isSamePlace);

export const accountRule: Rule = connectionRule(
  "an object cannot move to another account",
  (a, b) => member(a, "accountId") === member(b, "accountId"),
);

/** What to write in place of the argument by which `@pulumi/databricks` picks a workspace. */
export const INSTEAD_OF_PROVIDER_CONFIG: Readonly<Record<string, string>> = {
  "*.providerConfig": "Give the resource workspace: { host, workspaceId } instead.",
};

/** The address of an object's page in its workspace. A token in the connection does not make it a secret. */
export function pageIn(
  connection: pulumi.Output<WorkspaceConnection>,
  section: string,
  id: pulumi.Output<string>,
): pulumi.Output<string> {
  return lazyOutput(() =>
    pulumi.all([pulumi.unsecret(connection), id]).apply(([workspace, objectId]) => {
      // Under `setMocks` no provider runs to record the default workspace.
      const { host = "", workspaceId } = (workspace as WorkspaceConnection | undefined) ?? {};
      return `${host}/${section}/${encodeURIComponent(objectId)}${workspaceId ? `?o=${workspaceId}` : ""}`;
    }),
  );
}
