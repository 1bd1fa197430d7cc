// A config and the workspace that uses it need not depend on each other, so the engine may delete both at once. The
// account may show that workspace as running until it has gone, so the deletes under way in this process are noted here.
import type { Runtime } from "./runtime";

const underWay = (runtime: Runtime): Set<string> => runtime.shared(["workspace deletes"], () => new Set<string>());

export async function whileDeleting(runtime: Runtime, workspaceId: string, work: Promise<void>): Promise<void> {
  underWay(runtime).add(workspaceId);
  await work.finally(() => underWay(runtime).delete(workspaceId));
}

export function isBeingDeleted(runtime: Runtime, workspaceId: string): boolean {
  return underWay(runtime).has(workspaceId);
}
