// What depends on a credential, a location or a connection, as far as the caller may see.
import { KINDS, type SecurableKind } from "./kinds";
import type { Securable, UnityCatalog } from "./unity-catalog";

export function locationsUsing(api: UnityCatalog, credential: Securable): Promise<string[]> {
  return named(api, KINDS.externalLocation, ({ credential_name }) => isName(credential_name, credential));
}

export function catalogsUsing(api: UnityCatalog, connection: Securable): Promise<string[]> {
  return named(api, KINDS.catalog, ({ connection_name }) => isName(connection_name, connection));
}

/** Schemas, tables and volumes can lie in a location too, but finding those would take a walk of the whole metastore. */
export function catalogsStoredIn(api: UnityCatalog, location: Securable): Promise<string[]> {
  const asFolder = (url: unknown): string => String(url).replace(/\/*$/, "/");
  return named(api, KINDS.catalog, ({ storage_root }) => asFolder(storage_root).startsWith(asFolder(location.url)));
}

function isName(value: unknown, object: Securable): boolean {
  return typeof value === "string" && value.toLowerCase() === object.full_name;
}

async function named(api: UnityCatalog, kind: SecurableKind, test: (object: Securable) => boolean): Promise<string[]> {
  const objects = await api.children(kind, "").list();
  return objects
    .filter(test)
    .map(({ name }) => `${kind.noun} ${name}`)
    .sort();
}
