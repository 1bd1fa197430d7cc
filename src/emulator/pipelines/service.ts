import type { Kernel } from "../kernel/kernel";
import type { Service } from "../kernel/service";
import type { Workspace } from "../kernel/workspace";
import { pipelineHandles } from "./handles";
import { addPipelineRoutes } from "./routes";
import { durations, switches } from "./settings";

export type { PipelineHandle } from "./handles";

/** Pipelines, the states of their runs, and what becomes of their tables. No code is ever run. */
export const pipelines = {
  switches,
  durations,
  start(kernel: Kernel) {
    addPipelineRoutes(kernel);
    return { workspaceHandles: (workspace: Workspace) => ({ pipelines: pipelineHandles(kernel, workspace) }) };
  },
} satisfies Service;
