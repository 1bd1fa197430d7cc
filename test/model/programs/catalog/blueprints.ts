import type { Emulator, SecurableHandle } from "../../../../src/emulator/index.js";

export type Args = Record<string, unknown>;

/** A bucket whose external location no program manages. */
export const LAKE = "s3://lake";

/** How a program declares one kind of object in a metastore, and what others do with such objects. */
export interface Blueprint {
  readonly type: string;
  /** The names that programs and others choose from. There are few, so that they meet. */
  readonly names: readonly string[];
  /** The blueprint of the resource that it lies in, or that it uses. */
  readonly parent?: string;
  /** Its full name starts with its parent's, and it is deleted along with that. */
  readonly isInside?: true;
  /** The options of this library that it does not take. */
  readonly lacks?: readonly ("forceDestroy" | "allowReplace")[];
  objects(service: Emulator): { list(): SecurableHandle[]; add(fields: Args): SecurableHandle };
  /** The arguments that come from the parent's outputs. */
  fromParent?(parent: Args, key: string): Args;
  /** Arguments that are hard or impossible to change, in a few variants. `key` keeps storage paths apart. */
  variant?(index: number, key: string): Args;
  /** Puts something into the object that would be lost with it. */
  fill?(service: Emulator, fullName: string, label: string): void;
}

const rooted = (index: number) => (index === 0 ? {} : { storageRoot: `${LAKE}/roots/${index}` });
const inSchema = ({ catalogName, name }: Args) => ({ catalogName, schemaName: name });

function addTable(service: Emulator, schema: string, name: string): void {
  const [catalog_name, schema_name] = schema.split(".");
  // A removal that was cut off may have taken a catalog's default schema.
  if (!service.schemas.list().some((each) => each.name === schema))
    service.schemas.add({ catalog_name, name: schema_name });
  service.tables.add({ catalog_name, schema_name, name });
}

export const BLUEPRINTS = {
  catalog: {
    type: "Catalog",
    names: ["sales", "revenue", "finance"],
    objects: (service) => service.catalogs,
    variant: rooted,
    fill: (service, fullName, label) => addTable(service, `${fullName}.default`, label),
  },
  schema: {
    type: "Schema",
    names: ["raw", "bronze", "silver"],
    parent: "catalog",
    isInside: true,
    objects: (service) => service.schemas,
    fromParent: ({ name }) => ({ catalogName: name }),
    variant: rooted,
    fill: addTable,
  },
  volume: {
    type: "Volume",
    names: ["inbox", "outbox", "archive"],
    parent: "schema",
    isInside: true,
    objects: (service) => service.volumes,
    fromParent: inSchema,
    variant: (index, key) => (index === 1 ? { volumeType: "EXTERNAL", storageLocation: `${LAKE}/volumes/${key}` } : {}),
    fill: (service, fullName, label) => service.volumes.get(fullName).addFile(`2030/${label}.csv`),
  },
  model: {
    type: "RegisteredModel",
    names: ["churn", "fraud", "demand"],
    parent: "schema",
    isInside: true,
    objects: (service) => service.registeredModels,
    fromParent: inSchema,
    variant: (index, key) => (index === 0 ? {} : { storageLocation: `${LAKE}/models/${key}-${index}` }),
    fill: (service, fullName) => void service.registeredModels.get(fullName).addVersion(),
  },
} satisfies Record<string, Blueprint>;

export type BlueprintName = keyof typeof BLUEPRINTS;

export const blueprintOf = ({ kind }: { readonly kind: BlueprintName }): Blueprint => BLUEPRINTS[kind];

/** The resources of a first program, parents first. A sequence keeps to these kinds, so that its resources do meet. */
export const CATALOG_THEMES = {
  catalogs: ["catalog", "catalog", "schema", "schema"],
  volumes: ["catalog", "schema", "schema", "volume", "model"],
} satisfies Record<string, BlueprintName[]>;

export type CatalogTheme = keyof typeof CATALOG_THEMES;
