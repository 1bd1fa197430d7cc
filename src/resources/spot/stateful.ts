// A stateful group keeps the volumes and addresses of its instances. Spot cannot roll one, and it holds data.
import type { z } from "zod";
import { holdsUnknown, type JsonObject, member, UNKNOWN } from "../../diff";
import { type Advice, listed } from "../core";
import type { deallocationSchema } from "./deallocation";
import type { GroupArgs } from "./schema";
import { isStateful } from "./strategy";

type Deallocation = z.infer<typeof deallocationSchema>;

/** What each flag deletes, in the words of a message. */
export const DELETED_BY: readonly (readonly [keyof Deallocation, string])[] = [
  ["shouldDeleteVolumes", "volumes"],
  ["shouldDeleteSnapshots", "snapshots"],
  ["shouldDeleteImages", "images"],
  ["shouldDeleteNetworkInterfaces", "network interfaces"],
];

const KEPT_BY = [
  ["shouldPersistRootDevice", "root volumes"],
  ["shouldPersistBlockDevices", "data volumes"],
  ["shouldPersistPrivateIp", "private addresses"],
] as const;

export const CANNOT_ROLL = "Spot cannot roll a stateful group. Remove roll, and recycle its instances in Spot instead.";

export function holdsData(args: JsonObject): boolean {
  const { strategy, statefulDeallocation } = args;
  const isUnknown = strategy === UNKNOWN || holdsUnknown(member(strategy, "persistence"));
  return isUnknown || statefulDeallocation !== undefined || isStateful((args as unknown as GroupArgs).strategy);
}

/** The delete of a replaced group follows the arguments that it was last deployed with, and not the program. */
export function unwantedDeletion(applied: GroupArgs, wanted: GroupArgs): string | undefined {
  const lost = DELETED_BY.flatMap(([flag, words]) =>
    applied.statefulDeallocation?.[flag] && !wanted.statefulDeallocation?.[flag] ? [words] : [],
  );
  if (lost.length === 0) return undefined;
  return (
    `That would delete its ${listed(lost)}, under statefulDeallocation as it was last deployed. To keep them, first ` +
    "deploy the change of statefulDeallocation on its own."
  );
}

export const rollOfStateful: Advice<GroupArgs> = ({ args, changes, fields }) => {
  const rolled = changes.filter(({ effect }) => effect === "roll");
  if (rolled.length === 0 || !("roll" in args) || !isStateful(args.strategy)) return undefined;
  return `would be rolled for ${fields(rolled)}, but ${CANNOT_ROLL}`;
};

export const noLongerKept: Advice<GroupArgs> = ({ args, applied }) => {
  const lost = KEPT_BY.flatMap(([flag, words]) =>
    applied?.strategy?.persistence?.[flag] && !args.strategy?.persistence?.[flag] ? [words] : [],
  );
  if (lost.length === 0) return undefined;
  return `no longer keeps ${listed(lost)}: an instance may lose them when it is next replaced.`;
};
