import _ from "lodash";
import type { Wire } from "../../kernel/wire";
import { badScim } from "./errors";

const TERM = /\s*([\w.]+) (eq|ne|co|sw) ("(?:[^"\\]|\\.)*"|true|false)(?: (and|or) (?=\S)|\s*$)/giy;

const OPERATORS: Record<string, (value: string, operand: string) => boolean> = {
  eq: (value, operand) => value === operand,
  ne: (value, operand) => value !== operand,
  co: (value, operand) => value.includes(operand),
  sw: (value, operand) => value.startsWith(operand),
};

type Test = (resource: Wire) => boolean;

/** Reads a SCIM filter, in which `and` binds more tightly than `or` and text is compared in any case. */
export function parseFilter(filter: string): Test {
  const invalid = badScim("invalidFilter", `Invalid filter: ${filter}`);
  const terms = [...filter.matchAll(TERM)];
  if (terms.length === 0 || _.sumBy(terms, ([text]) => text.length) !== filter.length) throw invalid;

  const alternatives: Test[][] = [[]];
  for (const [, attribute = "", operator = "", literal = "", joint] of terms) {
    const operand = _.attempt(() => String(JSON.parse(literal)).toLowerCase());
    if (operand instanceof Error) throw invalid;
    const compare = OPERATORS[operator.toLowerCase()];
    alternatives.at(-1)?.push((resource) => compare?.(_.toString(resource[attribute]).toLowerCase(), operand) ?? false);
    if (joint?.toLowerCase() === "or") alternatives.push([]);
  }
  return (resource) => alternatives.some((tests) => tests.every((test) => test(resource)));
}
