// A `Grants` owns pairs of a principal and a privilege, so the diff and the claims see one entry for each pair.
import { uniqBy } from "lodash";
import { isObject, type Json, type JsonObject, member } from "../../diff";
import { type Claim, eachKnown, whenKnown } from "../core";
import { departuresIn, grantsOnId, grantsOnName, type Naming, placementIn, targetOf } from "./grants-objects";
import { storedPrivilege } from "./privileges";

export interface Granting extends Naming {
  readonly grants: readonly { readonly principal: string; readonly privileges: readonly string[] }[];
}

/** Such as `analysts USE_SCHEMA`. The service may answer a principal's name in another case. */
export function pairKey({ principal, privilege }: { readonly principal: string; readonly privilege: string }): string {
  return `${principal.toLowerCase()} ${storedPrivilege(privilege)}`;
}

/** The key of an entry that {@link withOnePairEach} has made. */
export function entryKey(entry: Json): string {
  const [principal, privileges] = [member(entry, "principal"), member(entry, "privileges")];
  const privilege = Array.isArray(privileges) ? privileges[0] : undefined;
  return typeof principal === "string" && typeof privilege === "string" ? pairKey({ principal, privilege }) : "";
}

/** The arguments with an entry for each pair. An entry whose privileges are not known yet stays as it is. */
export function withOnePairEach(args: JsonObject): JsonObject {
  if (!Array.isArray(args.grants)) return args;
  const entries = args.grants.flatMap((entry): Json[] =>
    isObject(entry) && Array.isArray(entry.privileges)
      ? (entry.privileges as string[]).map((privilege) => ({ ...entry, privileges: [storedPrivilege(privilege)] }))
      : [entry],
  );
  return { ...args, grants: uniqBy(entries, entryKey) };
}

/** The pairs, as far as they are known. Stored outputs claim them under the object's id, and arguments under its name. */
export function claimOnPairs(args: Granting): Claim {
  const items: string[] = [];
  eachKnown(
    whenKnown(() => args.grants),
    (entry) =>
      eachKnown(entry.privileges, (privilege) => items.push(pairKey({ principal: entry.principal, privilege }))),
  );
  const byName = { parent: grantsOnName(targetOf(args)), items, at: ["grants"] };
  const outputs = args as unknown as JsonObject;
  const placement = placementIn(outputs);
  if (!placement) return byName;
  const left = departuresIn(outputs).flatMap(({ from }) => [grantsOnId(from), grantsOnName(from)]);
  const related = [byName.parent, grantsOnName(placement), ...left];
  return { ...byName, parent: grantsOnId(placement), isGlobal: true, related };
}
