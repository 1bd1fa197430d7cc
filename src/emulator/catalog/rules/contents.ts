import { z } from "zod";
import { invalidParameter } from "../../kernel/reply";
import type { Wire } from "../../kernel/wire";
import type { Actor } from "../actor";
import type { Securable } from "../securable";
import { managedLocation, requireLocation, requireUnusedPath, storageUrl } from "../storage";
import { isStandard } from "./containers";
import { rules, text, textMap } from "./rules";

const stored = { comment: text, storage_location: storageUrl.optional() };
const Commented = z.object({ comment: text });

function externalStorage(actor: Actor, item: Securable, url: string | undefined): Wire {
  if (url === undefined) throw invalidParameter("Missing required field: storage_location");
  requireLocation(actor, item, url, `CREATE_EXTERNAL_${item.type.toUpperCase()}`);
  requireUnusedPath(item, url);
  return {};
}

export const volume = rules({
  creatable: z.object({ ...stored, volume_type: z.unknown().optional() }),
  updatable: Commented,
  create(actor, item, { volume_type, storage_location }) {
    if (volume_type === "EXTERNAL") return externalStorage(actor, item, storage_location);
    // A type that the server does not know is reported as missing.
    if (volume_type !== "MANAGED") throw invalidParameter("CreateVolume Missing required field: volume_type");
    if (storage_location) throw invalidParameter("CreateVolume storage_location can not be provided.");
    return { storage_location: managedLocation(item) };
  },
});

export const model = rules({
  creatable: z.object(stored),
  updatable: Commented,
  create: (_actor, item, { storage_location }) => ({ storage_location: storage_location ?? managedLocation(item) }),
  // Only a read with `include_aliases` shows them.
  view: () => ({ aliases: undefined }),
});

export const table = rules({
  creatable: z.object({
    ...stored,
    table_type: text,
    data_source_format: text,
    columns: z.array(z.looseObject({})).optional(),
    view_definition: text,
    properties: textMap.optional(),
  }),
  updatable: z.object({}),
  create(actor, item, { table_type = isStandard(item) ? "MANAGED" : "FOREIGN", storage_location }) {
    if (table_type === "EXTERNAL") return externalStorage(actor, item, storage_location);
    return { table_type, storage_location: table_type === "MANAGED" ? managedLocation(item) : undefined };
  },
});

export const sqlFunction = rules({
  creatable: z.object({ comment: text, data_type: text, routine_definition: text }),
  updatable: z.object({}),
});
