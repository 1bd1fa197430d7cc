// Some services answer 200 to a write and keep the old value. So every update is read back before it counts as done.
import { partition } from "lodash";
import { backOff } from "../../api/http";
import { type Edit, formatPath, type JsonObject } from "../../diff";
import { Refusal } from "./failure";
import type { Operation } from "./operation";

/** Reads can lag behind a write. With the default pauses, these span about 50 seconds. */
const MAX_READS = 10;

/** A removed field that keeps its value is not an error, and so is not worth that wait. */
const MAX_READS_FOR_WARNING = 3;

/**
 * Gives the object as it is after these edits. It throws if the service still shows a value that was to be overwritten.
 * `known` is the object as the handler last saw it, which saves a read if it shows the edits.
 */
export async function readBack(
  op: Operation,
  written: readonly Edit[],
  read: () => Promise<JsonObject>,
  known: JsonObject | undefined,
): Promise<JsonObject | undefined> {
  // An edit has no hash where reads hide the field.
  const visible = written.filter(({ hash }) => hash !== undefined);
  if (visible.length === 0) return known;

  const { runtime } = op.deployment;
  const share = op.ownership.share();
  const mayBeDefault = (edit: Edit): boolean => edit.value === undefined && !op.ownership.removesItem(share, edit);
  let live = known ?? (await read());
  let ignored = ignoredBy(op, live, visible);
  for (let reads = 1; ignored.length > 0; reads++) {
    if (reads >= (ignored.every(mayBeDefault) ? MAX_READS_FOR_WARNING : MAX_READS)) break;
    await runtime.clock.sleep(backOff(runtime, reads));
    live = await read();
    ignored = ignoredBy(op, live, visible);
  }

  const [maybeDefaults, failed] = partition(ignored, mayBeDefault);
  if (failed.length > 0) {
    throw new Refusal(
      `is not updated: the service accepted the change of ${op.fields(failed)}, but still shows the old value. It may ` +
        `not allow that change, or another system may manage the field. Declare the value that it has, or use ignoreChanges.`,
    );
  }
  if (maybeDefaults.length > 0) {
    op.warn(
      `still has ${op.fields(maybeDefaults)} after its removal. Either that value is a default, or the service does not ` +
        `take it back. To change it, declare another value.`,
    );
  }
  return live;
}

/** The edits whose place still holds the very value that it had. One that the service rewrote did take effect. */
function ignoredBy(op: Operation, live: JsonObject, written: readonly Edit[]): Edit[] {
  const removals = op.reconcile(live).edits.filter(({ value }) => value === undefined);
  const differences = op.reconcile(live, op.wanted, []).edits.filter(({ value }) => value !== undefined);
  const hashes = new Map([...removals, ...differences].map(({ path, hash }) => [formatPath(path), hash]));
  return written.filter(({ path, hash }) => hashes.get(formatPath(path)) === hash);
}
