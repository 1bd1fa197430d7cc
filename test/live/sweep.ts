import _ from "lodash";
import { owned, removeOwned, sweptTypes } from "./owned.js";
import type { Workspace } from "./workspace.js";

/** Removes the run's objects of one type until a list shows none, and says why any stay. */
async function clear(workspace: Workspace, type: string): Promise<string[]> {
  const faults = new Map<string, string>();
  const isClear = async () => {
    const left = (await owned(workspace, type)).filter(({ id }) => !faults.has(id));
    for (const object of left) {
      await removeOwned(workspace, type, object).catch((error) =>
        faults.set(object.id, `${type} ${object.name}: ${error.message}`),
      );
    }
    return left.length === 0;
  };
  try {
    // The first removals may take minutes, which must not count against the wait for the list.
    if (!(await isClear())) await workspace.until("an empty list", isClear);
    return [...faults.values()];
  } catch (error) {
    return [...faults.values(), `any ${type}: ${(error as Error).message}`];
  }
}

/** Removes the run's objects of these types. It goes on past a failure, and then throws with all that may be left. */
export async function sweep(workspace: Workspace, types: readonly string[] = sweptTypes()): Promise<void> {
  const faults: string[] = [];
  for (const type of _.intersection(sweptTypes(), types)) faults.push(...(await clear(workspace, type)));
  if (faults.length > 0) throw new Error(["These may be left:", ...faults].join("\n  - "));
}
