import { BlockList } from "node:net";
import { z } from "zod";

export const addressOrBlock = z.union([z.ipv4(), z.cidrv4()], "expected an IPv4 address or a CIDR block");

/** The fields of a list that decide who gets in. */
export interface Rule {
  readonly list_type: "ALLOW" | "BLOCK";
  readonly ip_addresses: readonly string[];
  readonly enabled: boolean;
}

function holds({ ip_addresses }: Rule, address: string): boolean {
  const blocks = new BlockList();
  for (const value of ip_addresses) {
    const [network = "", prefix = "32"] = value.split("/");
    blocks.addSubnet(network, Number(prefix));
  }
  return blocks.check(address);
}

/** Block lists are checked first. Then, once there is an allow list, only the addresses in one get in. */
export function admits(lists: readonly Rule[], address: string): boolean {
  const ofType = (type: Rule["list_type"]): Rule[] => lists.filter((list) => list.enabled && list.list_type === type);
  if (ofType("BLOCK").some((list) => holds(list, address))) return false;
  return ofType("ALLOW").length === 0 || ofType("ALLOW").some((list) => holds(list, address));
}
