import type { Name, PrincipalDetails, Principals } from "../api/access/principals";
import type { PrincipalKind } from "../api/access/scim";
import type { Runtime } from "../api/runtime";
import type { AccountConnection, WorkspaceConnection } from "../resources/connections";
import { theOnly } from "./lookup";

interface Level {
  readonly workspace?: WorkspaceConnection;
  readonly account?: AccountConnection;
}

const LABELS: Record<PrincipalKind, string> = {
  users: "user",
  servicePrincipals: "service principal",
  groups: "group",
};

export async function principalsAt(
  { workspace, account }: Level,
  kind: PrincipalKind,
  runtime: Runtime,
): Promise<Principals> {
  const [{ accountClient, workspaceClient }, { scimOf }] = await Promise.all([
    import("../api/databricks.js"),
    import("../api/access/scim.js"),
  ]);
  return scimOf(account ? accountClient(runtime, account) : workspaceClient(runtime, workspace), account)[kind];
}

/**
 * The one principal of an id or a name. It does not go through the handler, whose reads show no members or groups and
 * are refused to a caller who is not an admin.
 */
export async function findPrincipal(
  level: Level,
  kind: PrincipalKind,
  by: string | Name,
  runtime: Runtime,
): Promise<PrincipalDetails> {
  const found = await (await principalsAt(level, kind, runtime)).lookup.find(by);
  const what = `${LABELS[kind]} of that ${typeof by === "string" ? "id" : by.attribute} in the ${level.account ? "account" : "workspace"}`;
  const principal = theOnly(found, what, ({ id }) => id);
  // Paths and grants are made from this name, so a result without it would be wrong.
  if (kind !== "groups" && (principal.userName ?? principal.applicationId) === undefined) {
    const name = kind === "users" ? "userName" : "applicationId";
    throw new Error(`The workspace hides the ${name} of that ${LABELS[kind]}. Look it up by ${name}, or as an admin.`);
  }
  return principal;
}

/** A user name up to its `@`, fit for use in the names of other objects. */
export function alphanumericOf(userName: string): string {
  return userName.replace(/@.*/s, "").replace(/\W/g, "_").toLowerCase();
}
