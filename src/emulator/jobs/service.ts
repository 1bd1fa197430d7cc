import type { Kernel } from "../kernel/kernel";
import type { Service } from "../kernel/service";
import { jobHandles } from "./handles";
import { addJobRoutes } from "./routes";
import { switches } from "./switches";

export type { JobHandle } from "./handles";

/** The settings of jobs. Nothing is ever run. */
export const jobs = {
  switches,
  start(kernel: Kernel) {
    addJobRoutes(kernel);
    return { workspaceHandles: jobHandles };
  },
} satisfies Service;
