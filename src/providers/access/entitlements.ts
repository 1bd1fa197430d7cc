import { pick } from "lodash";
import type { Principal } from "../../api/access/principals";
import { type Scim, scimOf } from "../../api/access/scim";
import { claimOnEntitlements, principalIn } from "../../resources/access/entitlement-claims";
import { entitledBy, ENTITLEMENT_FIELDS, ENTITLEMENTS } from "../../resources/access/entitlement-fields";
import { type EntitlementsDeclaration, entitlementsDefinition } from "../../resources/access/entitlements";
import { entriesHandler, type SharedParent } from "../factories/entries-handler";
import { inWorkspace } from "../scopes";
import { entitlementAttributes, entitlementChange, isAdminsGroup } from "./entitlement-change";

export const entitlements = entriesHandler<EntitlementsDeclaration, Scim, SharedParent, Principal>({
  definition: entitlementsDefinition,
  scope: inWorkspace(scimOf),

  parentOf({ api, args }) {
    const [kind, id] = principalIn(args);
    return { id, claimedAs: [claimOnEntitlements(kind, id, args).parent], host: api.http.origin };
  },

  async isReady({ api, args }) {
    const [kind, id] = principalIn(args);
    // It may have been assigned to the workspace a moment ago.
    api[kind].cache.expect(id);
    return (await api[kind].cache.fresh(id)) !== undefined;
  },

  noParent: (args) =>
    `has a principal that is not in the workspace (${principalIn(args).join("/")}). Check the id. A principal of the ` +
    `account must be assigned to the workspace first: put that assignment in dependsOn.`,

  ownedKeys: (step) =>
    ENTITLEMENT_FIELDS.filter((field) => step.args[field] === true || step.pendingIn(field).length > 0),

  async read(step) {
    const [kind, id] = principalIn(step.args);
    const principal = await step.api[kind].cache.read(id, step, entitlementAttributes(step));
    const ids = pick(step.declared, "userId", "groupId", "servicePrincipalId");
    return principal && { value: { ...ids, ...entitledBy(principal.entitlements) }, raw: principal };
  },

  async update(step) {
    const [kind, id] = principalIn(step.args);
    const change = entitlementChange(step);
    await step.api[kind].change(id, [], change);
    return { settled: change.left };
  },

  async remove({ api, args }, _parent, fields) {
    const [kind, id] = principalIn(args);
    const group = kind === "groups" ? await api.groups.cache.fresh(id) : undefined;
    if (group && isAdminsGroup(group)) return;
    await api[kind].revoke(id, Object.values(pick(ENTITLEMENTS, fields)));
  },
});
