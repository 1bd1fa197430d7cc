import { posix } from "node:path";
import type { ArmResource, ArmResources } from "../../api/azure/resources";
import type { Listing } from "../handler";

/** Lists the resources of one ARM type in a subscription, whatever their resource groups. */
export function armListing(type: string): Listing<ArmResources, ArmResource> {
  return {
    parents: ["subscriptionId"],
    isFull: true,
    list: async (api, { subscriptionId }) =>
      (await api.list(subscriptionId as string, type)).map((raw) => ({
        id: raw.id,
        name: posix.basename(raw.id),
        raw,
      })),
  };
}
