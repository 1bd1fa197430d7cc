import { childrenOf } from "../../api/catalog/contents";
import { KINDS } from "../../api/catalog/kinds";
import { type Lineage, locate } from "../../api/catalog/lineage";
import type { Securable, UnityCatalog } from "../../api/catalog/unity-catalog";
import { fullNameOf } from "../../resources/catalog/securable";
import type { DeleteStep } from "../handler";
import { leftOverAdvice, mayDeleteContents } from "../force-destroy";
import { Refusal } from "../lifecycle/failure";
import { deleteByName } from "./delete-by-name";
import { isRefusedAsItIs, shortList, visibleDependents } from "./securable-refusals";
import { type SecurableArgs, type SecurableType, storedLineage } from "./securable-type";

type Step<Args> = DeleteStep<Args, UnityCatalog>;

/** Deletes the very object that state names, if it is empty and unused, or `forceDestroy` allows more. */
export async function deleteSecurable<Args extends SecurableArgs>(
  type: SecurableType<Args>,
  step: Step<Args>,
): Promise<void> {
  const { api } = step;
  const lineage = storedLineage(step);
  if (!lineage) throw new Refusal("was not deleted, as its state does not say which object it is. Restore that state.");
  const declaredName = fullNameOf(step.declared);
  const object = await locate(api, type.kind, lineage, { declaredName });
  if (!object) return;
  step.refuseWhileNamed({ fullName: object.full_name });
  if (!hasExpectedName(api, lineage, declaredName, object)) {
    throw new Refusal(
      `was not deleted, as someone has renamed it to ${object.full_name}, perhaps to keep it. To delete it all the ` +
        `same, run pulumi refresh first. To keep it, run pulumi state delete.`,
    );
  }

  const takesForce = !type.unguardedContents && !type.dependents?.isUnguarded;
  try {
    if (mayDeleteContents(step)) await deleteByName(api, type.kind, object.full_name, takesForce);
    else if (type.dependents) await removeIfUnused(type, step, object);
    else await removeIfEmpty(type, step, object);
  } finally {
    api.forgetNames();
  }
}

/** Each part of the name must be as it was declared or last seen, or as this very run has renamed it. */
function hasExpectedName(api: UnityCatalog, lineage: Lineage, declaredName: string, object: Securable): boolean {
  const known = [lineage.fullName, declaredName].map((name) => name.split("."));
  return object.full_name
    .split(".")
    .every(
      (part, level) =>
        known.some((parts) => parts[level] === part) || api.renamed.get(lineage.levels[level]?.id ?? "") === part,
    );
}

async function removeIfEmpty<Args extends SecurableArgs>(
  type: SecurableType<Args>,
  step: Step<Args>,
  object: Securable,
): Promise<void> {
  const { api } = step;
  const unguarded = (await type.unguardedContents?.(api, object)) ?? [];
  if (unguarded.length > 0) throw notEmpty(step, `it holds ${shortList(unguarded)}`);
  try {
    await deleteByName(api, type.kind, object.full_name, false);
  } catch (error) {
    // The codes and the words of this refusal are not confirmed, so it is known by what the object holds.
    if (!isRefusedAsItIs(error) || type.unguardedContents) throw error;
    const children = await childrenOf(api, type.kind, object.full_name);
    if (type.kind === KINDS.catalog && children.join() === "schema default")
      return removeWithDefault(type, step, object);
    throw notEmpty(step, children.length > 0 ? `it holds ${shortList(children)}` : `the service says: ${error.detail}`);
  }
}

async function removeIfUnused<Args extends SecurableArgs>(
  type: SecurableType<Args>,
  step: Step<Args>,
  object: Securable,
): Promise<void> {
  const { api } = step;
  const { dependents = {} } = type;
  const unguarded = (dependents.isUnguarded && (await dependents.list?.(api, object))) ?? [];
  if (unguarded.length > 0) throw notEmpty(step, `it is used by ${shortList(unguarded)}`);
  try {
    await deleteByName(api, type.kind, object.full_name, false);
  } catch (error) {
    if (!isRefusedAsItIs(error) || dependents.isUnguarded) throw error;
    const names = await visibleDependents(type, api, object);
    const words = [error.detail.replace(/\.$/, ""), dependents.note].filter(Boolean).join(". ");
    throw notEmpty(
      step,
      `${names.length > 0 ? `it is used by ${shortList(names)}, and ` : ""}the service says: ${words}`,
    );
  }
}

/** A catalog is born with a schema named `default`. While that is empty, it does not count as content. */
async function removeWithDefault<Args extends SecurableArgs>(
  type: SecurableType<Args>,
  step: Step<Args>,
  catalog: Securable,
): Promise<void> {
  const { api } = step;
  const name = `${catalog.full_name}.default`;
  try {
    await deleteByName(api, KINDS.schema, name, false);
    await deleteByName(api, type.kind, catalog.full_name, false);
  } catch (error) {
    if (!isRefusedAsItIs(error)) throw error;
    const isThere = (await api.get(KINDS.schema, name)) !== undefined;
    const children = isThere ? await childrenOf(api, KINDS.schema, name) : [];
    throw notEmpty(
      step,
      children.length > 0 ? `its schema default holds ${shortList(children)}` : `the service says: ${error.detail}`,
    );
  }
}

function notEmpty<Args extends SecurableArgs>(step: Step<Args>, reason: string): Refusal {
  const force = step.successor
    ? "To lose that in a replacement, deploy forceDestroy: true first, and keep it and allowReplace set"
    : "To delete it all the same, declare it with forceDestroy: true, deploy, and then remove it. To keep it, set retainOnDelete";
  return new Refusal(`was not deleted, as ${reason.replace(/\.$/, "")}. ${force}.${leftOverAdvice(step)}`);
}
