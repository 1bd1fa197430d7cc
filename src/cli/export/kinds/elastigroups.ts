import get from "lodash/get";
import omit from "lodash/omit";
import { formatPath, type JsonObject } from "../../../diff";
import { elastigroup } from "../../../providers/spot/elastigroup";
import { PAIRS, SCRIPTS } from "../../../providers/spot/group-wire";
import { listed } from "../../../resources/core";
import { floatingPaths } from "../../../resources/spot/movers";
import type { GroupArgs } from "../../../resources/spot/schema";
import { surveyOf } from "../survey";

const OUTPUTS = ["id", "createdAt", "updatedAt", "accountId"];

export const elastigroups = surveyOf({
  handler: elastigroup,
  // Integrations with other products hold their credentials, under names of their own.
  unmodelled: "noted",
  list: async ({ groups }) => (await groups.catalogue.all()).map(({ id, name }) => ({ id, name: name ?? "" })),

  chosen({ value }, _step, note) {
    const group = value as unknown as GroupArgs;
    const moving = floatingPaths(group, group).map(formatPath);
    if (moving.length > 0) note(`moves ${listed(moving)} by itself. The program has the values of this moment.`);
    const binary = SCRIPTS.filter((path) => (get(value, path) as string | undefined)?.includes("\uFFFD"));
    for (const path of binary) note(`has a ${path} that is not text, which stays undeclared.`);

    return omit(withoutEchoes(value), [...OUTPUTS, ...binary, ...rivalsIn(value)]);
  },
});

/** Where a read shows both of two fields that exclude each other, one was derived from the other. */
function rivalsIn(group: JsonObject): string[] {
  const dropped = new Set<string>();
  for (const [one, other] of [["compute.subnetIds", "compute.availabilityZones"] as const, ...PAIRS]) {
    if (get(group, one) && !dropped.has(one)) dropped.add(other);
  }
  return [...dropped];
}

/** A zone repeats its first subnet as `subnetId`, and a read numbers the tasks that share a slot. */
function withoutEchoes(value: JsonObject): JsonObject {
  const { compute, scheduling } = value as unknown as GroupArgs;
  const zones = compute.availabilityZones?.map((zone) => (zone.subnetIds ? omit(zone, "subnetId") : zone));
  const tasks = scheduling?.tasks?.map((task) => omit(task, "repeat"));
  return {
    ...value,
    compute: { ...compute, availabilityZones: zones },
    scheduling: { ...scheduling, tasks },
  } as JsonObject;
}
