import _ from "lodash";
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
  /** It has no object, but grants a privilege on its parent, of one of `names`. This gives the pair. */
  pairOf?(name: string, variant: number): { principal: string; privilege: string };
  objects?(service: Emulator): { list(): SecurableHandle[]; add(fields: Args): SecurableHandle };
  /** What someone else needs to make such an object, beside its name. */
  byHand?(label: string): Args;
  /** The arguments that come from the parent's outputs. */
  fromParent?(parent: Args): Args;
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

const catalog = {
  type: "Catalog",
  names: ["sales", "revenue", "finance"],
  objects: (service) => service.catalogs,
  fill: (service, fullName, label) => addTable(service, `${fullName}.default`, label),
} satisfies Blueprint;

const role = (label: string | number) => `arn:aws:iam::123456789012:role/role-${label}`;
const credential = {
  variant: (index: number) => ({ awsIamRole: { roleArn: role(index) } }),
  byHand: (label: string) => ({ aws_iam_role: { role_arn: role(label) } }),
};

export const PRINCIPALS = ["analysts", "engineers"];

const grantsOn = (parent: string) =>
  ({
    type: "Grants",
    names: PRINCIPALS,
    parent,
    fromParent: (outputs) => ({ [parent]: fullNameIn(outputs) }),
    pairOf: (principal, variant) => ({ principal, privilege: ["SELECT", "MODIFY", "ALL_PRIVILEGES"][variant] ?? "" }),
  }) satisfies Blueprint;

export const fullNameIn = ({ catalogName, schemaName, name }: Args): string =>
  _.compact([catalogName, schemaName, name]).join(".");

export const BLUEPRINTS = {
  catalog: { ...catalog, variant: rooted },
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
  catalogGrants: grantsOn("catalog"),
  schemaGrants: grantsOn("schema"),
  storageCredential: {
    ...credential,
    type: "StorageCredential",
    names: ["reader", "writer", "loader"],
    objects: (service) => service.storageCredentials,
  },
  serviceCredential: {
    ...credential,
    type: "ServiceCredential",
    names: ["queue", "vault", "mailer"],
    objects: (service) => service.serviceCredentials,
  },
  location: {
    type: "ExternalLocation",
    names: ["landing", "curated", "scratch"],
    parent: "storageCredential",
    objects: (service) => service.externalLocations,
    fromParent: ({ name }) => ({ credentialName: name }),
    variant: (index, key) => ({ url: `s3://${key}/${index}` }),
    byHand: (label) => ({ url: `s3://${label}`, credential_name: "lake" }),
  },
  storedCatalog: { ...catalog, parent: "location", fromParent: ({ url }) => ({ storageRoot: url }) },
  connection: {
    type: "ExternalConnection",
    names: ["shop", "crm", "billing"],
    objects: (service) => service.connections,
    variant: (index) => ({
      connectionType: index === 1 ? "MYSQL" : "POSTGRESQL",
      options: { host: `db${index}.invalid` },
    }),
    byHand: (label) => ({ connection_type: "POSTGRESQL", options: { host: `${label}.invalid` } }),
  },
  foreignCatalog: {
    ...catalog,
    parent: "connection",
    fromParent: ({ name }) => ({ connectionName: name }),
    variant: (index) => ({ options: { database: `db${index}` } }),
  },
  metastore: {
    type: "Metastore",
    names: ["ireland", "ohio", "tokyo"],
    objects: (service) => service.metastores,
    variant: (index, key) => ({ region: `region-${key}`, storageRoot: `s3://metastores/${index}` }),
    byHand: (label) => ({ region: `region-${label}`, storage_root: "s3://metastores/0" }),
    fill(service, name, label) {
      service.setMetastore(service.metastores.get(name).id);
      addTable(service, `${service.catalogs.add({ name: label }).name}.default`, label);
      service.setMetastore(service.metastoreId ?? null);
    },
  },
} satisfies Record<string, Blueprint>;

export type BlueprintName = keyof typeof BLUEPRINTS;

export const blueprintOf = ({ kind }: { readonly kind: BlueprintName }): Blueprint => BLUEPRINTS[kind];

/** The resources of a first program, parents first. A sequence keeps to these kinds, so that its resources do meet. */
export const CATALOG_THEMES = {
  catalogs: ["catalog", "catalog", "schema", "schema"],
  volumes: ["catalog", "schema", "schema", "volume", "model"],
  grants: ["catalog", "schema", "schema", "schemaGrants", "schemaGrants", "catalogGrants"],
  storage: ["storageCredential", "storageCredential", "location", "storedCatalog", "serviceCredential"],
  connections: ["connection", "connection", "foreignCatalog"],
  metastores: ["metastore", "metastore"],
} satisfies Record<string, BlueprintName[]>;

export type CatalogTheme = keyof typeof CATALOG_THEMES;
