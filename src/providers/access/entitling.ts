import type { EntitlementChange, Principal } from "../../api/access/principals";
import type { Scim } from "../../api/access/scim";
import { type Entitled, ENTITLEMENT_FIELDS, ENTITLEMENTS } from "../../resources/access/entitlement-fields";
import type { UpdateStep } from "../handler";

/** A workspace's admins hold every entitlement, and none can be taken back. */
export function isAdminsGroup({ userName, applicationId, displayName }: Principal): boolean {
  return userName === undefined && applicationId === undefined && displayName === "admins";
}

/** What an update's edits do to entitlements. One that was declared `false` was never ours to take back. */
export function entitlementChange({ edits, applied, live }: UpdateStep<Entitled, Scim, Principal>): EntitlementChange {
  const edited = ENTITLEMENT_FIELDS.flatMap((field) =>
    edits.filter(({ path }) => path[0] === field).map(({ value }) => ({ field, value })),
  );
  const granted = edited.filter(({ value }) => value === true);
  const revoked = edited.filter(
    ({ field, value }) =>
      value === false || (value === undefined && applied?.[field] !== false && !isAdminsGroup(live.raw)),
  );
  return {
    grant: granted.map(({ field }) => ENTITLEMENTS[field]),
    revoke: revoked.map(({ field }) => ENTITLEMENTS[field]),
  };
}
