import _ from "lodash";
import { isWire, unlessEmpty, type Wire } from "../kernel/wire";
import type { Actor } from "./actor";
import { RULES } from "./rules";
import type { Securable } from "./securable";
import { addSystemProperties } from "./system-properties";

const OMITTED_FROM_LISTS = ["comment", "properties", "options", "storage_root", "storage_location"];

function namesOf(item: Securable): Wire {
  const parents = item.lineage.slice(1).map(({ type, name }): [string, string] => [`${type}_name`, name]);
  return { name: item.name, ...Object.fromEntries(parents), full_name: item.parent && item.fullName };
}

/** What a read of the item answers. */
export function viewOf(actor: Actor, item: Securable): Wire {
  addSystemProperties(actor, item);
  const { fields, traits, referenced, created, updated } = item;
  return {
    ...namesOf(item),
    ...fields,
    // A cleared comment reads back as "" from some types, and is absent from the others.
    comment: fields.comment === "" && item.type !== "catalog" && item.type !== "schema" ? undefined : fields.comment,
    properties: isWire(fields.properties) ? unlessEmpty(fields.properties) : undefined,
    ...(traits.idField && { [traits.idField]: item.id }),
    ...(traits.reference && { [traits.reference.field]: referenced?.name }),
    owner: item.owner.name,
    metastore_id: item.metastore.id,
    created_at: created.at,
    created_by: created.by,
    updated_at: updated.at,
    updated_by: updated.by,
    ...RULES[item.type].view?.(actor, item),
  };
}

export function listedViewOf(actor: Actor, item: Securable): Wire {
  const view = viewOf(actor, item);
  return actor.unity.switches.catalogListsOmitFields ? _.omit(view, OMITTED_FROM_LISTS) : view;
}

/** What a list shows to a caller who has `BROWSE` alone. */
export function browsedViewOf(item: Securable): Wire {
  return { ...namesOf(item), comment: item.fields.comment, browse_only: true };
}
