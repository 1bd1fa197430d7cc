import type { Kernel } from "../../kernel/kernel";
import type { Service } from "../../kernel/service";
import type { Workspace } from "../../kernel/workspace";
import { callerHandles, guardCallers } from "./callers";
import { identityHandles } from "./handles";
import { Realm } from "./realm";
import { addScimRoutes } from "./routes";
import { durations, switches } from "./settings";

export type { IdentityHandle } from "./handles";

/** Users, service principals and groups, of the account and of each workspace. */
export const scim = {
  switches,
  durations,
  start(kernel: Kernel) {
    addScimRoutes(kernel);
    guardCallers(kernel);
    return {
      handles: {
        /** The users, service principals and groups of the account. */
        accountIdentities: identityHandles(() => new Realm(kernel)),
      },
      workspaceHandles: (workspace: Workspace) => ({
        ...identityHandles(() => new Realm(kernel, workspace)),
        ...callerHandles(kernel, workspace),
      }),
    };
  },
} satisfies Service;
