import { z } from "zod";
import { asSet, type RuleTable } from "../../diff";
import { oneOf, rulesUnder, text } from "../core";
import type { EditRule } from "./edit";

export const timeWindow = z.strictObject({
  /** The hour at which it opens, from 0 to 23. */
  startHour: z.int().min(0).max(23),
  /** The days on which it opens. Default: every day. */
  daysOfWeek: z.array(oneOf("MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY")).optional(),
  /** A time zone, such as `"Europe/Paris"`. Default: `"UTC"`. */
  timeZoneId: text.optional(),
});

export function timeWindowRules(field: string, edit: EditRule): RuleTable {
  return rulesUnder(field, {
    startHour: edit({ absent: 0 }),
    daysOfWeek: edit({ as: asSet }),
    timeZoneId: edit({ absent: "UTC" }),
  });
}
