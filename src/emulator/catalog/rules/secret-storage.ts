// Where a schema keeps its secrets. The secrets themselves are not emulated, so a schema's own store is always empty.
import { z } from "zod";
import { invalidParameter } from "../../kernel/reply";
import { isWire, type Wire } from "../../kernel/wire";
import type { Actor } from "../actor";
import { find } from "../lookup";
import type { Securable } from "../securable";
import { text } from "./rules";

const SECRET_MANAGERS: readonly unknown[] = ["AWS_SECRETS_MANAGER", "AZURE_KEY_VAULT"];

export const SecretStorage = z.object({
  storage_type: z.enum(["STORAGE_TYPE_UNSPECIFIED", "STORAGE_TYPE_MANAGED", "STORAGE_TYPE_EXTERNAL"]).optional(),
  connection_name: text,
});

/** The field to store. A connection is held by its id, and a block with no type resets the storage to its default. */
export function storedSecretStorage(actor: Actor, item: Securable, sent?: z.infer<typeof SecretStorage>): Wire {
  if (!sent) return {};
  const { storage_type, connection_name } = sent;
  if ((storage_type === "STORAGE_TYPE_EXTERNAL") !== Boolean(connection_name)) {
    throw invalidParameter("connection_name is needed for external secret storage, and is for no other.");
  }
  if (!connection_name)
    return { secret_storage: storage_type === "STORAGE_TYPE_MANAGED" ? { storage_type } : undefined };
  const connection = find(actor, item.metastore, ["connection"], connection_name);
  if (!SECRET_MANAGERS.includes(connection.fields.connection_type)) {
    throw invalidParameter(`Connection '${connection.name}' is not a connection to a secret manager.`);
  }
  return { secret_storage: { storage_type, connection_id: connection.id } };
}

/** A read gives the name that the connection has now, and none once it is gone. */
export function secretStorageOf({ fields: { secret_storage: stored }, metastore }: Securable): Wire | undefined {
  if (!isWire(stored)) return undefined;
  const connection = metastore.children("connection").find(({ id }) => id === stored.connection_id);
  return { storage_type: stored.storage_type, connection_name: connection?.name };
}
