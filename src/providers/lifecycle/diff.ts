import type { dynamic } from "@pulumi/pulumi";
import { isEqual } from "lodash";
import { holdsUnknown, type Plan, type PlannedChange, replacements, withoutKeys } from "../../diff";
import { identityOf, listed } from "../../resources/core";
import { needsReplacingToRemake, replacedAncestor } from "./ancestors";
import { Refusal } from "./failure";
import { mayBeLost, publish, remadeHolders } from "./holding";
import { removalsToMakeLast } from "./last-removals";
import { announce } from "./notices";
import type { Operation } from "./operation";
import { beginReplacement, mustDeleteFirst } from "./replacement";
import { lastingNotes } from "./state";

/** Says what a deploy would do, from state and inputs alone. */
export function diff(op: Operation, id: string): dynamic.DiffResult {
  const plan = op.plan();
  const { registration, state } = op;
  // A refresh calls `diff` too, with no `check` before it. It deploys nothing, so it must not warn, claim or fail.
  if (!registration || !state) return answer(op, plan, replacements(plan));

  Object.assign(registration, { before: { state, id }, wasDiffed: true });
  const ancestor = needsReplacingToRemake(op) ? replacedAncestor(op) : undefined;
  if (ancestor !== undefined) {
    if (op.declaration.notes.import !== undefined) {
      throw new Refusal(
        `would be deleted with ${ancestor}, which is replaced. It is imported, so it could not be made again. Do not ` +
          `replace that, or remove the import option first.`,
      );
    }
    beginReplacement(op, "ancestor");
    op.warn(
      `is made again${op.handler.definition.holds ? ", empty," : ","} as ${ancestor} is deleted with all that it holds.`,
    );
    return { changes: true, replaces: identityOf(op.handler.definition, op.wanted).slice(0, 1) };
  }
  if (replacements(plan).length > 0) {
    beginReplacement(op, "changed");
    announce(op, plan);
    return answer(op, plan, replacements(plan));
  }

  announce(op, plan);
  const remade = remadeHolders(op).map(({ subject }) => subject);
  if (remade.length > 0 && !needsReplacingToRemake(op))
    op.warn(`is put back, as ${listed(remade)} ${remade.length > 1 ? "are" : "is"} made again.`);
  const lastRemovals = removalsToMakeLast(op, plan);
  if (lastRemovals.length > 0) {
    beginReplacement(op, "changed");
    return answer(op, plan, lastRemovals);
  }

  op.ownership.refuseSecondManager(id);
  op.ownership.claim();
  // After a failure under `--continue-on-error`, what depends on it is diffed with unknown values and then skipped.
  const stored = holdsUnknown(op.wanted) ? op.ownership.share(op.applied) : undefined;
  if (stored && !op.ownership.share()) op.ownership.add(stored, op.storedPlace);
  publish(op, { subject: op.subject, stamp: state.stamp, isBeingMade: false });
  const result = mayBeLost(op) ? { changes: true } : answer(op, plan, []);
  if (!result.changes) op.ownership.claimInStoredParent();
  return result;
}

function answer(op: Operation, plan: Plan, replacing: readonly PlannedChange[]): dynamic.DiffResult {
  if (replacing.length > 0) {
    const replaces = [...new Set(replacing.map(({ path: [field = ""] }) => field))];
    return { changes: true, replaces, deleteBeforeReplace: mustDeleteFirst(op) };
  }
  // An alias changes the URN, which is worth no update of its own.
  const areNotesNew = !isEqual(
    withoutKeys(lastingNotes(op.declaration.notes), ["urn"]),
    withoutKeys(op.state?.notes ?? {}, ["urn"]),
  );
  return { changes: plan.changes.length > 0 || op.tasks.size > 0 || areNotesNew };
}
