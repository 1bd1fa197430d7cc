import _ from "lodash";
import type { Deallocation, GroupFields } from "./fields";

/** What AWS holds for the instances of a stateful group. */
export type StatefulResource = "volumes" | "snapshots" | "images" | "networkInterfaces";

function persists(fields: GroupFields, what: string): boolean {
  return _.isMatch(fields, { strategy: { persistence: { [`shouldPersist${what}`]: true } } });
}

export function isStateful(fields: GroupFields): boolean {
  return ["RootDevice", "BlockDevices", "PrivateIp"].some((what) => persists(fields, what));
}

/** What stays in AWS once a group is deleted. By default, only network interfaces are deleted with it. */
export function leftBehind(fields: GroupFields, asked: Deallocation = {}): StatefulResource[] {
  const hasDisks = persists(fields, "RootDevice") || persists(fields, "BlockDevices");
  return _.compact([
    hasDisks && !asked.shouldDeleteVolumes && "volumes",
    hasDisks && !asked.shouldDeleteSnapshots && "snapshots",
    persists(fields, "RootDevice") && !asked.shouldDeleteImages && "images",
    persists(fields, "PrivateIp") && asked.shouldDeleteNetworkInterfaces === false && "networkInterfaces",
  ]);
}
