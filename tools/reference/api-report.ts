import ts from "typescript";
import type { Entry } from "./entry";
import { type Field, flattened, isPublic } from "./fields";
import type { Item } from "./surface";

const HEAD = "The public API, written by `npm run reference`. To remove or narrow a line breaks programs.";

/** One line for each name that a program can use, so that a change of the API is a change of this text. */
export function reportOf(items: readonly Item[], entries: Readonly<Record<string, Entry>>): string {
  const line = (prefix: string, { path, isRequired, type }: Field): string =>
    `${prefix} ${path.join(".")}${isRequired ? "" : "?"}: ${type}`;
  const fields = items.flatMap(({ name, args, outputs }) => [
    ...flattened(args).map((field) => line(`${name} takes`, field)),
    ...flattened(outputs).map((field) => line(`${name} gives`, field)),
  ]);
  const isCovered = (name: string): boolean =>
    items.some((item) => item.name.toLowerCase() === name.replace(/(Args|Result|Output)$/, "").toLowerCase());
  const names = Object.entries(entries).flatMap(([path, { checker, exports }]) =>
    [...exports].flatMap(([name, symbol]) => [
      `"${path}" exports ${name}`,
      ...(isCovered(name) ? [] : membersOf(checker, symbol).map((member) => `  ${member}`)),
    ]),
  );
  return [HEAD, "", ...names, "", ...fields, ""].join("\n");
}

function membersOf(checker: ts.TypeChecker, symbol: ts.Symbol): string[] {
  const textOf = (type: ts.Type): string => checker.typeToString(type, undefined, ts.TypeFormatFlags.NoTruncation);
  const isType = symbol.flags & ts.SymbolFlags.Type;
  const type = isType ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol);
  if (type.getCallSignatures().length > 0) return [textOf(type)];
  if (type.isUnion()) return type.types.map(textOf).sort();
  if (!isType)
    return type
      .getProperties()
      .map(({ name }) => name)
      .sort();
  return type
    .getProperties()
    .filter(isPublic)
    .map((member) => `${member.name}: ${textOf(checker.getTypeOfSymbol(member))}`)
    .sort();
}
