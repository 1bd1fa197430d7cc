import type { Kernel } from "../kernel/kernel";
import type { Service } from "../kernel/service";
import { fileHandles } from "./handles";
import { addFileRoutes } from "./routes";
import { switches } from "./settings";

export type { PathHandle } from "./handles";

/** Directories, notebooks and workspace files. */
export const files = {
  switches,
  start(kernel: Kernel) {
    addFileRoutes(kernel);
    return { workspaceHandles: fileHandles };
  },
} satisfies Service;
