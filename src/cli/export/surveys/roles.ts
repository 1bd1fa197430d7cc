import { groupBy } from "lodash";
import { z } from "zod";
import type { CollectionName } from "../../../api/access/scim-endpoint";
import { unlessMissing } from "../../../api/missing";
import type { JsonObject } from "../../../diff";
import type { GrantRule } from "../../../resources/roles/grant-rules";
import { mapConcurrently } from "../concurrency";
import { type Candidate, type Covered, exported, type Search } from "../exported-type";
import { isDenied } from "../refusals";
import { mayBeOn } from "./clouds";
import { identitiesOf } from "./people";

const HOLDERS: Readonly<Record<string, { collection: CollectionName; field: string }>> = {
  User: { collection: "Users", field: "userId" },
  ServicePrincipal: { collection: "ServicePrincipals", field: "servicePrincipalId" },
  Group: { collection: "Groups", field: "groupId" },
};

const Holder = z.object({ id: z.string(), roles: z.array(z.unknown()).default([]) });

export const instanceProfiles = exported({
  type: "InstanceProfile",
  // Only AWS has them, and what other clouds answer to the call is not known.
  candidates: (search) => (mayBeOn(search, "aws") ? search.list("InstanceProfile") : []),
});

export const roles = exported({
  type: "Roles",
  isShare: true,
  async candidates(search) {
    // The roles of a workspace are its instance profiles.
    if (!search.place.account && search.containers("InstanceProfile").length === 0) return [];
    const holders = (await unlessMissing(isDenied, roleHolderIds(search))) ?? new Set();
    return Object.entries(HOLDERS).flatMap(([type, { field }]) =>
      search
        .covered(type)
        // If lists show no role of anyone, they may leave roles out or be refused, so each principal is read.
        .filter(({ id }) => holders.size === 0 || holders.has(id))
        .map(({ id, name, label }) => ({ id, name, label, given: { [field]: id, roles: [] } })),
    );
  },
  trim: (chosen) => ((chosen.roles as string[]).length > 0 ? chosen : undefined),
});

export const ruleSets = exported({
  type: "RuleSet",
  isShare: true,
  candidates(search) {
    const on = ({ id, name }: Candidate, given: JsonObject): Candidate => ({
      id,
      name,
      given: { ...given, grantRules: [] },
    });
    const name = `accounts/${identitiesOf(search).account?.accountId ?? ""}/ruleSets/default`;
    return [
      ...(search.admits("RuleSet", "account") ? [on({ id: "account", name: "account" }, { name })] : []),
      ...declared(search, "Group").map((group) => on(group, { groupId: group.id })),
      ...declared(search, "ServicePrincipal").map((each) =>
        on(each, { applicationId: (each.summary as JsonObject).applicationId }),
      ),
    ];
  },
  trim: (chosen) => ((chosen.grantRules as JsonObject[]).length > 0 ? chosen : undefined),
  tidy: (args) => ({
    ...args,
    grantRules: Object.entries(groupBy(args.grantRules as GrantRule[], "role")).map(([role, rules]) => ({
      role,
      principals: rules.flatMap(({ principals }) => principals),
    })),
  }),
});

export const federationPolicies = exported({
  type: "FederationPolicy",
  async candidates(search) {
    const ofPrincipals = await mapConcurrently(declared(search, "ServicePrincipal"), ({ id }) =>
      search.list("FederationPolicy", { servicePrincipalId: id }),
    );
    return [...(await search.list("FederationPolicy")), ...ofPrincipals.flat()];
  },
  defaults: { servicePrincipalId: "" },
});

function declared(search: Search, type: string): Covered[] {
  return search.covered(type).filter(({ isDeclared }) => isDeclared);
}

async function roleHolderIds(search: Search): Promise<Set<string>> {
  const { endpoint } = identitiesOf(search);
  const lists = await Promise.all(
    Object.values(HOLDERS).map(({ collection }) => endpoint.list(collection, Holder, { attributes: "id,roles" })),
  );
  return new Set(lists.flat().flatMap(({ id, roles: held }) => (held.length > 0 ? [id] : [])));
}
