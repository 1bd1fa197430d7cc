import { z } from "zod";
import { readFields } from "../kernel/fields";
import { invalidParameter } from "../kernel/reply";
import type { Wire } from "../kernel/wire";
import type { Actor } from "./actor";
import { denied } from "./errors";
import type { Securable } from "./securable";

const READ_WRITE = "BINDING_TYPE_READ_WRITE";
const READ_ONLY = "BINDING_TYPE_READ_ONLY";

export type BindingType = typeof READ_WRITE | typeof READ_ONLY;

const Binding = z.object({
  workspace_id: z.union([z.int(), z.bigint(), z.string().regex(/^\d+$/)], "expected an integer").transform(String),
  binding_type: z.enum([READ_WRITE, READ_ONLY]).default(READ_WRITE),
});
const Changes = z.object({ add: z.array(Binding).default([]), remove: z.array(Binding).default([]) });

/** What is inside a catalog is bound as the catalog is. */
const boundBy = (item: Securable): Securable => item.lineage.at(-1) ?? item;

/** How the actor's workspace may use the item. Bindings count only while it is isolated, and isolating binds nobody. */
function accessTo({ workspace }: Actor, item: Securable): string | undefined {
  const bound = boundBy(item);
  return workspace && bound.text("isolation_mode")?.endsWith("ISOLATED")
    ? bound.bindings.get(workspace.id)
    : READ_WRITE;
}

export const isBound = (actor: Actor, item: Securable): boolean => accessTo(actor, item) !== undefined;

export function requireBound(actor: Actor, item: Securable): void {
  const { traits, name } = boundBy(item);
  if (!isBound(actor, item)) throw denied(`${traits.label} '${name}' is not accessible in current workspace`);
}

/** Refuses a change of what `parent` holds. */
export function requireWritableBinding(actor: Actor, parent: Securable): void {
  if (accessTo(actor, parent) === READ_ONLY) {
    throw denied(`Catalog '${boundBy(parent).name}' is read-only in current workspace`);
  }
}

export function changeBindings(item: Securable, sent: unknown): void {
  if (item.traits.isolationPrefix === undefined) throw invalidParameter(`A ${item.traits.label} has no bindings.`);
  const { add, remove } = readFields(Changes, sent);
  if (item.type !== "catalog" && add.some(({ binding_type }) => binding_type === READ_ONLY)) {
    throw invalidParameter(`${READ_ONLY} is supported for catalogs only.`);
  }
  for (const { workspace_id } of remove) item.bindings.delete(workspace_id);
  for (const { workspace_id, binding_type } of add) item.bindings.set(workspace_id, binding_type);
}

export function bindingViews({ bindings }: Securable): Wire[] {
  return [...bindings].map(([id, binding_type]) => ({ workspace_id: BigInt(id), binding_type }));
}
