import type { z } from "zod";
import { listed, oneOf } from "../core";
import { OBJECT_FIELDS, type ObjectField } from "./grants-objects";

export const ALL_PRIVILEGES = "ALL_PRIVILEGES";
export const MANAGE = "MANAGE";

const COMMON = [ALL_PRIVILEGES, MANAGE] as const;
const OF_TABLE = [...COMMON, "SELECT", "MODIFY", "APPLY_TAG"] as const;
const OF_VOLUME = [...COMMON, "READ_VOLUME", "WRITE_VOLUME", "APPLY_TAG"] as const;
const OF_SCHEMA = [
  ...OF_TABLE,
  ...OF_VOLUME,
  "USE_SCHEMA",
  "CREATE_TABLE",
  "CREATE_FUNCTION",
  "CREATE_VOLUME",
  "CREATE_MODEL",
  "CREATE_MATERIALIZED_VIEW",
  "REFRESH",
  "EXECUTE",
  "EXTERNAL_USE_SCHEMA",
  "READ_METADATA",
] as const;
const OF_STORAGE = [...COMMON, "READ_FILES", "WRITE_FILES", "CREATE_EXTERNAL_TABLE"] as const;

/** The privileges that each type of object is known to take. */
const PRIVILEGES = {
  metastore: [
    "CREATE_CATALOG",
    "CREATE_CLEAN_ROOM",
    "CREATE_CONNECTION",
    "CREATE_EXTERNAL_LOCATION",
    "CREATE_PROVIDER",
    "CREATE_RECIPIENT",
    "CREATE_SHARE",
    "CREATE_SERVICE_CREDENTIAL",
    "CREATE_STORAGE_CREDENTIAL",
    "USE_MARKETPLACE_ASSETS",
    "USE_PROVIDER",
    "USE_RECIPIENT",
    "USE_SHARE",
    "SET_SHARE_PERMISSION",
    "MANAGE_ALLOWLIST",
  ],
  catalog: ["USE_CATALOG", "CREATE_SCHEMA", "BROWSE", ...OF_SCHEMA],
  schema: OF_SCHEMA,
  table: OF_TABLE,
  volume: OF_VOLUME,
  function: [...COMMON, "EXECUTE"],
  model: [...COMMON, "EXECUTE", "APPLY_TAG"],
  externalLocation: [
    ...OF_STORAGE,
    "CREATE_EXTERNAL_VOLUME",
    "CREATE_MANAGED_STORAGE",
    "BROWSE",
    "EXTERNAL_USE_LOCATION",
    "CREATE_FOREIGN_SECURABLE",
  ],
  storageCredential: [...OF_STORAGE, "CREATE_EXTERNAL_LOCATION"],
  credential: [...COMMON, "ACCESS", "CREATE_CONNECTION"],
  foreignConnection: [...COMMON, "USE_CONNECTION", "CREATE_FOREIGN_CATALOG"],
} as const satisfies Record<ObjectField, readonly string[]>;

type Privilege = (typeof PRIVILEGES)[ObjectField][number];

/** Nothing ties these to one type of object, so any type may gain them. */
const GENERAL: readonly string[] = [...COMMON, "APPLY_TAG", "BROWSE", "READ_METADATA", "REFRESH"];

/** The service takes these older names and stores their successors, which a read could then never match. */
const SUCCESSORS: Readonly<Partial<Record<`${ObjectField} ${string}`, Privilege>>> = {
  "catalog USAGE": "USE_CATALOG",
  "catalog CREATE": "CREATE_SCHEMA",
  "schema USAGE": "USE_SCHEMA",
  "schema CREATE": "CREATE_TABLE",
  "externalLocation CREATE_TABLE": "CREATE_EXTERNAL_TABLE",
  "storageCredential CREATE_TABLE": "CREATE_EXTERNAL_TABLE",
};

const BEYOND_ALL: readonly string[] = [MANAGE, "READ_METADATA", "EXTERNAL_USE_SCHEMA", "EXTERNAL_USE_LOCATION"];

const KNOWN = [...new Set<string>(Object.values(PRIVILEGES).flat())];
const WORDS = new Set([...KNOWN, ...KNOWN.map((word) => word.replaceAll("_", " "))]);

export const privilegeWord: z.ZodType<Privilege | (string & {})> = oneOf(
  ...([...WORDS] as [Privilege, ...Privilege[]]),
);

/** The service takes spaces, and answers with underscores. */
export function storedPrivilege(privilege: string): string {
  return privilege.replaceAll(" ", "_");
}

/** Whether `ALL_PRIVILEGES` implies the privilege, and so takes it along when it is revoked. */
export function isCoveredByAll(privilege: string): boolean {
  return !BEYOND_ALL.includes(privilege);
}

/** Why a privilege cannot work on this type of object, with the fix. It reads on from the privilege's field. */
export function faultInPrivilege(field: ObjectField, given: string): string | undefined {
  const privilege = storedPrivilege(given);
  const successor = SUCCESSORS[`${field} ${privilege}`];
  if (successor) return `is an older name, which the service stores as another. Write "${successor}".`;
  const others = OBJECT_FIELDS.filter((other) => takes(other, privilege));
  if (others.length === 0 || takes(field, privilege) || GENERAL.includes(privilege)) return undefined;
  return (
    `is a privilege of ${listed(others)}, and not of ${field}. Grant it there, in a Grants of its own, or use one of ` +
    `${listed([...new Set<string>(PRIVILEGES[field])], "or")}.`
  );
}

/** Whether other types of object are known to take the privilege and this one is not, though it may have gained it. */
export function isKnownOnlyElsewhere(field: ObjectField, privilege: string): boolean {
  return GENERAL.includes(privilege) && !takes(field, privilege);
}

function takes(field: ObjectField, privilege: string): boolean {
  return (PRIVILEGES[field] as readonly string[]).includes(privilege);
}
