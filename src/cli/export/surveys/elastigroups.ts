import { cloneDeep, get, omit, set, unset } from "lodash";
import { formatPath, type JsonObject } from "../../../diff";
import { PAIRS, SCRIPT_PATHS } from "../../../providers/spot/group-wire";
import { listed } from "../../../resources/core";
import { serverManagedPaths } from "../../../resources/spot/server-managed";
import type { GroupArgs } from "../../../resources/spot/schema";
import { exported } from "../exported-type";

const OUTPUTS = ["id", "createdAt", "updatedAt", "accountId"];

export const elastigroups = exported({
  type: "Elastigroup",
  // Integrations with other products hold their credentials, under names of their own.
  unmodelled: "noted",

  chosen({ value }, _api, note) {
    const group = value as unknown as GroupArgs;
    const moving = serverManagedPaths(group, group).map(formatPath);
    if (moving.length > 0) note(`moves ${listed(moving)} by itself. The program has the values of this moment.`);

    return omit(withBinaryScripts(withoutRepeats(value)), [...OUTPUTS, ...rivalsIn(value)]);
  },
});

/** Where a read shows both of two fields that exclude each other, one was derived from the other. */
function rivalsIn(group: JsonObject): string[] {
  const dropped = new Set<string>();
  for (const [one, other] of PAIRS) {
    if (get(group, one) && !dropped.has(one)) dropped.add(other);
  }
  return [...dropped];
}

/** A read numbers the tasks that share a slot. */
function withoutRepeats(value: JsonObject): JsonObject {
  const { scheduling } = value as unknown as GroupArgs;
  const tasks = scheduling?.tasks?.map((task) => omit(task, "repeat"));
  return { ...value, scheduling: { ...scheduling, tasks } } as JsonObject;
}

/** A script whose bytes are not text is declared in Base64. */
function withBinaryScripts(value: JsonObject): JsonObject {
  const group = cloneDeep(value);
  for (const path of SCRIPT_PATHS) {
    const base64: unknown = get(group, `${path}.base64`);
    if (base64 === undefined) continue;
    unset(group, path);
    set(group, `${path}Base64`, base64);
  }
  return group;
}
