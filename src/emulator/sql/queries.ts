import { z } from "zod";
import type { CollectionFacts, Write } from "../kernel/collection-store";
import { flag } from "../kernel/fields";
import type { Kernel } from "../kernel/kernel";
import { refusal } from "../kernel/reply";
import type { Wire } from "../kernel/wire";
import { parentPath, withoutPrefix } from "./parent-path";

export const switches = {
  trashedQueriesAreMissing: "A query in the trash reads as 404, and not as TRASHED.",
  queryNamesSpanFolders: "A query's name is taken if any folder holds a query of that name, and not only its own.",
};

const THIRTY_DAYS = 30 * 24 * 60 * 60_000;
const text = z.string().optional();

const settings = z.object({
  display_name: z.string().min(1),
  query_text: z.string().min(1),
  warehouse_id: text,
  description: text,
  catalog: text,
  schema: text,
  tags: z.array(z.string()).optional(),
  parameters: z.array(z.looseObject({})).optional(),
  run_as_mode: z.enum(["OWNER", "VIEWER"]).optional(),
  apply_auto_limit: flag.optional(),
});

export function queryFacts(kernel: Kernel): CollectionFacts {
  const on = kernel.switches(switches);
  return {
    noun: "query",
    path: "/api/2.0/sql/queries",
    idField: "id",
    nameField: "display_name",
    listField: "results",
    requestWrapper: "query",
    update: "PATCH",
    hasUpdateMask: true,
    createFields: settings.extend({ parent_path: text }),
    updateFields: settings.extend({ owner_user_name: text }),
    hiddenInList: ["parent_path"],
    trash: { marks: { lifecycle_state: "TRASHED" }, keptFor: () => (on.trashedQueriesAreMissing ? 0 : THIRTY_DAYS) },
    admit(sent, write) {
      const { before, principal } = write;
      if (before) checkRights(sent, before, write);
      const now = new Date(kernel.clock.now()).toISOString();
      const filledIn = { lifecycle_state: "ACTIVE", owner_user_name: principal.name, create_time: now };
      const query = { ...filledIn, ...sent, parent_path: before?.parent_path ?? parentPath(sent, write) };
      const display_name = freeName(query, write, () => on.queryNamesSpanFolders);
      return { ...query, display_name, update_time: now, last_modifier_user_name: principal.name };
    },
  };
}

function checkRights(query: Wire, before: Wire, { principal }: Write): void {
  if (query.owner_user_name !== before.owner_user_name && !principal.isAdmin)
    throw refusal(403, "PERMISSION_DENIED", "Only a workspace admin can change the owner of a query.");
  if (query.run_as_mode === "OWNER" && before.run_as_mode !== "OWNER" && before.owner_user_name !== principal.name)
    throw refusal(403, "PERMISSION_DENIED", "Only the owner of a query can have it run as its owner.");
}

/** A name that is taken is silently changed, unless the request says not to. */
function freeName(query: Wire, { body, others }: Write, spansFolders: () => boolean): string {
  const wanted = String(query.display_name);
  const isNear = (other: Wire): boolean => withoutPrefix(other.parent_path) === withoutPrefix(query.parent_path);
  const isTaken = (name: string): boolean =>
    others.some((other) => other.display_name === name && (isNear(other) || spansFolders()));
  if (isTaken(wanted) && body.auto_resolve_display_name === false)
    throw refusal(400, "RESOURCE_ALREADY_EXISTS", `A query named "${wanted}" already exists.`);
  let name = wanted;
  for (let copy = 1; isTaken(name); copy++) name = `${wanted} (${copy})`;
  return name;
}
