import type { Kernel } from "../kernel/kernel";
import type { Service } from "../kernel/service";
import { accountOf } from "./account";
import { addConfigurationRoutes } from "./configuration-routes";
import { provisioningHandles } from "./handles";
import { addMetastoreRoutes } from "./metastore-routes";
import { addPermissionAssignmentRoutes } from "./permission-assignments";
import { durations, switches } from "./settings";
import { addWorkspaceRoutes } from "./workspace-routes";

export type { AccountWorkspaceHandle, ConfigurationHandle } from "./handles";

/** The account API: workspaces on AWS and GCP, what they are made from, and what is assigned to a workspace. */
export const account = {
  switches,
  durations,
  start(kernel: Kernel) {
    const state = accountOf(kernel);
    addConfigurationRoutes(state);
    addWorkspaceRoutes(state);
    addMetastoreRoutes(state);
    addPermissionAssignmentRoutes(state);
    return { handles: { provisioning: provisioningHandles(state) } };
  },
} satisfies Service;
