import { addCollection } from "../kernel/collection-store";
import type { Kernel } from "../kernel/kernel";
import type { Service } from "../kernel/service";
import type { Workspace } from "../kernel/workspace";
import { queryFacts, switches } from "./queries";

/** Saved SQL queries. */
export const sql = {
  switches,
  start(kernel: Kernel) {
    const queries = addCollection(kernel, queryFacts(kernel));
    return { workspaceHandles: (workspace: Workspace) => ({ queries: queries(workspace) }) };
  },
} satisfies Service;
