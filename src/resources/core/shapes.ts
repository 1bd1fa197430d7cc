import { z } from "zod";

type Schema = z.core.$ZodType;
type Fields = Readonly<Record<string, Schema>>;

/** Every walk over a value asks the same of each schema, and zod's `instanceof` is slow. */
function cached<T>(find: (schema: Schema | undefined) => T): (schema: Schema | undefined) => T {
  const found = new WeakMap<Schema, T>();
  return (schema) => {
    if (schema === undefined) return find(schema);
    if (!found.has(schema)) found.set(schema, find(schema));
    return found.get(schema) as T;
  };
}

/** The schema inside any wrapping that leaves a value's shape as it is, such as `optional`, `default` or `lazy`. */
export function unwrapped(schema: Schema | undefined): Schema | undefined {
  if (schema === undefined) return undefined;
  if (schema instanceof z.ZodLazy) return unwrapped(schema._zod.innerType);
  // A preprocess has its shape on the far side.
  if (schema instanceof z.ZodPipe) return unwrapped(schema.in instanceof z.ZodTransform ? schema.out : schema.in);
  const inner = (schema._zod.def as { innerType?: Schema }).innerType;
  return inner ? unwrapped(inner) : schema;
}

/** The forms that a value may take: the branches of a union, or else the schema itself. */
export const branchesOf: (schema: Schema | undefined) => readonly Schema[] = cached((schema) => {
  const inner = unwrapped(schema);
  if (inner === undefined) return [];
  return inner instanceof z.ZodUnion ? inner.options.flatMap(branchesOf) : [inner];
});

/** The fields of an object schema, or of all the objects of a union. A map, whose keys are the user's, has none. */
export const fieldsOf = cached((schema): Fields | undefined => {
  const inner = unwrapped(schema);
  if (inner instanceof z.ZodObject) return inner.shape;
  if (!(inner instanceof z.ZodUnion)) return undefined;
  const branches = branchesOf(inner);
  if (branches.some((branch) => branch instanceof z.ZodRecord)) return undefined;
  const shapes = branches.flatMap((branch) => (branch instanceof z.ZodObject ? [branch.shape as Fields] : []));
  if (shapes.length < 2) return shapes[0];
  const names = new Set(shapes.flatMap((shape) => Object.keys(shape)));
  return Object.fromEntries([...names].map((name) => [name, z.union(shapes.flatMap((shape) => shape[name] ?? []))]));
});

/** The schema of a field, a list's entry or a map's value. */
export function partOf(schema: Schema | undefined, step: PropertyKey): Schema | undefined {
  const fields = fieldsOf(schema);
  if (fields && Object.hasOwn(fields, step)) return fields[String(step)];
  const { entry, value } = itemsOf(schema);
  return typeof step === "number" ? (entry ?? value) : (value ?? entry);
}

/** The schema at the end of a path, if the schema has such a path. */
export function partAt(schema: Schema | undefined, path: readonly PropertyKey[]): Schema | undefined {
  return path.reduce(partOf, schema);
}

const itemsOf = cached((schema): Record<"entry" | "value", Schema | undefined> => {
  const branches = branchesOf(schema);
  const entry = anyOf(branches.flatMap((branch) => (branch instanceof z.ZodArray ? [branch.element] : [])));
  const value = anyOf(branches.flatMap((branch) => (branch instanceof z.ZodRecord ? [branch.valueType] : [])));
  return { entry, value };
});

function anyOf(schemas: readonly Schema[]): Schema | undefined {
  return schemas.length > 1 ? z.union(schemas) : schemas[0];
}
