import ts from "typescript";

/**
 * Gives the name by which the public declarations refer to a type of the language, of Node.js or of Pulumi's SDK. The
 * types of other packages have none, so a program never has to compile their declarations.
 */
export function externalNamesIn(program: ts.Program): (symbol: ts.Symbol) => string | undefined {
  const checker = program.getTypeChecker();
  const names = new Map<ts.Symbol, string>();
  const sdk = program.getSourceFiles().find(({ fileName }) => fileName.endsWith("/@pulumi/pulumi/index.d.ts"));
  const root = sdk && checker.getSymbolAtLocation(sdk);

  // The map grows while it is read, so each type gets its shortest name.
  if (root) names.set(root, "pulumi");
  for (const [symbol, prefix] of names) {
    if (!(symbol.flags & ts.SymbolFlags.Module)) continue;
    for (const each of checker.getExportsOfModule(symbol)) {
      const target = each.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(each) : each;
      if (!names.has(target)) names.set(target, `${prefix}.${each.name}`);
    }
  }

  return (symbol) => {
    if (names.has(symbol)) return names.get(symbol);
    if (checker.resolveName(symbol.name, undefined, ts.SymbolFlags.Type, false) === symbol) return symbol.name;
    const [, builtIn, name] = /^"((?:node:)?\w+)"\.(.+)$/.exec(checker.getFullyQualifiedName(symbol)) ?? [];
    return builtIn && `import("${builtIn}").${name}`;
  };
}
