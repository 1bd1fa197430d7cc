import type { SecurableKind } from "../../api/catalog/kinds";
import type { Securable, UnityCatalog } from "../../api/catalog/unity-catalog";
import { fullNameOf } from "../../resources/catalog/securable";
import type { Listed, Listing } from "../handler";

/** Lists the objects of one kind in their catalog, their schema, or else the metastore. `import` takes the full name. */
export function securableListing(kind: SecurableKind): Listing<UnityCatalog, Securable> {
  const parents = kind.parent ? ["catalogName", ...(kind.parent.parent ? ["schemaName"] : [])] : [];
  return {
    parents,
    // A list may leave out comments, properties and storage.
    isFull: false,
    async list(api, parent, hint) {
      if (hint?.name !== undefined) return named(api, kind, fullNameOf({ ...parent, name: hint.name }));
      await api.metastore();
      const objects = await api.children(kind, fullNameOf(parent)).list();
      return objects.map((summary) => ({ id: summary.full_name, name: summary.name, summary }));
    },
  };
}

/** A read by name takes one call, and tells an object that the caller may not see from one that is not there. */
async function named(api: UnityCatalog, kind: SecurableKind, fullName: string): Promise<Listed<Securable>[]> {
  const raw = await api.get(kind, fullName);
  if (raw) return [{ id: raw.full_name, name: raw.name, raw }];
  // A workspace with no metastore answers 404 as well, and this throws the error that says so.
  await api.metastore();
  return [];
}
