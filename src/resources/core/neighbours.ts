import { difference, isEmpty, mapValues, pick, union, uniq, uniqBy } from "lodash";
import { holdsUnknown, isObject, type JsonObject, member, stableText, UNKNOWN } from "../../diff";
import { holdersIn } from "./addresses";
import { type Claim, claimOf, placeIn } from "./claims";
import type { Context, OtherClaim } from "./context";
import type { Shape } from "./definition";
import { foldExtra } from "./extra";
import { clashes, nameIn, type Naming } from "./identity";
import { NOTES } from "./notes";
import type { Declared, Program } from "./program";
import { narrowed, type Stored, type StoredStack } from "./stored-stack";

/** One resource amid the rest of its stack. It picks the little that the provider needs to know of the others. */
export class Neighbours {
  /** The arguments with the defaults that `check` will give them, as far as those can be told here. */
  private readonly args: JsonObject;

  constructor(
    private readonly definition: Shape,
    private readonly declared: Declared,
    private readonly own: Stored | undefined,
    private readonly stack: StoredStack,
    private readonly program: Program,
  ) {
    const { nameField } = definition;
    const recorded = pick(own?.outputs, own?.defaulted ?? []);
    const defaults = { ...(nameField !== undefined && { [nameField]: declared.name }), ...recorded };
    this.args = { ...defaults, ...this.folded(declared.args) };
  }

  /** The claims of others on what this deploy may make the resource remove. An unchanged one mostly has none. */
  claims(): OtherClaim[] {
    const { definition, declared, own } = this;
    const before = own && claimOf(definition.claims, definition.type, own.outputs, own.id);
    const after = declared.claim;
    if (before?.related) return this.claimsUnderEveryName(before, after);
    const shares = [before, after].filter((claim) => claim !== undefined).filter((claim) => this.mayRemoveAny(claim));
    const all = uniqBy(shares, "parent").flatMap((claim) => this.claimsBeside(claim));
    if (!before || shares.includes(before)) return all;

    // Without its id, the new claim cannot name the resource's own object as its parent.
    const isSameParent = after?.parent === before.parent || after?.parent.includes(UNKNOWN);
    // No argument shows a forced replacement, so what cannot be undone is always taken to be at risk.
    const isInPlace = isSameParent && !before.isIrreversible && !this.hasMoved();
    const dropped = isInPlace ? difference(before.items, after?.items ?? []) : before.items;
    // An item that was replaced may still be waiting to be deleted.
    const atRisk = before.at ? dropped : [...dropped, ...this.predecessors()];
    return atRisk.length > 0 ? [...all, ...this.claimsBeside(before, atRisk)] : all;
  }

  holders(): Context["holders"] {
    const names = [this.args, this.own?.outputs ?? {}].flatMap((args) => holdersIn(this.definition.references, args));
    return uniq(names.flatMap(({ address }) => address ?? [])).flatMap((address) => this.stack.holdersAt(address));
  }

  /** A stored resource of the same Pulumi name may be this very one under another parent, and is left out. */
  managers(imported: string | undefined): Context["managers"] {
    const { own, stack } = this;
    const definition = this.definition as Shape & Naming<unknown>;
    const mayAdopt = imported !== undefined || this.args.ifExists === "adopt" || this.predecessors().length > 0;
    const adoptable = mayAdopt
      ? stack.namesakes(definition, this.args, definition.hasGlobalIds ? undefined : imported)
      : [];
    // After a failed swap of names, two resources can have one object in state, and neither may delete it.
    const sharing = own?.id === undefined ? [] : stack.namesakes(definition, this.args, own.id);
    return union(adoptable, sharing)
      .filter(({ urn }) => urn !== own?.urn)
      .filter(({ type, urn }) => nameIn(urn) !== this.declared.name && this.program.has(type, nameIn(urn)))
      .map(({ urn, storedUrn, id, outputs }) => ({ urn, storedUrn, id, place: placeIn(outputs) }));
  }

  /** Whether a replacement could not stand beside the stored object. */
  clashes(): boolean {
    const { own, definition } = this;
    if (!own) return false;
    const stored = this.folded(own.outputs);
    // A saved plan holds the answer, so a preview takes what it does not know to stay as it is.
    const args = mapValues(this.args, (value, field) => (holdsUnknown(value) ? stored[field] : value));
    return !this.hasMoved(args) && clashes(definition as Naming<unknown>, stored, args);
  }

  /** Only a call can tell whether the declared name still leads to the stored parent, so every stored item is at risk. */
  private claimsUnderEveryName(before: Claim, after: Claim | undefined): OtherClaim[] {
    const items = this.mayRemoveAny(before) ? undefined : before.items;
    const parents = union([before.parent], before.related, after && [after.parent]);
    const all = parents.flatMap((parent) => this.claimsBeside({ ...before, parent }, items));
    return uniqBy(all, ({ by }) => JSON.stringify(by));
  }

  /** What others added, what an earlier deploy left to remove, and what a replaced resource declared are in no declaration. */
  private mayRemoveAny({ at, parent, isIrreversible }: Claim): boolean {
    if (!at || parent.includes(UNKNOWN)) return false;
    return isIrreversible === true || this.args.exclusive === true || !isEmpty(this.own?.outputs.drift);
  }

  private predecessors(): string[] {
    return (member(this.own?.outputs[NOTES], "predecessors") ?? []) as string[];
  }

  /** What the stack's state and the program claim in the same parent, of these items or of all. */
  private claimsBeside({ parent, isIrreversible }: Claim, items?: readonly string[]): OtherClaim[] {
    const { definition, declared, own, stack, program } = this;
    const wanted = items && new Set(items.map((item) => item.toLowerCase()));
    // State of format 1 has no id, so a cluster's claim there names no parent, and claims in any may bear on it.
    const known = parent.includes(UNKNOWN) ? undefined : parent;
    const stored = stack.claimsOn(definition.claims ?? {}, known, wanted).filter(({ by }) => by.urn !== own?.urn);
    const inProgram = program.beside(declared).flatMap((other): OtherClaim[] => {
      const claim = known !== undefined && other.claim?.parent === known ? narrowed(other.claim, wanted) : undefined;
      if (!claim || (claim.items.length === 0 && !(claim.isPartial && isIrreversible))) return [];
      return [
        { subject: `${other.type} "${other.name}"`, by: { serial: other.serial }, place: placeIn(other.args), claim },
      ];
    });
    return [...stored, ...inProgram];
  }

  /** Whether the workspace or the account is another, or may be. A stored host is an origin, and a given one any address. */
  private hasMoved(args: JsonObject = this.args): boolean {
    const [from, to] = [placeIn(this.own?.outputs ?? {}), placeIn(args)];
    if (holdsUnknown(to)) return true;
    if (!isObject(from) || !isObject(to)) return stableText(from).toLowerCase() !== stableText(to).toLowerCase();
    const [was, now] = [from, to].map((place) => member(place, "workspaceId"));
    if (was !== undefined && now !== undefined) return was !== now;
    return !stableText(to.host)
      .toLowerCase()
      .includes(new URL(from.host as string).host);
  }

  private folded(args: JsonObject): JsonObject {
    return foldExtra(this.definition.schema, this.definition.spelling ?? "snake_case", args);
  }
}
