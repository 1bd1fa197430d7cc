import type { JsonObject } from "../../diff";
import { LINEAGE } from "./securable";

/** The arguments that name the object of some grants, each with the type of resource that manages such an object. */
export const RESOURCE_TYPES = {
  metastore: "Metastore",
  catalog: "Catalog",
  schema: "Schema",
  table: undefined,
  volume: "Volume",
  function: undefined,
  model: "RegisteredModel",
  externalLocation: "ExternalLocation",
  storageCredential: "StorageCredential",
  credential: "ServiceCredential",
  foreignConnection: "ExternalConnection",
} as const;

export type ObjectField = keyof typeof RESOURCE_TYPES;

export const OBJECT_FIELDS = Object.keys(RESOURCE_TYPES) as ObjectField[];

export type Naming = { readonly [Field in ObjectField]?: string };

export interface Target {
  readonly field: ObjectField;
  /** In lower case. For a metastore it is the id. */
  readonly fullName: string;
}

/** The object that grants are on: where it was last seen, and the ids of its ancestors and of itself. A stored format. */
export interface Placement extends Target {
  readonly metastoreId: string;
  readonly levels: readonly { readonly id: string; readonly createdAt?: number }[];
}

/** An object that the resource has moved away from, with the keys of the pairs that are still to be revoked there. */
export interface Departure {
  readonly from: Placement;
  readonly keys: readonly string[];
}

/** The hidden output that lists the departures, while there are any. A stored format. */
export const DEPARTURES = "__plumblineDepartures";

/** It reads no value, so it works while the name is not known. */
export function objectFieldOf(args: Naming): ObjectField {
  return OBJECT_FIELDS.find((field) => field in args) ?? "catalog";
}

export function targetOf(args: Naming): Target {
  const field = objectFieldOf(args);
  return { field, fullName: (args[field] ?? "").toLowerCase() };
}

export function placementIn(outputs: JsonObject): Placement | undefined {
  return outputs[LINEAGE] as Placement | undefined;
}

export function departuresIn(outputs: JsonObject): readonly Departure[] {
  return (outputs[DEPARTURES] as Departure[] | undefined) ?? [];
}

/** One object can be named by either of two arguments, as their routes take both. Its grants are the same in each. */
const SAME_OBJECTS_AS: Partial<Record<ObjectField, ObjectField>> = {
  credential: "storageCredential",
  model: "function",
};

/** The parent of claims by name. They hold in one workspace, as another may be attached to another metastore. */
export function grantsOnName({ field, fullName }: Target): string {
  return `grants on the ${SAME_OBJECTS_AS[field] ?? field} named ${fullName}`;
}

/** The parent of claims by id, which hold in every workspace and through a rename. */
export function grantsOnId({ field, levels }: Placement): string {
  return `grants on the ${SAME_OBJECTS_AS[field] ?? field} with id ${levels.at(-1)?.id ?? ""}`;
}
