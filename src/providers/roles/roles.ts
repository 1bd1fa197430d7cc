import { difference, intersection, partition, without } from "lodash";
import { type PrincipalKind, type Scim, scimOf } from "../../api/access/scim";
import { ScimEndpoint } from "../../api/access/scim-endpoint";
import type { Http } from "../../api/http";
import { perClient } from "../../api/per-client";
import { PrincipalRoles, type RoleChange } from "../../api/roles/principal-roles";
import type { AccountAddress } from "../../api/sign-in/address";
import type { Edit } from "../../diff";
import { principalIn } from "../../resources/access/entitlement-claims";
import { ACCOUNT_ADMIN, type RolesDeclaration, rolesDefinition, rolesOf } from "../../resources/roles/roles";
import { entriesHandler, type SharedParent } from "../factories/entries-handler";
import type { Step } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { inWorkspaceOrAccount } from "../scopes";

interface Api extends Readonly<Record<PrincipalKind, PrincipalRoles>> {
  readonly scim: Scim;
}

type RolesStep = Step<RolesDeclaration, Api>;

const kept = perClient((): { api?: Api } => ({}));

function apiOf(http: Http, account?: AccountAddress): Api {
  const endpoint = new ScimEndpoint(http, account?.accountId);
  return (kept(http).api ??= {
    scim: scimOf(http, account),
    users: new PrincipalRoles(endpoint, "Users"),
    groups: new PrincipalRoles(endpoint, "Groups"),
    servicePrincipals: new PrincipalRoles(endpoint, "ServicePrincipals"),
  });
}

export const roles = entriesHandler<RolesDeclaration, Api, SharedParent, undefined>({
  definition: rolesDefinition,
  scope: inWorkspaceOrAccount(apiOf),
  parentOf: ({ api, args }) => ({ id: principalIn(args)[1], claimedAs: [rolesOf(args)], host: api.scim.http.origin }),

  async isReady({ api, args }) {
    const [kind, id] = principalIn(args);
    api[kind].cache.expect(id);
    return (await api[kind].cache.fresh(id)) !== undefined;
  },

  noParent: (args) =>
    `has a principal that is not in the ${args.account ? "account" : "workspace"} (${principalIn(args).join("/")}). ` +
    `Check the id.${args.account ? "" : " A principal of the account must be assigned to the workspace first: put that assignment in dependsOn."}`,

  async read(step) {
    const { api, args, applied, declared } = step;
    const [kind, id] = principalIn(args);
    const held = (await api[kind].cache.read(id, step))?.roles;
    if (!held) return undefined;
    // What `exclusive` must leave is no drift.
    const foreign = args.exclusive ? difference(held, args.roles, applied?.roles ?? []) : [];
    const isSpared = foreign.includes(ACCOUNT_ADMIN) && (await coversDeployer(step));
    return { value: { ...declared, roles: isSpared ? without(held, ACCOUNT_ADMIN) : held }, raw: undefined };
  },

  async update(step) {
    const [grants, revokes] = partition(step.edits, ({ value }) => value !== undefined);
    const roleOf = ({ path: [, role = ""] }: Edit): string => role;
    await change(step, { grant: grants.map(roleOf), revoke: revokes.map(roleOf) });
    return { settled: step.edits };
  },

  async remove(step, _parent, owned) {
    const [kind, id] = principalIn(step.args);
    const held = (await step.api[kind].cache.fresh(id))?.roles;
    await change(step, { grant: [], revoke: intersection(owned, held) });
  },
});

/** Whether the principal is the one who deploys to an account, or a group that it is in. `undefined` if that is not known. */
async function coversDeployer({ api, args }: RolesStep): Promise<boolean | undefined> {
  const caller = api.scim.accountCaller;
  if (!caller) return false;
  const callerIds = await caller.ids();
  if (callerIds.length === 0) return undefined;
  const [kind, id] = principalIn(args);
  return kind === "groups" ? caller.isIn(id) : callerIds.includes(id);
}

/**
 * The deployer keeps `account_admin` even where it also has it in another way, since another resource, stack or identity
 * provider may be taking that one away at the same time.
 */
async function change(step: RolesStep, { grant, revoke }: RoleChange): Promise<void> {
  const isSpared = revoke.includes(ACCOUNT_ADMIN) && (await coversDeployer(step));
  if (isSpared === undefined) {
    throw new Refusal(
      `cannot take ${ACCOUNT_ADMIN} away: the access token names nobody in the account, so that could lock the deploy ` +
        `out. Nothing was written. Sign in as a service principal of the account, or remove the role in the account console.`,
    );
  }
  const [kind, id] = principalIn(step.args);
  if (isSpared) {
    const holder = kind === "groups" ? "a group of the one who deploys" : "the one who deploys";
    step.warn(
      `leaves ${ACCOUNT_ADMIN} with ${holder}, as later deploys need it. Another admin can remove it in the account console.`,
    );
  }
  if (await step.api[kind].change(id, { grant, revoke: isSpared ? without(revoke, ACCOUNT_ADMIN) : revoke })) return;
  throw new Refusal(
    "could not change its roles: the service accepted the change, but reads do not show it. Check that each role exists " +
      "there, and that nothing else, such as an identity provider, manages the principal's roles.",
  );
}
