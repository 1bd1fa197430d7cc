// What a preview says when a resource is about to take over, or take away, what is someone else's.
import { type Edit, holdsUnknown, UNKNOWN } from "../../diff";
import type { Operation } from "./operation";
import { sightingOf } from "./sightings";
import { permitted } from "./triage";

/** The engine shows an adoption as a create. */
export function announceAdoption(op: Operation): void {
  const imported = op.declaration.notes.import;
  if (imported !== undefined) op.tell(`adopts ${imported}, and makes nothing.`);
  else if (op.wanted.ifExists === "adopt" && op.handler.find) op.tell("may adopt an object that has its name already.");
}

export function reportAdoption(op: Operation, id: string, written: readonly Edit[]): void {
  op.tell(written.length > 0 ? `adopted ${id}, and changed ${op.fields(written)}.` : `adopted ${id} as it was.`);
}

/** Warns of what goes when `exclusive` is turned on, or is set from the start on something that others may have added to. */
export function announceExclusive(op: Operation): void {
  const { wanted, applied, handler } = op;
  const { collection } = handler.definition;
  if (collection === undefined || !(wanted.exclusive === true || wanted.exclusive === UNKNOWN)) return;
  // What was set for the old parent, and what a refresh saw there, say nothing of a new one.
  const isInPlace =
    applied !== undefined &&
    !op.registration?.replacement &&
    op.ownership.share(applied)?.parent === op.ownership.share()?.parent;
  if (isInPlace ? applied.exclusive === true : isAllNew(op)) return;

  const live = isInPlace ? sightingOf(op).collection : undefined;
  if (live === undefined || holdsUnknown([wanted[collection] ?? null, wanted.exclusive])) {
    const advice = isInPlace && live === undefined ? " Preview with --refresh to see them." : "";
    op.warn(`may remove ${collection} that others added, as exclusive is set.${advice}`);
    return;
  }
  const { edits } = op.reconcile({ ...wanted, [collection]: live.entries });
  const going = permitted(op, edits).filter(({ cause }) => cause === "foreign");
  for (const edit of going) {
    const [, key = ""] = edit.path;
    const name = op.secrets.covers(edit.path) ? undefined : live.names?.get(key);
    const entry = op.fields([edit]) + (name === undefined ? "" : ` (${JSON.stringify(name)})`);
    const unless = live.mayBeNeeded?.includes(key) ? ", unless the deploying identity needs it" : "";
    op.warn(`will remove ${entry}, which someone else added, as exclusive is set${unless}.`);
  }
}

/** Nobody else has added to an object that this deploy makes. */
function isAllNew(op: Operation): boolean {
  const mayAdopt = op.declaration.notes.import !== undefined || op.wanted.ifExists === "adopt";
  return op.handler.find ? !mayAdopt : op.ownership.share() === undefined;
}
