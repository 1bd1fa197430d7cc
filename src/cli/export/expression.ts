import type { Json, Path } from "../../diff";

/** Code that this command wrote. Anything else in an expression is data, and is printed as a literal. */
export class Code {
  constructor(readonly text: string) {}
}

export type Expression = Json | Code | Expression[] | Fields;

export interface Fields {
  [key: string]: Expression | undefined;
}

export function isFields(value: Expression | undefined): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Code);
}

/** The expression with what it holds at the path changed. `*` is any entry of a list. */
export function changedAt(
  value: Expression,
  [step, ...rest]: Path,
  change: (found: Expression) => Expression,
): Expression {
  if (step === undefined) return change(value);
  if (Array.isArray(value)) {
    return value.map((entry, index) =>
      step === "*" || step === String(index) ? changedAt(entry, rest, change) : entry,
    );
  }
  const item = isFields(value) && Object.hasOwn(value, step) ? value[step] : undefined;
  return item === undefined ? value : { ...(value as Fields), [step]: changedAt(item, rest, change) };
}

/** The text with an escape for each character that would be hidden from a reader, or would act on a terminal. */
export function visible(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16) ?? ""}}`,
  );
}

/** A string literal in which every character can be seen. */
export function quoted(text: string): string {
  return visible(JSON.stringify(text));
}

/** TypeScript for an expression, on one line. */
export function print(value: Expression): string {
  if (value instanceof Code) return value.text;
  if (Array.isArray(value)) return `[${value.map(print).join(", ")}]`;
  if (!isFields(value)) return typeof value === "string" ? quoted(value) : JSON.stringify(value);
  const fields = Object.entries(value).flatMap(([key, item]) => (item === undefined ? [] : [printField(key, item)]));
  return `{ ${fields.join(", ")} }`;
}

function printField(key: string, value: Expression): string {
  if (value instanceof Code && value.text === key) return key;
  // Written plainly, this key would set the object's prototype.
  return `${key === "__proto__" ? `[${quoted(key)}]` : quoted(key)}: ${print(value)}`;
}
