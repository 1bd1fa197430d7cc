import ts from "typescript";

/** The comment that an editor shows for a symbol, with the effect of a change as the reference words it. */
export function hoverOf(checker: ts.TypeChecker, symbol: ts.Symbol, effect?: string): string {
  const comment = ts.displayPartsToString(symbol.getDocumentationComment(checker));
  const text = effect === undefined ? comment : `${comment} On change: ${effect}.`;
  const tags = symbol
    .getJsDocTags(checker)
    .map(({ name, text }) => `@${name}${name === "example" ? "\n" : " "}${ts.displayPartsToString(text)}`);
  const all = [text, ...tags].join("\n\n").trim().replaceAll("*/", "*\\/");
  if (all === "") return "";
  return all.includes("\n") ? `/**\n${all.replace(/^/gm, " * ")}\n */\n` : `/** ${all} */\n`;
}
