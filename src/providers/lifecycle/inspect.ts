// Looks at the resources of a stack as a refresh does, and gives what it sees in place of storing it. Nothing is written.
import {
  type Addition,
  additionsOf,
  differencesIn,
  type Difference,
  type Edit,
  type JsonObject,
  type Path,
} from "../../diff";
import { partAt } from "../../resources/core";
import type { AnyHandler, Live, Step } from "../handler";
import type { Deployment } from "./deployment";
import { withLiveEffects } from "./live-effects";
import { Operation } from "./operation";
import { readIfThere } from "./read-live";
import { readState } from "./state";
import { permitted } from "./triage";

export interface Inspection {
  readonly isGone: boolean;
  /** Where live differs from what is declared. `cause` is `declared` for a change that a deploy has yet to write. */
  readonly differences: readonly (Difference & Pick<Edit, "effect" | "cause">)[];
  /** What others added, and no resource of the stack declares. `parent` is what it was added to, where several share that. */
  readonly additions: readonly (Addition & { readonly parent?: string })[];
  /** Work that an earlier deploy left. */
  readonly tasks: readonly string[];
  readonly names?: Live<unknown>["names"];
}

/** Takes in a stored resource. Take in all of them before any is inspected, so that what one declares is no addition to another. */
export function storedOperation(
  deployment: Deployment,
  handler: AnyHandler,
  id: string,
  outputs: JsonObject,
): Operation {
  const state = readState(handler.definition, outputs);
  const op = new Operation(deployment, handler, state, state, id);
  op.ownership.claim();
  op.ownership.claimInStoredParent();
  return op;
}

export async function inspect(op: Operation, id: string): Promise<Inspection> {
  const step = op.step("read");
  const live = await readIfThere(op, step, id);
  if (!live) return { isGone: true, differences: [], additions: [], tasks: [] };

  const edits = withLiveEffects(live, permitted(op, op.reconcile(live.value).edits));
  const differences = edits.flatMap((edit) =>
    differencesIn(op.rules, edit).map((difference) => ({ ...difference, effect: edit.effect, cause: edit.cause })),
  );
  const additions = await additionsTo(op, step, live, edits);
  return { isGone: false, differences, additions, tasks: [...op.tasks], names: live.names };
}

async function additionsTo(
  op: Operation,
  step: Step<JsonObject, unknown>,
  live: Live<unknown>,
  edits: readonly Edit[],
): Promise<Inspection["additions"]> {
  const { handler, ownership, wanted } = op;
  const isDeclarable = (path: Path): boolean => partAt(handler.definition.schema, path) !== undefined;
  const chosen = (await handler.chosen?.(step, live)) ?? live.value;
  const serverManaged = handler.definition.serverManaged?.(live.value, wanted) ?? [];
  const ignored = [...op.ignored(), ...serverManaged, ...edits.map(({ path }) => path)];
  const shares = [ownership.share({ ...wanted, ...op.state?.outputs }), ownership.share()];
  // A handler's `chosen` leaves out the identity of an object that runs as its creator.
  const surelyChosen = handler.chosen ? [["runAs"]] : [];
  return additionsOf(op.rules, { wanted, live: chosen, ignored, surelyChosen, isDeclarable }).flatMap((addition) => {
    const item = ownership.itemAt(shares[0], addition.path);
    if (item === undefined) return addition;
    const isOurs = shares.some((share) => share && ownership.isClaimed(share.parent, item));
    return isOurs ? [] : { ...addition, parent: JSON.stringify([op.place, shares[0]?.parent]) };
  });
}
