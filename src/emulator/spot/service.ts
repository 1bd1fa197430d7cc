import type { Kernel } from "../kernel/kernel";
import type { Service } from "../kernel/service";
import { spotHandles } from "./handles";
import { Organisation } from "./organisation";
import { addRoutes } from "./routes";
import { durations, switches } from "./settings";

export type { ElastigroupHandle } from "./handles";

/** Spot's Elastigroups on AWS, with the tasks that the clock fires, their instances and their rolls. */
export const spot = {
  switches,
  durations,
  start(kernel: Kernel) {
    const organisation = new Organisation(kernel);
    addRoutes(kernel, organisation);
    const token = kernel.tokens.issue({ principal: kernel.user, audiences: ["spot"] }, kernel.ids.secret("spot token"));
    return {
      env: { PLUMBLINE_SPOT_URL: kernel.url, SPOTINST_TOKEN: token, SPOTINST_ACCOUNT: organisation.accounts[0] ?? "" },
      handles: spotHandles(organisation),
    };
  },
} satisfies Service;
