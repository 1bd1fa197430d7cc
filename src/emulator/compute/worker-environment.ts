import type { WorkspaceCall } from "../kernel/kernel";
import { refusal } from "../kernel/reply";

/** A new workspace answers calls a while before it can run anything. */
export function requireWorkerEnvironment({ workspace, path }: WorkspaceCall, readyAt: number): void {
  if (workspace.kernel.clock.now() >= readyAt || !/\/(clusters|instance-pools)\//.test(path)) return;
  const message = `Current organization ${workspace.id} does not have any associated worker environments`;
  throw refusal(400, "BAD_REQUEST", message);
}
