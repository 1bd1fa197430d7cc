import { groupBy, memoize } from "lodash";
import { type JsonObject, member, UNKNOWN } from "../../diff";
import { addressesOf } from "./addresses";
import { type Claim, claimOf, type ClaimsByType, keptBy, placeIn } from "./claims";
import type { OtherClaim, StoredHolder, StoredResource } from "./context";
import { identityOf, nameOf, type Naming, subjectOf } from "./identity";
import { NOTES, TYPE_PREFIX } from "./notes";

export interface Stored extends StoredResource {
  readonly type: string;
  readonly outputs: JsonObject;
  readonly stamp?: string;
  readonly defaulted: readonly string[];
}

type StoredClaim = OtherClaim & { readonly by: StoredResource };

/** The type token and the outputs of each of this library's resources in a stack's state, by URN. */
export type StackState = Readonly<Record<string, { readonly type: string; readonly outputs: object }>>;

/** This library's resources as the stack stored them before the run. Each index is built when it is first needed. */
export class StoredStack {
  private readonly byUrn = new Map<string, Stored>();

  constructor(state: StackState) {
    for (const [urn, { type, outputs }] of Object.entries(state)) {
      const notes = (outputs as JsonObject)[NOTES] as (Partial<Stored> & { urn: string }) | undefined;
      if (!notes) continue;
      const { id, stamp, defaulted = [] } = notes;
      const facts = { urn, storedUrn: notes.urn, id, stamp, defaulted };
      this.byUrn.set(urn, { ...facts, type: type.slice(TYPE_PREFIX.length), outputs: outputs as JsonObject });
    }
  }

  get(urn: string): Stored | undefined {
    return this.byUrn.get(urn);
  }

  /** The claims that stored resources have in a parent, or with no parent in any, on these items in lower case or on all. */
  claimsOn(family: ClaimsByType, parent: string | undefined, wanted?: ReadonlySet<string>): StoredClaim[] {
    const index = this.claimIndex(family);
    const keys = wanted ? [...wanted].map((item) => JSON.stringify([parent, item])) : [JSON.stringify([parent])];
    return [...new Set(keys.flatMap((key) => index.get(key) ?? []))].map((other) => ({
      ...other,
      claim: narrowed(other.claim, wanted),
    }));
  }

  holdersAt(address: string): StoredHolder[] {
    return this.holderIndex()[address] ?? [];
  }

  /** The stored resources of a type that have this id, or else that may have the name in these arguments. */
  namesakes(definition: Naming<unknown> & { readonly type: string }, args: JsonObject, id?: string): Stored[] {
    const index = this.nameIndex(definition);
    if (id !== undefined) return index.byId[`id ${id.toLowerCase()}`] ?? [];
    return [...(index.byName[nameOf(definition, args)] ?? []), ...index.misnamed];
  }

  private readonly claimIndex = memoize((family: ClaimsByType): Map<string, StoredClaim[]> => {
    const index = new Map<string, StoredClaim[]>();
    for (const { type, outputs, urn, storedUrn, id } of this.byUrn.values()) {
      const claim = claimOf(family, type, outputs, id);
      if (!claim || claim.parent.includes(UNKNOWN)) continue;
      const other = { subject: subjectOf(type, urn), by: { urn, storedUrn, id }, place: placeIn(outputs), claim };
      const items = keptBy(claim).map((item) => item.toLowerCase());
      const parents = [claim.parent, ...(claim.related ?? [])];
      const keys = [
        ...parents.map((at) => [at]),
        ...items.flatMap((item) => [...parents, undefined].map((at) => [at, item])),
      ];
      for (const key of keys.map((each) => JSON.stringify(each))) {
        if (!index.get(key)?.push(other)) index.set(key, [other]);
      }
    }
    return index;
  });

  private readonly holderIndex = memoize((): Record<string, StoredHolder[] | undefined> => {
    const holders = [...this.byUrn.values()].flatMap(({ type, outputs, urn, id, stamp }) => {
      if (stamp === undefined) return [];
      const facts = { subject: subjectOf(type, urn), place: placeIn(outputs), stamp };
      return addressesOf(type, { ...outputs, id, __provider: undefined }).map((address) => ({ address, ...facts }));
    });
    return groupBy(holders, "address");
  });

  private readonly nameIndex = memoize((definition: Naming<unknown> & { readonly type: string }) => {
    const alike = [...this.byUrn.values()].filter(({ type }) => type === definition.type);
    return {
      byName: groupBy(alike, ({ outputs }) => nameOf(definition, outputs)),
      // The live name of these is not the stored one, as after a rename that failed.
      misnamed: alike.filter(
        ({ id, outputs }) => id !== undefined && hasDriftIn(identityOf(definition, outputs), outputs),
      ),
      byId: groupBy(alike, ({ id = "" }) => `id ${id.toLowerCase()}`),
    };
  });
}

function hasDriftIn(fields: readonly string[], { drift }: JsonObject): boolean {
  return Array.isArray(drift) && drift.some((entry) => fields.includes(member(entry, "path") as string));
}

/** A claim on only those of its items that are of interest, which are given in lower case. */
export function narrowed(
  { parent, isPartial, isGlobal, ...claim }: Claim,
  wanted: ReadonlySet<string> | undefined,
): Claim {
  const items = keptBy({ parent, ...claim }).filter((item) => wanted?.has(item.toLowerCase()) ?? true);
  return { parent, items, isPartial, isGlobal };
}
