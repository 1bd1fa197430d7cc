import type { Kernel } from "../kernel/kernel";
import type { Service } from "../kernel/service";
import { Arm } from "./arm";
import { Collection } from "./collection";
import { Connectors } from "./connectors";
import { azureHandles } from "./handles";
import { Operations } from "./operations";
import { addResourceRoutes } from "./routes";
import { durations, switches } from "./settings";
import { Workspaces } from "./workspaces";

export type { ArmResourceHandle } from "./handles";

/** Azure Resource Manager: workspaces and access connectors. */
export const arm = {
  switches,
  durations,
  start(kernel: Kernel) {
    const state = new Arm(kernel);
    const operations = new Operations(state);
    const workspaces = new Collection(state, new Workspaces(state));
    const connectors = new Collection(state, new Connectors(state, workspaces));
    for (const collection of [workspaces, connectors]) addResourceRoutes(state, operations, collection);
    return { handles: { azure: azureHandles(state, workspaces, connectors) } };
  },
} satisfies Service;
