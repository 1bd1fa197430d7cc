import { uniq } from "lodash";
import { type Binding, bindingsOf, changeBindings } from "../../api/catalog/bindings";
import type { SecurableKind } from "../../api/catalog/kinds";
import type { Securable, UnityCatalog } from "../../api/catalog/unity-catalog";
import type { UpdateStep } from "../handler";
import type { SecurableArgs } from "./securable-type";

const isIsolated = (mode: unknown): boolean => typeof mode === "string" && mode.endsWith("ISOLATED");

/**
 * Writes the bindings that changed. From a workspace that is not bound, nobody can read, change or delete an isolated
 * object, so the workspace that deploys is bound before the object is isolated, and stays bound while it is.
 */
export async function updateBindings<Args extends SecurableArgs>(
  kind: SecurableKind,
  step: UpdateStep<Args, UnityCatalog, Securable>,
): Promise<void> {
  const { api, live, target, edits } = step;
  const edited = uniq(edits.flatMap(({ path: [field, id = ""] }) => (field === "workspaceBindings" ? [id] : [])));
  const isIsolating = isIsolated(target.isolationMode) && !isIsolated(live.value.isolationMode);
  if (edited.length === 0 && !isIsolating) return;

  const name = live.raw.full_name;
  const { workspaceId: here } = await api.metastore();
  const bound = (live.value.workspaceBindings as Binding[] | undefined) ?? (await bindingsOf(api.http, kind, name));
  const declared = (step.args.workspaceBindings ?? []).map(({ workspaceId, readOnly = false }) => ({
    workspaceId: String(workspaceId),
    readOnly,
  }));
  const holds = (bindings: readonly Binding[], id: string): boolean =>
    bindings.some(({ workspaceId }) => workspaceId === id);

  const add = declared.filter(({ workspaceId }) => edited.includes(workspaceId));
  if (isIsolating && !holds([...bound, ...add], here)) add.push({ workspaceId: here, readOnly: false });
  const dropped = bound.filter(({ workspaceId }) => edited.includes(workspaceId) && !holds(declared, workspaceId));
  const staysBound = isIsolated(target.isolationMode) || isIsolated(live.value.isolationMode);
  const remove = dropped.filter(({ workspaceId }) => workspaceId !== here || !staysBound);
  if (remove.length < dropped.length)
    step.warn(`stays bound to the workspace that deploys it (${here}), which could not reach it otherwise.`);
  if (
    isIsolated(target.isolationMode) &&
    declared.some(({ workspaceId, readOnly }) => readOnly && workspaceId === here)
  ) {
    step.warn(
      `is read-only in the workspace that deploys it (${here}). Through that one, nothing in it can be made, changed or ` +
        `deleted until a deploy lifts readOnly.`,
    );
  }
  if (add.length + remove.length > 0) await changeBindings(api.http, kind, name, { add, remove });
}
