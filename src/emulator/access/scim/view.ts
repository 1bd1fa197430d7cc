import { unlessEmpty, type Wire } from "../../kernel/wire";
import type { Identity } from "./identities";
import { visibleMembers } from "./lag";
import { SCIM_TYPES, type Realm } from "./realm";

function reference({ id, kind, name, displayName }: Identity): Wire {
  return { value: id, display: displayName ?? name, $ref: `${SCIM_TYPES[kind].collection}/${id}` };
}

/** The attributes that filters see. */
export function plainView({ id, kind, name, displayName, externalId, active }: Identity): Wire {
  return {
    id,
    displayName,
    [SCIM_TYPES[kind].nameField]: name,
    externalId,
    active: kind === "group" ? undefined : active,
  };
}

export function shownList<T>(realm: Realm, items: T[]): T[] | undefined {
  return realm.switches.scimEmptyListsShown ? items : unlessEmpty(items);
}

function rolesShown(realm: Realm, identity: Identity): Wire[] {
  const own = realm.rolesOf(identity);
  const fromGroups = realm.roster ? [] : realm.identities.withGroups(identity).flatMap(({ roles }) => [...roles]);
  const inherited = [...new Set(fromGroups)].filter((role) => !own.has(role) && realm.switches.inheritedRolesShown);
  return [...[...own].map((value) => ({ value })), ...inherited.map((value) => ({ value, type: "indirect" }))];
}

/** Gives a function that shows an identity as SCIM does. */
export function viewer(realm: Realm): (identity: Identity) => Wire {
  const { roster, identities } = realm;
  const values = (names: Set<string>): Wire[] | undefined =>
    shownList(
      realm,
      [...names].map((value) => ({ value })),
    );

  return (identity) => ({
    ...identity.others,
    schemas: [`urn:ietf:params:scim:schemas:core:2.0:${SCIM_TYPES[identity.kind].type}`],
    ...plainView(identity),
    roles: shownList(realm, rolesShown(realm, identity)),
    ...(identity.kind === "user" && { emails: [{ value: identity.name, type: "work", primary: true }] }),
    ...(identity.kind === "group" && {
      meta: { resourceType: identity.localTo === undefined ? "Group" : "WorkspaceGroup" },
      members: shownList(
        realm,
        visibleMembers(realm, identity)
          .flatMap((id) => identities.get(id) ?? [])
          .map(reference),
      ),
    }),
    ...(roster && {
      entitlements: values(roster.entitlementsOf(identity)),
      groups: shownList(
        realm,
        identities
          .groupsOf(identity)
          .filter(({ id }) => roster.get(id))
          .map(reference),
      ),
    }),
  });
}
