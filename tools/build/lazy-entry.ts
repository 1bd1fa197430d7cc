import { relative } from "node:path";
import ts from "typescript";
import type { Entry } from "../reference/entry";
import { baseClassOf, ownStaticsOf } from "./members";

/**
 * The code of the package's entry: for each export, a stand-in from `src/lazy-exports.ts`. What no stand-in can imitate,
 * such as a constant, is loaded at once, so keep it in a file that imports no schema.
 */
export function lazyEntryOf({ checker, exports }: Entry, sourceFolder: string): string {
  const ancestorsOf = (symbol: ts.Symbol): ts.Symbol[] => {
    const base = symbol.flags & ts.SymbolFlags.Class ? baseClassOf(checker, symbol)?.symbol : undefined;
    return base ? [base, ...ancestorsOf(base)] : [];
  };
  // An instance of a subclass would not be an instance of its parent's stand-in.
  const parents = new Set([...exports.values()].flatMap(ancestorsOf));

  const standInFor = (symbol: ts.Symbol): string | undefined => {
    if (ownStaticsOf(checker, symbol).length > 0 || parents.has(symbol)) return undefined;
    if (ancestorsOf(symbol).some(({ name }) => name === "CustomResource")) return "lazyResource";
    return checker.getTypeOfSymbol(symbol).getCallSignatures().length > 0 ? "lazyFunction" : undefined;
  };

  // Node.js finds the names that an ES module can import by these assignments.
  const assignments = [...exports].flatMap(([name, symbol]) => {
    if (!symbol.valueDeclaration) return [];
    const file = relative(sourceFolder, symbol.valueDeclaration.getSourceFile().fileName);
    const value = `require("./${file.replaceAll("\\", "/").replace(/\.ts$/, ".js")}").${symbol.name}`;
    const standIn = standInFor(symbol);
    return `exports.${name} = ${standIn ? `${standIn}("${name}", () => ${value})` : value};`;
  });
  return [
    `"use strict";`,
    `Object.defineProperty(exports, "__esModule", { value: true });`,
    `const { lazyFunction, lazyResource } = require("./lazy-exports.js");`,
    ...assignments,
    "",
  ].join("\n");
}
