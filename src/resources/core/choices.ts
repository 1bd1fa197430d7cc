import type { z } from "zod";
import { atMostOneOf, exactlyOneOf, type Report } from "./checks";
import { fieldsOf } from "./shapes";

/** Whether `extra` gave a block a field that this library does not know. It may be a new choice, so the service decides. */
export function hasUnknownField(schema: z.core.$ZodType, block: object): boolean {
  const known = fieldsOf(schema) ?? {};
  return Object.keys(block).some((field) => !Object.hasOwn(known, field));
}

/** Checks that a block has exactly one of these fields, unless a field from `extra` may stand in for them. */
export function oneChoiceOf<Block extends object>(
  schema: z.core.$ZodType,
  block: Block,
  choices: readonly (keyof Block & string)[],
  report: Report,
): void {
  (hasUnknownField(schema, block) ? atMostOneOf : exactlyOneOf)(block, choices, report);
}
