import { isNil, mapKeys, omitBy } from "lodash";
import { z } from "zod";
import { camelCase } from "../resources/core";

/** The part of a result that every object of Unity Catalog has, a metastore included. */
export const securableResultFields = {
  /** Its own name, as the service stores it. */
  name: z.string(),
  /** A user's name, a group's name, or a service principal's application id. */
  owner: z.string().default(""),
  /** The id of the metastore. */
  metastoreId: z.string(),
  /** When it was made, in milliseconds since 1970. */
  createdAt: z.number().optional(),
  /** Who made it. */
  createdBy: z.string().optional(),
  /** When it was last changed, in milliseconds since 1970. */
  updatedAt: z.number().optional(),
  /** Who last changed it. */
  updatedBy: z.string().optional(),
};

/** The part of a result that a catalog and a schema share. */
export const containerResultFields = {
  ...securableResultFields,
  /** The same as `fullName`. The `import` option takes it. */
  id: z.string(),
  /** The name with that of any parent, in lower case. */
  fullName: z.string(),
  /** Its description, or `""`. */
  comment: z.string().default(""),
  /** Its properties, with those that the service added. */
  properties: z.record(z.string(), z.string()).default({}),
  /** Where its managed tables and volumes are stored. Absent if it uses its parent's root. */
  storageRoot: z.string().optional(),
  /** The folder below that root which the service chose for it. */
  storageLocation: z.string().optional(),
  /** Whether Databricks maintains its managed tables: `"ENABLE"`, `"DISABLE"` or `"INHERIT"`. */
  enablePredictiveOptimization: z.string().optional(),
};

/** The fields of an answer that a result has, in camelCase. Keys inside maps stay as they are. */
export function resultOf<Result>(result: z.ZodType<Result>, answer: object): Result {
  const parsed = result.safeParse(mapKeys(omitBy(answer, isNil), (_value, key) => camelCase(key)));
  if (parsed.success) return parsed.data;
  const fields = parsed.error.issues.map(({ path }) => path.join(".")).join(", ");
  throw new Error(`The service's answer lacks ${fields}, or has it in a form that this version does not know.`);
}
