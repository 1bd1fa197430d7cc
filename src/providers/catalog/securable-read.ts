import { pick, upperFirst } from "lodash";
import { bindingsOf } from "../../api/catalog/bindings";
import { parentNameOf } from "../../api/catalog/kinds";
import { identityOf, idOf, type Lineage, lineageOf, locate } from "../../api/catalog/lineage";
import { isForbidden, type Securable } from "../../api/catalog/unity-catalog";
import { unlessMissing } from "../../api/missing";
import { compact, isSame, type JsonObject, member, reconcile, type Value } from "../../diff";
import { fullNameOf } from "../../resources/catalog/securable";
import { fromWire } from "../../resources/core";
import type { Live } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { outputsOf, type SecurableArgs, type SecurableStep, type SecurableType, storedLineage } from "./securable-type";

const PARENTS = ["catalogName", "schemaName"];

interface Found {
  readonly object: Securable;
  readonly lineage: Lineage;
}

export async function readSecurable<Args extends SecurableArgs>(
  type: SecurableType<Args>,
  step: SecurableStep<Args>,
  id: string,
): Promise<Live<Securable> | undefined> {
  const lineage = storedLineage(step, id);
  const found = lineage ? await byLineage(type, step, lineage) : await byDeclaredName(type, step, id);
  if (!found) return undefined;

  const { object } = found;
  await refuseOtherParent(type, step, object);
  const needsBindings = step.concerns("workspaceBindings");
  const workspaceBindings = needsBindings ? await bindingsOf(step.api.http, type.kind, object.full_name) : undefined;
  const shown = compact({ ...valueOf(type, step, object), workspaceBindings: workspaceBindings as unknown as Value });
  const value = (await type.toValue?.(shown, step, object)) ?? shown;
  return {
    value: { ...value, ...followedTies(type, step, value, object) },
    raw: object,
    outputs: outputsOf(type, found.lineage, object),
  };
}

/** The live object, without its times and statuses. */
export function valueOf<Args extends SecurableArgs>(
  { definition }: SecurableType<Args>,
  { declared, applied }: SecurableStep<Args>,
  object: Securable,
): JsonObject {
  const fields = [definition.rules, declared, applied ?? {}].flatMap((each) => Object.keys(each));
  return compact(pick(fromWire(definition.schema, object), fields));
}

async function byLineage<Args extends SecurableArgs>(
  type: SecurableType<Args>,
  step: SecurableStep<Args>,
  lineage: Lineage,
): Promise<Found | undefined> {
  const declaredName = fullNameOf(step.declared);
  const mayUseCache = step.phase === "read";
  let object = await locate(step.api, type.kind, lineage, { declaredName, mayUseCache });
  // A list may leave fields out, so only a read of the object itself can show drift.
  if (object && mayUseCache && seemsToDiffer(type, step, object))
    object = await locate(step.api, type.kind, { ...lineage, fullName: object.full_name });
  return object && { object, lineage };
}

function seemsToDiffer<Args extends SecurableArgs>(
  type: SecurableType<Args>,
  step: SecurableStep<Args>,
  object: Securable,
): boolean {
  const { workspaceBindings: _bindings, ...wanted } = step.declared;
  const live = valueOf(type, step, object);
  return reconcile(step.rules, { applied: wanted, wanted, live }).edits.length > 0;
}

/** For an adoption: the object of the declared name, if it is the one of this id. */
async function byDeclaredName<Args extends SecurableArgs>(
  { kind }: SecurableType<Args>,
  { api, declared }: SecurableStep<Args>,
  id: string,
): Promise<Found | undefined> {
  const object = await api.get(kind, fullNameOf(declared));
  const lineage = object && (await lineageOf(api, kind, object));
  return object && lineage && idOf(lineage) === id ? { object, lineage } : undefined;
}

/** A parent's name can pass from one resource to another. The program then asks for a move, though no argument shows it. */
async function refuseOtherParent<Args extends SecurableArgs>(
  { kind }: SecurableType<Args>,
  step: SecurableStep<Args>,
  object: Securable,
): Promise<void> {
  const [declared, live] = [fullNameOf(step.declared), object.full_name].map(parentNameOf) as [string, string];
  const isUnchanged = declared === parentNameOf(fullNameOf((step.applied ?? {}) as JsonObject));
  if (step.phase !== "update" || !kind.parent || declared === live || !isUnchanged) return;
  const parent = await unlessMissing(isForbidden, step.api.getParent(kind.parent, declared));
  if (!parent) return;
  const { id } = identityOf(kind.parent, (await step.api.metastore()).metastoreId, parent);
  if (!step.isClaimed(upperFirst(kind.parent.noun), id)) return;
  throw new Refusal(
    `is in ${live}, and cannot move to ${declared}, which is now another resource's, so nothing was written. To leave ` +
      `it where it is, declare that parent. To make a new ${kind.noun} there, declare one under another Pulumi name.`,
  );
}

/**
 * An object cannot leave its parents, so their names are never written, and count as being what is declared. If one
 * differs though the program has not changed it, someone renamed that parent. If the program has, it asks for a move.
 */
function followedTies<Args extends SecurableArgs>(
  { kind, tiedTo = [] }: SecurableType<Args>,
  step: SecurableStep<Args>,
  live: JsonObject,
  object: Securable,
): JsonObject {
  const { declared, rules } = step;
  const differs = (field: string, other: Value): boolean => !isSame(rules.field(field), declared[field], other);
  const stale = [...PARENTS, ...tiedTo].filter((field) => field in declared && differs(field, live[field]));
  if (stale.length === 0) return {};

  const fields = step.fields(stale.map((field) => ({ path: [field] })));
  const isParent = PARENTS.includes(stale[0] ?? "");
  const now = isParent ? `in ${parentNameOf(object.full_name)}` : "tied to another object";
  if (stale.some((field) => differs(field, member(step.applied as Value, field)))) {
    throw new Refusal(
      `is ${now}, and cannot move to what ${fields} now names, so nothing was written. If that was renamed, deploy ` +
        `its rename first: pass the resource, or list it in dependsOn. To make a new ${kind.noun} there, declare one ` +
        `under another Pulumi name${isParent ? "" : ", and with another name"}.`,
    );
  }
  step.warn(`is now ${now}: what ${fields} names has been renamed. Declare the new name, or rename that back.`);
  return pick(declared, stale);
}
