import pick from "lodash/pick";
import type { Principal } from "../../api/access/principals";
import { type Scim, scimOf } from "../../api/access/scim";
import { claimOnEntitlements, principalIn } from "../../resources/access/entitlement-claims";
import { entitledBy, ENTITLEMENT_FIELDS, ENTITLEMENTS } from "../../resources/access/entitlement-fields";
import { type EntitlementsDeclaration, entitlementsDefinition } from "../../resources/access/entitlements";
import type { Handler } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { inWorkspace } from "../scopes";
import { entitlementAttributes, entitlementChange, isAdminsGroup } from "./entitlement-change";
import { shareId } from "./share-id";

export const entitlements: Handler<EntitlementsDeclaration, Scim, Principal> = {
  definition: entitlementsDefinition,
  scope: inWorkspace(scimOf),

  async read(step) {
    const [kind, id] = principalIn(step.args);
    const principal = await step.api[kind].cache.read(id, step, entitlementAttributes(step));
    const ids = pick(step.declared, "userId", "groupId", "servicePrincipalId");
    return principal && { value: { ...ids, ...entitledBy(principal.entitlements) }, raw: principal };
  },

  async create({ api, args }) {
    const [kind, id] = principalIn(args);
    // It may have been assigned to the workspace a moment ago.
    api[kind].cache.expect(id);
    if (await api[kind].cache.fresh(id)) return { id: shareId(id), needsUpdate: true };
    throw new Refusal(
      `has a principal that is not in the workspace (${kind}/${id}). Check the id. A principal of the account must be ` +
        `assigned to the workspace first: put that assignment in dependsOn.`,
    );
  },

  async update(step) {
    const [kind, id] = principalIn(step.args);
    const change = entitlementChange(step);
    await step.api[kind].change(id, [], change);
    return { settled: change.left };
  },

  async delete(step) {
    const [kind, id] = principalIn(step.args);
    const group = kind === "groups" ? await step.api.groups.cache.fresh(id) : undefined;
    if (group && isAdminsGroup(group)) return;
    const { parent } = claimOnEntitlements(kind, id, step.args);
    const ours = ENTITLEMENT_FIELDS.filter(
      (field) => (step.args[field] === true || step.pendingIn(field).length > 0) && !step.isClaimed(parent, field),
    );
    await step.api[kind].revoke(
      id,
      ours.map((field) => ENTITLEMENTS[field]),
    );
  },
};
