import { treeOf } from "../files/tree";
import type { WorkspaceCall } from "../kernel/kernel";
import type { Wire } from "../kernel/wire";

/** Who writes, and where. A handle writes as someone else. */
export type Writer = Pick<WorkspaceCall, "principal" | "workspace">;

export const withoutPrefix = (path: unknown): string => String(path).replace(/^\/Workspace(?=\/|$)/, "");

/** The path gains or loses its prefix on the way back, so here it never returns as it was sent. */
export function parentPath({ parent_path: sent }: Wire, { workspace, principal }: Writer): string {
  if (typeof sent !== "string") return `/Workspace/Users/${principal.name}`;
  const { path } = treeOf(workspace).get(sent);
  return sent === withoutPrefix(sent) ? `/Workspace${path}` : path;
}
