// The declarations that `tsc` emits refer to the schemas. A program would have to compile zod's declarations, which fail
// under common settings, and would see no comment on any field. These stand alone, one file for each entry point.
import memoize from "lodash/memoize";
import ts from "typescript";
import type { Entry } from "../reference/entry";
import type { Argument, Item } from "../reference/surface";
import { hoverOf } from "./hover";
import { baseClassOf, modifiersOf, ownStaticsOf } from "./members";
import { type Place, Scope } from "./scope";
import { braced, TypePrinter } from "./type-printer";

/** The text of an entry point's `.d.ts` file. `items` gives the effects of the resources' fields. */
export function declarationsOf(program: ts.Program, entry: Entry, items: readonly Item[]): string {
  const { checker, exports } = entry;
  const scope = new Scope(checker, exports.keys());
  const fieldsByType = argumentsByType(entry, items);
  const placeOf = (name: string, type: ts.Type): Place => ({ path: [name], fields: fieldsByType.get(type) ?? [] });

  // A class that is not exported is declared after the exports, as it may refer to itself.
  const hiddenClasses: [string, ts.Symbol][] = [];
  const className = memoize((symbol: ts.Symbol): string => {
    const [exported] = [...exports].find(([, each]) => each === symbol) ?? [];
    const name = exported ?? scope.newName({ path: ["Base"], fields: [] }, symbol.name);
    if (exported === undefined) hiddenClasses.push([name, symbol]);
    return name;
  });
  const printer = new TypePrinter(program, scope, exportedTypes(entry), className);

  /** A program cannot reach the constructor of a class that is not exported, and it may take a definition. */
  function classOf(name: string, symbol: ts.Symbol, isExported: boolean): string {
    const type = checker.getDeclaredTypeOfSymbol(symbol);
    const place = placeOf(name, type);
    const member = (property: ts.Symbol, modifiers = ""): string => {
      const flags = modifiersOf(property);
      // A private member keeps look-alikes from passing for the class, and needs no type for that.
      if (flags & ts.ModifierFlags.Private || property.name.startsWith("#"))
        return `private ${modifiers}${printer.nameOf(property)};`;
      return printer.property(property, place, `${flags & ts.ModifierFlags.Protected ? "protected " : ""}${modifiers}`);
    };
    const classDeclaring = (property: ts.Symbol): ts.Node | undefined =>
      ts.findAncestor(property.valueDeclaration, ts.isClassLike);

    const own = type.getProperties().filter((property) => classDeclaring(property) === symbol.valueDeclaration);
    const merged = type.getProperties().filter((property) => !classDeclaring(property));
    const constructors = isExported ? checker.getTypeOfSymbol(symbol).getConstructSignatures() : [];
    const body = braced([
      ...(isExported ? ownStaticsOf(checker, symbol) : []).map((property) => member(property, "static ")),
      ...own.map((property) => member(property)),
      ...constructors.map((signature) => `constructor${printer.parameters(signature, place)};`),
    ]);

    const base = baseClassOf(checker, symbol);
    const heritage = base ? ` extends ${printer.reference(base, placeOf(name, base))}` : "";
    const abstract = modifiersOf(symbol) & ts.ModifierFlags.Abstract ? "abstract " : "";
    const prefix = isExported ? "export " : "";
    const outputs = merged.map((property) => member(property));
    return [
      `${hoverOf(checker, symbol)}${prefix}declare ${abstract}class ${name}${heritage} ${body}`,
      ...(outputs.length > 0 ? [`${prefix}interface ${name} ${braced(outputs)}`] : []),
    ].join("\n");
  }

  function exportOf(name: string, symbol: ts.Symbol): string[] {
    if (symbol.flags & ts.SymbolFlags.Class) return [classOf(name, symbol, true)];
    const texts: string[] = [];
    if (symbol.flags & ts.SymbolFlags.Type) {
      const type = checker.getDeclaredTypeOfSymbol(symbol);
      const place = placeOf(name, type);
      if (symbol.flags & ts.SymbolFlags.Interface)
        texts.push(`interface ${name} ${braced(printer.members(type, place))}`);
      else texts.push(`type ${name} = ${printer.definition(type, place)};`);
    }
    if (symbol.flags & ts.SymbolFlags.Value) {
      const type = checker.getTypeOfSymbol(symbol);
      const place = placeOf(name, type);
      const overloads = symbol.flags & ts.SymbolFlags.Function ? type.getCallSignatures() : undefined;
      if (overloads)
        texts.push(...overloads.map((each) => `declare function ${name}${printer.signature(each, place)};`));
      else texts.push(`declare const ${name}: ${printer.reference(type, place)};`);
    }
    return texts.map((text) => `${hoverOf(checker, symbol)}export ${text}`);
  }

  const texts = [...exports].flatMap(([name, symbol]) => exportOf(name, symbol));
  for (const [name, symbol] of hiddenClasses) texts.push(classOf(name, symbol, false));
  // Without the empty export, a `.d.ts` file exports all that it declares.
  const body = [...texts, ...scope.declarations, "export {};\n"].join("\n\n");
  return /\bpulumi\.\w/.test(body) ? `import type * as pulumi from "@pulumi/pulumi";\n\n${body}` : body;
}

/** The exported names of types, less those that only rename a primitive. */
function exportedTypes({ checker, exports }: Entry): Map<ts.Type, string> {
  const types = [...exports]
    .filter(([, symbol]) => symbol.flags & ts.SymbolFlags.Type)
    .map(([name, symbol]) => [checker.getDeclaredTypeOfSymbol(symbol), name] as const);
  return new Map(types.filter(([{ flags }]) => flags & ts.TypeFlags.StructuredType && !(flags & ts.TypeFlags.Boolean)));
}

/** Each argument of a resource is an output too, so its class and the type of its arguments have the same fields. */
function argumentsByType({ checker, exports }: Entry, items: readonly Item[]): Map<ts.Type, readonly Argument[]> {
  return new Map(
    items.flatMap(({ kind, name, args }) => {
      const symbols = kind === "resource" ? [exports.get(name), exports.get(`${name}Args`)] : [];
      return symbols.flatMap((symbol) => (symbol ? [[checker.getDeclaredTypeOfSymbol(symbol), args] as const] : []));
    }),
  );
}
