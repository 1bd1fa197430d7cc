import { isSame } from "./equality";
import { isObject, type Json, type JsonObject, type Value } from "./json";
import { cannotBeRemoved, enter, hasParts, partsOf, type Place, rootOf } from "./parts";
import { endsHere, isWithin, type Path } from "./path";
import type { Rules } from "./rules";

/** An entry, a key or a field that live has and the program does not declare. */
export interface Addition {
  readonly path: Path;
  readonly live: Json;
}

export interface AdditionSides {
  readonly wanted: JsonObject;
  readonly live: JsonObject;
  readonly ignored?: readonly Path[];
  /** Fields that live holds only where someone has set them, and that therefore count even if they cannot be taken back. */
  readonly surelyChosen?: readonly Path[];
  /** Whether a program could declare the path. Any other is the service's own, such as a state or a time. */
  readonly isDeclarable: (path: Path) => boolean;
}

/**
 * What is live beside the declaration. A plain field that can never be taken back is not among it: the service has some
 * value for such a field, whether or not anyone chose one.
 */
export function additionsOf(rules: Rules, sides: AdditionSides): Addition[] {
  const { wanted, live, ignored, surelyChosen = [], isDeclarable } = sides;
  const visit = (place: Place, mine: Value, theirs: Json): Addition[] => {
    const { path, rules: at } = place;
    if (at.rule.isOption || at.rule.as?.kind === "writeOnly" || endsHere(place.ignored)) return [];
    if (!hasParts(at, mine, theirs)) {
      const mayBeFilledIn = cannotBeRemoved(place.verdict()) && !surelyChosen.some((each) => isWithin(path, each));
      const isAdded = mine === undefined && !saysNothing(at, theirs) && !mayBeFilledIn;
      return isAdded ? [{ path, live: theirs }] : [];
    }
    const declared = partsOf(at, mine);
    return [...partsOf(at, theirs).values()].flatMap(({ key, name, value }) => {
      const own = declared.get(key)?.value;
      const below = enter(place, name, value, own);
      if (!isDeclarable(below.path)) return [];
      if (own !== undefined || at.rule.as?.kind !== "keyed") return visit(below, own, value);
      return endsHere(below.ignored) ? [] : [{ path: below.path, live: value }];
    });
  };
  return visit(rootOf(rules, ignored), wanted, live);
}

/** Whether a value says only what its absence would. */
export function saysNothing(rules: Rules, value: Json): boolean {
  const { absent, isAlwaysShown } = rules.rule;
  if (absent !== undefined) return isSame(rules, value, absent);
  if (isAlwaysShown) return false;
  if (!isObject(value)) return value === null || (Array.isArray(value) && value.length === 0);
  return Object.entries(value).every(([key, item]) => item === undefined || saysNothing(rules.field(key), item));
}
