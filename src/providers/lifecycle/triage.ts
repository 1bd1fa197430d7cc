import { partition } from "lodash";
import { announcedBy, cannotBeRemoved, type Edit, type Plan } from "../../diff";
import { Refusal } from "./failure";
import type { Operation } from "./operation";

export type RestartPolicy = "allow" | "defer" | "refuse";

export function restartPolicyOf(op: Operation): RestartPolicy {
  return (op.wanted.restartPolicy as RestartPolicy | undefined) ?? "allow";
}

export interface Triage {
  /** To be written now. */
  readonly now: Edit[];
  /** Announced, and left until the cluster is stopped. */
  readonly deferred: Edit[];
  /** Would take a rename, a restart or a roll that no preview told of. */
  readonly unannounced: Edit[];
  /** Would take a replacement. */
  readonly needingReplacement: Edit[];
}

/** The edits that are the resource's to make: none that removes what another declares, or what cannot be removed. */
export function permitted({ ownership }: Operation, edits: readonly Edit[]): Edit[] {
  const share = ownership.share();
  return edits.filter((edit) => {
    if (edit.value !== undefined) return true;
    const item = ownership.itemAt(share, edit.path);
    return !cannotBeRemoved(edit) && !(share && item !== undefined && ownership.isClaimed(share.parent, item));
  });
}

/** The removals that cannot be undone and must wait, each with a resource that may yet declare what it removes. */
export function heldUp({ ownership }: Operation, edits: readonly Edit[]): Map<Edit, string> {
  const share = ownership.share();
  return new Map(
    edits.flatMap((edit): [Edit, string][] => {
      const item = edit.value === undefined ? ownership.itemAt(share, edit.path) : undefined;
      const claimant = share && item !== undefined ? ownership.possibleClaimant(share, item) : undefined;
      return claimant ? [[edit, claimant.subject]] : [];
    }),
  );
}

/** Sorts edits by whether they may be written now. Once one restart or roll is due, the other edits ride along on it. */
export function triage(op: Operation, plan: Plan, edits: readonly Edit[], isIdle: boolean): Triage {
  const isAnnounced = announcedBy(plan);
  const [renames, others] = partition(edits, (edit) => edit.effect === "rename" && !isAnnounced(edit));
  const [needingReplacement, possible] = partition(others, ({ effect }) => effect === "replace");
  const [disruptive, quiet] = partition(
    possible,
    ({ effect }) => !isIdle && (effect === "restart" || effect === "roll"),
  );
  const announced = disruptive.filter(isAnnounced);
  if (announced.length === 0)
    return { now: quiet, deferred: [], unannounced: [...renames, ...disruptive], needingReplacement };

  const policy = restartPolicyOf(op);
  if (policy === "refuse") {
    throw new Refusal(
      `is running, and ${op.fields(announced)} would restart it. As restartPolicy is "refuse", nothing was written. ` +
        `Stop it first, or set restartPolicy to "allow" or "defer".`,
    );
  }
  return policy === "defer"
    ? { now: quiet, deferred: disruptive, unannounced: renames, needingReplacement }
    : { now: possible, deferred: [], unannounced: renames, needingReplacement };
}
