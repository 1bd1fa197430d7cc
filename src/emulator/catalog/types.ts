export type TypeName =
  | "metastore"
  | "catalog"
  | "schema"
  | "volume"
  | "model"
  | "table"
  | "function"
  | "storageCredential"
  | "serviceCredential"
  | "externalLocation"
  | "connection";

/** The plain facts about a type of securable. Its fields and checks are in `rules/`. */
export interface Traits {
  /** What messages call it. */
  readonly label: string;
  readonly parent?: TypeName;
  /** The type with which it shares its names, if not its own. */
  readonly namespace?: TypeName;
  /** The start of its error codes. Default: `RESOURCE`. */
  readonly errorPrefix?: string;
  /** The field of an answer that holds its id. */
  readonly idField?: string;
  /** What a caller needs on the parent to create one. */
  readonly createPrivilege?: string;
  /** What a caller needs to read one. Without it, any privilege will do. */
  readonly readPrivilege?: string;
  /** A metastore admin may edit it without owning it. */
  readonly adminMayEdit?: boolean;
  /** What stands before `OPEN` and `ISOLATED` in `isolation_mode`. Without it, the type cannot be isolated. */
  readonly isolationPrefix?: string;
  /** A field that names another securable, and follows it when that is renamed. */
  readonly reference?: { readonly field: string; readonly type: TypeName };
  /** The most that one parent may hold. */
  readonly quota?: number;
}

const credential = { parent: "metastore", idField: "id", isolationPrefix: "ISOLATION_MODE_" } as const;

export const TYPES: Readonly<Record<TypeName, Traits>> = {
  metastore: { label: "Metastore", errorPrefix: "METASTORE" },
  catalog: {
    label: "Catalog",
    parent: "metastore",
    errorPrefix: "CATALOG",
    createPrivilege: "CREATE_CATALOG",
    readPrivilege: "USE_CATALOG",
    isolationPrefix: "",
    reference: { field: "connection_name", type: "connection" },
    quota: 1_000,
  },
  schema: {
    label: "Schema",
    parent: "catalog",
    errorPrefix: "SCHEMA",
    idField: "schema_id",
    createPrivilege: "CREATE_SCHEMA",
    readPrivilege: "USE_SCHEMA",
    quota: 10_000,
  },
  volume: {
    label: "Volume",
    parent: "schema",
    idField: "volume_id",
    createPrivilege: "CREATE_VOLUME",
    readPrivilege: "READ_VOLUME",
    adminMayEdit: true,
  },
  model: {
    label: "Registered Model",
    parent: "schema",
    namespace: "function",
    createPrivilege: "CREATE_MODEL",
    readPrivilege: "EXECUTE",
    adminMayEdit: true,
  },
  table: { label: "Table", parent: "schema", errorPrefix: "TABLE", idField: "table_id", readPrivilege: "SELECT" },
  function: { label: "Function", parent: "schema", idField: "function_id", readPrivilege: "EXECUTE" },
  storageCredential: {
    ...credential,
    label: "Storage Credential",
    errorPrefix: "STORAGE_CREDENTIAL",
    createPrivilege: "CREATE_STORAGE_CREDENTIAL",
    quota: 200,
  },
  serviceCredential: {
    ...credential,
    label: "Credential",
    namespace: "storageCredential",
    createPrivilege: "CREATE_SERVICE_CREDENTIAL",
  },
  externalLocation: {
    label: "External Location",
    parent: "metastore",
    errorPrefix: "EXTERNAL_LOCATION",
    createPrivilege: "CREATE_EXTERNAL_LOCATION",
    isolationPrefix: "ISOLATION_MODE_",
    reference: { field: "credential_name", type: "storageCredential" },
    quota: 10_000,
  },
  connection: {
    label: "Connection",
    parent: "metastore",
    idField: "connection_id",
    createPrivilege: "CREATE_CONNECTION",
  },
};

/** The types whose names make up the full name of this one, outermost first. */
export function levelsOf(type: TypeName): TypeName[] {
  const { parent } = TYPES[type];
  return parent === undefined ? [] : [...levelsOf(parent), type];
}
