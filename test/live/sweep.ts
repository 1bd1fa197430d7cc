import { type KindName, KINDS, owned } from "./kinds.js";
import type { Workspace } from "./workspace.js";

const ALL = Object.keys(KINDS) as KindName[];

/** Removes the run's objects of one kind until a list shows none, and says why any stay. */
async function clear(workspace: Workspace, kind: KindName): Promise<string[]> {
  const faults = new Map<string, string>();
  const isClear = async () => {
    const left = (await owned(workspace, kind)).filter(({ id }) => !faults.has(id));
    for (const { id, name } of left) {
      await KINDS[kind].remove(workspace, id).catch((error) => faults.set(id, `${kind} ${name}: ${error.message}`));
    }
    return left.length === 0;
  };
  try {
    // The first removals may take minutes, which must not count against the wait for the list.
    if (!(await isClear())) await workspace.until("an empty list", isClear);
    return [...faults.values()];
  } catch (error) {
    return [...faults.values(), `any ${kind}: ${(error as Error).message}`];
  }
}

/** Removes the run's objects of these kinds. It goes on past a failure, and then throws with all that may be left. */
export async function sweep(workspace: Workspace, kinds: readonly KindName[] = ALL): Promise<void> {
  const faults: string[] = [];
  for (const kind of ALL.filter((each) => kinds.includes(each))) faults.push(...(await clear(workspace, kind)));
  if (faults.length > 0) throw new Error(["These may be left:", ...faults].join("\n  - "));
}
