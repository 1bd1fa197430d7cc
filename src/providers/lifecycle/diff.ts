import type { dynamic } from "@pulumi/pulumi";
import isEqual from "lodash/isEqual";
import { type PlannedChange, replacements } from "../../diff";
import { fieldsOf, guarded, whenKnown } from "../../resources/core";
import { Refusal } from "./failure";
import { announce, causesOf, reasonsOf } from "./notices";
import type { Operation } from "./operation";
import { lastingNotes } from "./state";

/** Says what a deploy would do, from state and inputs alone. */
export function diff<Args, Api, Raw>(op: Operation<Args, Api, Raw>, id: string): dynamic.DiffResult {
  const plan = op.plan();
  const replacing = replacements(plan);

  // A refresh calls `diff` too, with no `check` before it. It deploys nothing, so it must not warn, claim or fail.
  if (op.deployment.checked.has(op.urn)) {
    guard(op, id, replacing);
    announce(op, plan);
    // Elsewhere the same id may be another object's: a user has one id in every workspace, and a scope goes by its name.
    if (replacing.some(({ path: [field] }) => field === "workspace" || field === "account"))
      op.deployment.predecessors.delete(op.urn);
    else op.precede(id);
    if (replacing.length > 0) op.deployment.waysBack.set(op.urn, op.predecessors);
    const holder = replacing.length === 0 ? op.renewedHolder() : undefined;
    if (holder !== undefined) {
      op.warn(`will be replaced: its ${holder} was made anew.`);
      return { changes: true, replaces: [holder] };
    }
    if (replacing.length === 0) op.claim(id);
  }

  if (replacing.length > 0) {
    const { clashes } = op.handler.definition;
    return {
      changes: true,
      replaces: [...new Set(replacing.map(({ path: [field = ""] }) => field))],
      deleteBeforeReplace: whenKnown(() => clashes?.(op.applied as Args, guarded(op.args))) ?? false,
    };
  }
  const areNotesNew = !isEqual(lastingNotes(op.declaration.notes), op.state?.notes);
  return { changes: plan.changes.length > 0 || op.tasks.size > 0 || areNotesNew };
}

function guard<Args, Api, Raw>(op: Operation<Args, Api, Raw>, id: string, replacing: readonly PlannedChange[]): void {
  if (replacing.length === 0) return;
  const because = `would be destroyed and made again, because ${causesOf(op, replacing)}${reasonsOf(replacing)}.`;
  const advice = replacing.every(({ refusal }) => refusal !== undefined) ? replacing[0]?.refusal : undefined;
  if (advice !== undefined) throw new Refusal(`${because} ${advice}`);
  if (op.declaration.notes.import !== undefined) {
    throw new Refusal(`${because} It is imported (${id}): undo that change, or remove the import option first.`);
  }
  // An unknown `allowReplace` passes the preview, and is judged in the deploy.
  if (fieldsOf(op.handler.definition.schema)?.allowReplace && !op.wanted.allowReplace) {
    throw new Refusal(`${because} Undo that change, or set allowReplace: true.`);
  }
  const obstacle = whenKnown(() => op.handler.definition.obstacle?.(op.applied as Args, guarded(op.args)));
  if (obstacle !== undefined) throw new Refusal(`${because} ${obstacle}`);
}
