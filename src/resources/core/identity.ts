import { holdsUnknown, type JsonObject, member, stableText } from "../../diff";
import type { Definition } from "./definition";
import { guarded, whenKnown } from "./known";
import { fieldsOf } from "./shapes";

export type Naming<Args> = Pick<Definition<Args>, "schema" | "identity" | "nameField" | "overName" | "clashes">;

/** The arguments by which an object is known before it has an id. */
export function identityOf<Args>({ identity, nameField, overName }: Naming<Args>, args: JsonObject): readonly string[] {
  if (overName !== undefined && args[overName] !== undefined) return [overName];
  return identity ?? (nameField === undefined ? [] : [nameField]);
}

/** The same for two objects that one name could lead to, wherever they are. */
export function nameOf<Args>(definition: Naming<Args>, args: JsonObject): string {
  return stableText(identityOf(definition, args).map((field) => member(args, field) ?? null)).toLowerCase();
}

/** Whether the service takes a second object of the same name. */
export function allowsNamesakes<Args>({ schema }: Naming<Args>): boolean {
  const ifExists = fieldsOf(schema)?.ifExists as { safeParse(value: unknown): { success: boolean } } | undefined;
  return ifExists?.safeParse("createAnother").success ?? true;
}

/** Whether an object must go before its replacement in the same workspace or account can be made. */
export function clashes<Args>(definition: Naming<Args>, applied: JsonObject, wanted: JsonObject): boolean {
  const { clashes: particular, overName } = definition;
  if (particular) return whenKnown(() => particular(applied as Args, guarded(wanted) as Args)) ?? false;
  const identity = identityOf(definition, wanted);
  const isUnique = !allowsNamesakes(definition) || (overName !== undefined && identity.includes(overName));
  const isKnown = !holdsUnknown(identity.map((field) => wanted[field]));
  return isUnique && isKnown && nameOf(definition, applied) === nameOf(definition, wanted);
}

export function nameIn(urn: string): string {
  return urn.split("::").slice(3).join("::");
}

/** How messages name a resource, such as `Cluster "etl"`. */
export function subjectOf(type: string, urn: string): string {
  return `${type} "${nameIn(urn)}"`;
}
