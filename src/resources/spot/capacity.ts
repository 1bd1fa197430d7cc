import type { Report } from "../core";

/** The three numbers of a group's capacity, in the order that they must keep. */
export const NUMBERS = ["minimum", "target", "maximum"] as const;

export type CapacityNumber = (typeof NUMBERS)[number];

/** The size of a group: Spot keeps `target` running, and moves it only between the other two. */
export type Capacity = Record<CapacityNumber, number>;

/** As in `2/2/4`. */
export function formatCapacity(capacity: Capacity): string {
  return NUMBERS.map((number) => capacity[number]).join("/");
}

/** Reports the first of the given numbers that is above a later one. `fields` are named for minimum, target and maximum. */
export function checkOrder<Field extends string>(
  value: Partial<Record<Field, unknown>>,
  fields: readonly Field[],
  report: Report,
): void {
  // Operands of a scaling policy may be expressions, which compare as NaN.
  const given = fields.filter((field) => value[field] !== undefined);
  for (const [index, lower] of given.entries()) {
    const upper = given.slice(index + 1).find((field) => Number(value[lower]) > Number(value[field]));
    if (upper === undefined) continue;
    report([lower], `is above ${upper}. Lower it, or raise ${upper}.`);
    return;
  }
}
