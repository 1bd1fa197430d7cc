// A delete takes a name, and by the time that it is repeated, that name may be another object's. Nor does a 404 show that
// the object is gone, as it may just have been renamed. So a delete is sent once, and if either happens, the whole step
// starts again by looking for the object by its id.
import type { SecurableKind } from "../../api/catalog/kinds";
import type { UnityCatalog } from "../../api/catalog/unity-catalog";
import { isMissing } from "../../api/databricks";
import { LostAnswer } from "../../api/errors";
import { backOff } from "../../api/http";
import type { Runtime } from "../../api/runtime";
import { Stale } from "../handler";

const DELETE_ATTEMPTS = 8;

/** Throws `Stale` if it is not known what became of the object. */
export async function deleteByName(
  api: UnityCatalog,
  kind: SecurableKind,
  fullName: string,
  force: boolean,
): Promise<void> {
  try {
    await api.delete(kind, fullName, force);
  } catch (error) {
    // A workspace that has just been detached from its metastore answers 404 too.
    if (isMissing(error)) api.forgetMetastore();
    if (error instanceof LostAnswer || isMissing(error)) throw new Stale((error as Error).message, { cause: error });
    throw error;
  }
}

/** Repeats a step that finds an object and deletes it, until the outcome is known. */
export async function untilDeleted(runtime: Runtime, findAndDelete: () => Promise<void>): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      await findAndDelete();
      return;
    } catch (error) {
      // The object can also vanish while its contents are being listed.
      if (!(error instanceof Stale || isMissing(error)) || attempt === DELETE_ATTEMPTS) throw error;
      await runtime.clock.sleep(backOff(runtime, attempt));
    }
  }
}
