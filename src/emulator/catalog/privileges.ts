import { invalidParameter } from "../kernel/reply";
import type { TypeName } from "./types";

const words = (text: string): string[] => text.split(/\s+/);

const OF_SCHEMA = `USE_SCHEMA APPLY_TAG CREATE_TABLE CREATE_FUNCTION CREATE_VOLUME CREATE_MODEL CREATE_MATERIALIZED_VIEW
  SELECT MODIFY REFRESH EXECUTE READ_VOLUME WRITE_VOLUME EXTERNAL_USE_SCHEMA READ_METADATA`;

const withCommon = (text: string): string[] => words(`ALL_PRIVILEGES MANAGE ${text}`);

const PRIVILEGES: Record<TypeName, string[]> = {
  metastore: words(`CREATE_CATALOG CREATE_CLEAN_ROOM CREATE_CONNECTION CREATE_EXTERNAL_LOCATION CREATE_PROVIDER
    CREATE_RECIPIENT CREATE_SHARE CREATE_SERVICE_CREDENTIAL CREATE_STORAGE_CREDENTIAL USE_MARKETPLACE_ASSETS
    USE_PROVIDER USE_RECIPIENT USE_SHARE SET_SHARE_PERMISSION MANAGE_ALLOWLIST`),
  catalog: withCommon(`USE_CATALOG CREATE_SCHEMA BROWSE ${OF_SCHEMA}`),
  schema: withCommon(OF_SCHEMA),
  table: withCommon("SELECT MODIFY APPLY_TAG"),
  volume: withCommon("READ_VOLUME WRITE_VOLUME APPLY_TAG"),
  function: withCommon("EXECUTE"),
  model: withCommon("EXECUTE APPLY_TAG"),
  externalLocation: withCommon(`READ_FILES WRITE_FILES CREATE_EXTERNAL_TABLE CREATE_EXTERNAL_VOLUME
    CREATE_MANAGED_STORAGE BROWSE EXTERNAL_USE_LOCATION CREATE_FOREIGN_SECURABLE`),
  storageCredential: withCommon("READ_FILES WRITE_FILES CREATE_EXTERNAL_LOCATION CREATE_EXTERNAL_TABLE"),
  serviceCredential: withCommon("ACCESS CREATE_CONNECTION"),
  connection: withCommon("USE_CONNECTION CREATE_FOREIGN_CATALOG"),
};

/** Legacy names, which are stored under their successors. */
const SUCCESSORS: Partial<Record<`${TypeName} ${string}`, string>> = {
  "catalog USAGE": "USE_CATALOG",
  "catalog CREATE": "CREATE_SCHEMA",
  "schema USAGE": "USE_SCHEMA",
  "schema CREATE": "CREATE_TABLE",
  "externalLocation CREATE_TABLE": "CREATE_EXTERNAL_TABLE",
  "storageCredential CREATE_TABLE": "CREATE_EXTERNAL_TABLE",
};

const NOT_COVERED_BY_ALL = words("MANAGE READ_METADATA EXTERNAL_USE_SCHEMA EXTERNAL_USE_LOCATION");

/** Whether `ALL_PRIVILEGES` implies the privilege, so that removing it removes the privilege too. */
export const isCoveredByAll = (privilege: string): boolean => !NOT_COVERED_BY_ALL.includes(privilege);

export const isApplicable = (type: TypeName, privilege: string): boolean => PRIVILEGES[type].includes(privilege);

/** The name under which a privilege is stored. Spaces are accepted, and lower case is not. */
export function storedPrivilege(type: TypeName, sent: string): string {
  const name = sent.replaceAll(" ", "_");
  const stored = SUCCESSORS[`${type} ${name}`] ?? name;
  if (!isApplicable(type, stored)) throw invalidParameter(`Privilege ${sent} is not applicable to this entity`);
  return stored;
}
