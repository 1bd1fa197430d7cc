import type { Query } from "../http";

export const UNITY_CATALOG = "/api/2.1/unity-catalog";

/** One kind of object in a metastore, and where its calls go. */
export interface SecurableKind {
  /** How messages name it. */
  readonly noun: string;
  /** Its collection, below {@link UNITY_CATALOG}. */
  readonly path: string;
  readonly listField: string;
  readonly listQuery?: Query;
  /** The field that holds the service's own id. Some answers lack it. */
  readonly idField: string;
  readonly parent?: SecurableKind;
  /** Its word in the routes of grants and of workspace bindings. */
  readonly securableType: string;
}

/** Without this, a list leaves out what is not bound to the calling workspace, which would then seem to be gone. */
const WITH_UNBOUND = { include_unbound: true };

const catalog: SecurableKind = {
  noun: "catalog",
  path: "catalogs",
  listField: "catalogs",
  listQuery: WITH_UNBOUND,
  idField: "id",
  securableType: "catalog",
};

const schema: SecurableKind = {
  noun: "schema",
  path: "schemas",
  listField: "schemas",
  idField: "schema_id",
  parent: catalog,
  securableType: "schema",
};

const inSchema = (noun: string, idField: string): SecurableKind => ({
  noun,
  path: `${noun}s`,
  listField: `${noun}s`,
  idField,
  parent: schema,
  securableType: noun,
});

export const KINDS = {
  catalog,
  schema,
  volume: inSchema("volume", "volume_id"),
  table: { ...inSchema("table", "table_id"), listQuery: { omit_columns: true, omit_properties: true } },
  function: inSchema("function", "function_id"),
  model: { ...inSchema("model", "id"), listField: "registered_models", securableType: "function" },
  storageCredential: {
    noun: "storage credential",
    path: "storage-credentials",
    listField: "storage_credentials",
    listQuery: WITH_UNBOUND,
    idField: "id",
    securableType: "storage_credential",
  },
  credential: {
    noun: "service credential",
    path: "credentials",
    listField: "credentials",
    listQuery: WITH_UNBOUND,
    idField: "id",
    securableType: "credential",
  },
  externalLocation: {
    noun: "external location",
    path: "external-locations",
    listField: "external_locations",
    listQuery: WITH_UNBOUND,
    idField: "id",
    securableType: "external_location",
  },
  connection: {
    noun: "connection",
    path: "connections",
    listField: "connections",
    idField: "connection_id",
    securableType: "connection",
  },
} satisfies Record<string, SecurableKind>;

/** The full name of an object's parent, which is empty for one that lies directly in the metastore. */
export function parentNameOf(fullName: string): string {
  return fullName.split(".").slice(0, -1).join(".");
}
