// A removal that cannot be undone, such as that of token use, must wait until no resource can still declare the item. A
// provider gets no call at the end of a deploy but the delete of what was replaced, so the resource is replaced: the new
// one takes over what stays, and the delete of the old one removes the rest.
import { type Drift, formatPath, type JsonObject, type Plan, type PlannedChange } from "../../diff";
import { claimOf, type Context, type Definition, type Notes } from "../../resources/core";
import { isStored } from "./claims";
import type { Operation } from "./operation";

/** Notes in the inputs whether that delete would come. A parent's `retainOnDelete` is inherited unseen. */
export function deletionNote(
  { claims, type }: Definition<JsonObject>,
  args: JsonObject,
  { isRetained, hasParent }: Context,
): Pick<Notes, "isDeletable"> {
  const claim = claimOf(claims, type, args);
  if (!claim?.at || !claim.isIrreversible || (isRetained === undefined && hasParent !== false)) return {};
  return { isDeletable: !isRetained };
}

/** The changes of a plan for which the resource is replaced. */
export function removalsToMakeLast({ ownership, registration }: Operation, { changes }: Plan): PlannedChange[] {
  const share = ownership.share();
  if (!share?.isIrreversible || share.isPartial) return [];
  if (!registration?.context.canDeleteLast || registration.wasDeletable === false) return [];
  return changes.filter(({ path, kind }) => {
    const item = kind === "removed" ? ownership.itemAt(share, path) : undefined;
    // A claim that is only in state may be dropped later in this deploy.
    return item !== undefined && ownership.others(share.parent, item, undefined).every(isStored);
  });
}

/** Where the engine may skip the old resource's delete, the new one keeps those removals pending until a read shows them made. */
export function unconfirmedRemovals({ ownership, registration, state }: Operation): Drift[] {
  const replaced = state || registration?.wasDeletable ? undefined : registration?.replacement;
  const [before, after] = [replaced && ownership.share(replaced.state.args), ownership.share()];
  if (!before?.at || !before.isIrreversible || before.parent !== after?.parent || replaced?.moves) return [];
  return before.items
    .filter((item) => ownership.others(before.parent, item, undefined).every(isStored))
    .map((item) => ({ path: formatPath([...(before.at ?? []), item]), effect: "inPlace", owed: true }));
}
