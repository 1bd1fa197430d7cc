import { type Claim, type ClaimsByType, whenKnown } from "../core";
import { type AccessControl, principalKey } from "./permissions-entries";
import { type Naming, targetOf, typeOf } from "./permissions-objects";

export function grantsOn(type: string, idOrPath: string): string {
  return `grants on /${type}/${idOrPath}`;
}

/** Whoever loses this grant has their tokens revoked for good. */
const TOKEN_USE = grantsOn("authorization", "tokens");

/** As much as is known: a principal that is plain counts even while those beside it are still outputs. */
function claimOnGrants(args: Naming & { readonly accessControls: AccessControl[] }, id: string): Claim | undefined {
  const target = whenKnown(() => targetOf(args));
  const mayBeTokens = (whenKnown(() => typeOf(args)) ?? "authorization") === "authorization";
  if (!target && !mayBeTokens) return undefined;
  const parent = target ? grantsOn(target.type, target.name) : TOKEN_USE;
  const entries = whenKnown(() => target && args.accessControls);
  const keys = Array.from({ length: entries?.length ?? 0 }, (_entry, index) =>
    whenKnown(() => principalKey(entries?.[index] as AccessControl)),
  );
  // The id starts with that of the object, by which another resource may name what this one has by its path.
  const objectId = target?.isPath ? id.split("/")[2] : undefined;
  const alias = target && objectId !== undefined ? grantsOn(target.type, objectId) : undefined;
  const isIrreversible = parent === TOKEN_USE;
  const isPartial = !entries || keys.includes(undefined);
  return {
    parent,
    alias,
    items: keys.filter((key) => key !== undefined),
    at: ["accessControls"],
    isIrreversible,
    isPartial,
  };
}

export const grantClaims: ClaimsByType = { Permissions: claimOnGrants };
