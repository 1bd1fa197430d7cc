import { z } from "zod";

type Schema = z.core.$ZodType;

/** The schema inside any optional or lazy wrapping. */
export function unwrapped(schema: Schema | undefined): Schema | undefined {
  return schema instanceof z.ZodOptional || schema instanceof z.ZodLazy ? unwrapped(schema.unwrap()) : schema;
}

/** The fields of an object schema. A map, whose keys are the user's, has none. */
export function fieldsOf(schema: Schema | undefined): Readonly<Record<string, Schema>> | undefined {
  const inner = unwrapped(schema);
  return inner instanceof z.ZodObject ? inner.shape : undefined;
}

/** The schema of a field, a list's entry or a map's value. */
export function partOf(schema: Schema | undefined, step: PropertyKey): Schema | undefined {
  const inner = unwrapped(schema);
  if (inner instanceof z.ZodArray) return inner.element;
  if (inner instanceof z.ZodRecord) return inner.valueType;
  const fields = fieldsOf(inner);
  return fields && Object.hasOwn(fields, step) ? fields[String(step)] : undefined;
}
