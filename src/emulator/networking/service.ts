import { accountOf } from "../account/account";
import type { Kernel } from "../kernel/kernel";
import type { Service } from "../kernel/service";
import { networkingHandles } from "./handles";
import { Network } from "./network";
import { addNetworkingRoutes } from "./routes";
import { durations, switches } from "./settings";

export type { ConnectivityConfigHandle, PrivateEndpointRuleHandle } from "./handles";

/** The account's serverless networking: connectivity configs, their private endpoint rules, and network policies. */
export const networking = {
  switches,
  durations,
  start(kernel: Kernel) {
    const network = new Network(accountOf(kernel));
    addNetworkingRoutes(network);
    return { handles: { networking: networkingHandles(network) } };
  },
} satisfies Service;
