import findKey from "lodash/findKey";
import { type Effect, type Rule, Rules } from "../../src/diff";
import type { Definition } from "../../src/resources/core";

const WORDS: Readonly<Record<Effect, string>> = {
  none: "no write",
  inPlace: "in place",
  restart: "restart",
  roll: "roll",
  replace: "replacement",
};

/** Says, for the path of an argument, what a change of it does. */
export function effectsOf(definition: Definition<unknown>): (path: readonly string[]) => string {
  const rules = Rules.of(definition.rules);
  return (path) => {
    const governing = standingFor(definition, path);
    const chain = governing.map((_step, index) =>
      governing.slice(0, index + 1).reduce((above, key) => above.field(key), rules),
    );
    // A field with no rule of its own follows the nearest one above it, conditions included.
    const { rule } = chain.findLast(({ isOwn }) => isOwn) ?? rules;
    return wordingOf(rule);
  };
}

/** A resource stands for its id, and a file for the hash that is worked out from it. */
function standingFor({ references = {}, computed = {}, withheld = [] }: Definition<unknown>, path: readonly string[]): string[] {
  const text = path.join(".");
  const id = findKey(references, (_id, reference) => reference.replaceAll(".*", "") === text);
  if (id !== undefined) return [...path.slice(0, -1), references[id] ?? ""];
  const derived = findKey(computed, (sources) => sources.includes(text));
  return derived !== undefined && withheld.includes(text) ? [derived] : [...path];
}

function wordingOf({ effect, effectOf, reason, refusal }: Rule): string {
  const word = refusal === undefined ? WORDS[effect] : "refused";
  const what = effectOf ? `${word} at worst` : word;
  return reason ? `${what} (${reason})` : what;
}
