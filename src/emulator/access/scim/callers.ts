import type { Kernel } from "../../kernel/kernel";
import { findOne } from "../../kernel/lookup";
import { refusal } from "../../kernel/reply";
import type { Principal } from "../../kernel/tokens";
import type { Workspace } from "../../kernel/workspace";
import { identitiesOf, type Identity } from "./identities";
import { rosterOf } from "./roster";

export interface SignInOptions {
  /** With `false`, `GET /Me` gives 403, as it does for some service principals. */
  mayReadSelf?: boolean;
}

export interface CallerHandles {
  /**
   * The variables that sign a program in to this workspace as one of its users or service principals, given by user name,
   * application id or id. That caller is an admin only while it is in `admins`. Use them over `env`.
   */
  signInAs(
    nameOrId: string,
    options?: SignInOptions,
  ): { DATABRICKS_HOST: string; DATABRICKS_TOKEN: string; DATABRICKS_WORKSPACE_ID?: string };
}

const signedIn = new WeakMap<Principal, SignInOptions & { identity: Identity }>();

export const mayReadSelf = (principal: Principal): boolean => signedIn.get(principal)?.mayReadSelf ?? true;

/** A caller who was deactivated, or who has left the workspace, is no longer let in. */
export function guardCallers(kernel: Kernel): void {
  kernel.guards.push((call) => {
    const caller = signedIn.get(call.principal);
    if (!caller) return;
    if (!rosterOf(call.workspace).get(caller.identity.id)?.active)
      throw refusal(403, "PERMISSION_DENIED", "Invalid access token.", "numericCode");
    // One token may open the account and several workspaces, and each has admins of its own.
    call.principal = callerIn(call.workspace, caller.identity, caller);
  });
}

function callerAs(identity: Identity, isAdmin: () => boolean, options?: SignInOptions): Principal {
  const principal: Principal = {
    name: identity.name,
    kind: identity.kind === "user" ? "user" : "servicePrincipal",
    get isAdmin() {
      return isAdmin();
    },
  };
  signedIn.set(principal, { ...options, identity });
  return principal;
}

function callerIn(workspace: Workspace, identity: Identity, options?: SignInOptions): Principal {
  const roster = rosterOf(workspace);
  return callerAs(identity, () => roster.isWithin(identity, roster.admins), options);
}

/** A caller who is an admin of the account only while it has `account_admin`, itself or through a group. */
export function accountCaller(kernel: Kernel, identity: Identity): Principal {
  const identities = identitiesOf(kernel);
  const hasRole = (): boolean => identities.withGroups(identity).some(({ roles }) => roles.has("account_admin"));
  return callerAs(identity, () => identities.get(identity.id)?.active === true && hasRole());
}

export function callerHandles(kernel: Kernel, workspace: Workspace): CallerHandles {
  const { id: workspaceId } = workspace;
  return {
    signInAs(nameOrId, options) {
      const roster = rosterOf(workspace);
      const people = roster.all().filter(({ kind }) => kind !== "group");
      const identity = findOne("user or service principal", people, nameOrId);
      const principal = callerIn(workspace, identity, options);
      return {
        DATABRICKS_HOST: kernel.url,
        DATABRICKS_TOKEN: kernel.tokens.issue({ principal, audiences: ["workspace"], workspaceId }),
        ...(workspace !== kernel.defaultWorkspace && { DATABRICKS_WORKSPACE_ID: workspaceId }),
      };
    },
  };
}
