import findKey from "lodash/findKey";
import uniq from "lodash/uniq";
import { type Effect, type JsonObject, parsePath, type Path, type Rule, Rules } from "../../src/diff";
import { type Definition, resourceArguments } from "../../src/resources/core";

const SURE: Readonly<Record<Effect, string>> = {
  none: "no write",
  inPlace: "in place",
  rename: "rename in place",
  restart: "restart",
  roll: "roll",
  replace: "replacement",
};

const POSSIBLE: Readonly<Record<Effect, string>> = {
  none: "depends",
  inPlace: "depends",
  rename: "may rename",
  restart: "may restart",
  roll: "may roll",
  replace: "may replace",
};

/** Says, for the path of an argument, what a change of it does. */
export function effectsOf(definition: Definition<JsonObject>): (path: readonly string[]) => string {
  const rules = Rules.of(definition.rules);
  const wordingAt = (governing: readonly string[]): string => {
    const chain = governing.map((_step, index) =>
      governing.slice(0, index + 1).reduce((above, key) => above.field(key), rules),
    );
    // A field with no rule of its own follows the nearest one above it, conditions included.
    const { rule } = chain.findLast(({ isOwn }) => isOwn) ?? rules;
    return wordingOf(rule);
  };
  return (path) => {
    const { collection, references } = definition;
    if (collection !== undefined && path.join(".") === "exclusive")
      return `in place (turning it on removes the \`${collection}\` that others added)`;
    const wording = wordingAt(standingFor(definition, rules, path));
    const isEither = resourceArguments(references).some((each) => each.orConnection && isSamePlace(each.path, path));
    return isEither ? `as a resource, ${wording}; as a connection, ${wordingAt(path)}` : wording;
  };
}

/** The types of resource that an argument takes, beside a value or in place of the argument next to it. */
export function resourcesTakenAt({ references = {} }: Definition<JsonObject>, path: readonly string[]): string[] {
  const inPlaceOfAnother = resourceArguments(references).filter((each) => isSamePlace(each.path, path));
  const besideAValue = Object.entries(references).flatMap(([text, reference]) =>
    reference.takesResource && isSamePlace(parsePath(text), path) ? [reference] : [],
  );
  return uniq([...inPlaceOfAnother, ...besideAValue].flatMap(({ to }) => Object.keys(to))).sort();
}

/** A reference spells out the step into a list, and a field's path does not. */
function isSamePlace(one: Path, other: Path): boolean {
  const textOf = (path: Path): string => path.filter((step) => step !== "*").join(".");
  return textOf(one) === textOf(other);
}

/** A resource stands for its id, and a file for the hash that is worked out from it. */
function standingFor(
  { references, computed = {} }: Definition<JsonObject>,
  rules: Rules,
  path: readonly string[],
): readonly string[] {
  const text = path.join(".");
  const id = resourceArguments(references).find((each) => isSamePlace(each.path, path))?.field;
  if (id !== undefined) return [...path.slice(0, -1), id];
  const derived = findKey(computed, (sources) => sources.includes(text));
  return derived !== undefined && rules.field(text).rule.isOption ? [derived] : path;
}

function wordingOf({ effect, effectOf, reason, refusal, isOption, staysIfRemoved }: Rule): string {
  if (isOption && reason && !effectOf) return reason;
  const sure = refusal === undefined ? SURE[effect] : "refused";
  const what = effectOf ? POSSIBLE[effect] : sure;
  const remarks = [reason, staysIfRemoved && "stays if removed"].filter(Boolean).join("; ");
  return remarks ? `${what} (${remarks})` : what;
}
