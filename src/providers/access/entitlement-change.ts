import type { EntitlementChange, Principal } from "../../api/access/principals";
import type { Scim } from "../../api/access/scim";
import type { Edit } from "../../diff";
import { type Entitled, ENTITLEMENT_FIELDS, ENTITLEMENTS } from "../../resources/access/entitlement-fields";
import type { Step, UpdateStep } from "../handler";

/** A workspace's admins hold every entitlement, and none can be taken back. */
export function isAdminsGroup({ userName, applicationId, displayName }: Principal): boolean {
  return userName === undefined && applicationId === undefined && displayName === "admins";
}

/** The attribute that a read must show, if the resource has to do with any entitlement. */
export function entitlementAttributes(step: Pick<Step<Entitled, Scim>, "concerns">): string[] {
  return ENTITLEMENT_FIELDS.some((field) => step.concerns(field)) ? ["entitlements"] : [];
}

/** What an update's edits do to entitlements. `left` are those that are not made: one that was declared `false` was never ours to take back. */
export function entitlementChange({
  edits,
  applied,
  live,
}: UpdateStep<Entitled, Scim, Principal>): EntitlementChange & { readonly left: Edit[] } {
  const change = { grant: [] as string[], revoke: [] as string[], left: [] as Edit[] };
  for (const edit of edits) {
    const field = ENTITLEMENT_FIELDS.find((name) => name === edit.path[0]);
    if (field === undefined) continue;
    if (edit.value === undefined && (applied?.[field] === false || isAdminsGroup(live.raw))) change.left.push(edit);
    else change[edit.value === true ? "grant" : "revoke"].push(ENTITLEMENTS[field]);
  }
  return change;
}
