import { driftOf, immutableHashesOf, type JsonObject } from "../../diff";
import { readIfThere } from "./read-live";
import { withLiveEffects } from "./live-effects";
import { nameDrift } from "./notices";
import type { Operation } from "./operation";
import { withoutEchoes } from "./secrets";
import { noteCollection, noteDrift } from "./sightings";

/** Compares live with what was applied. Gives the outputs to store, or `undefined` if the object is gone. */
export async function read(op: Operation, id: string): Promise<JsonObject | undefined> {
  const step = op.step("read");
  const live = await readIfThere(op, step, id);
  const { refreshed } = op.deployment;
  refreshed.set(op.urn, (refreshed.get(op.urn) ?? new Map<string, boolean>()).set(id, live !== undefined));
  if (!live) {
    op.ownership.releaseStored();
    return undefined;
  }

  const { edits } = op.reconcile(live.value);
  noteDrift(op, edits);
  noteCollection(op, live);
  const drift = withLiveEffects(live, edits).map(driftOf);
  nameDrift(
    op,
    drift.filter(({ owed }) => !owed),
  );
  const immutableHashes = immutableHashesOf(op.rules, op.wanted, live.value);
  const outputs = withoutEchoes({ ...step.outputs, ...live.outputs }, step.outputs, edits);
  return op.store({ outputs, drift, immutableHashes });
}
