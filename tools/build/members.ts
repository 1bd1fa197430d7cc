// Questions about classes and properties that the type checker does not answer in one call.
import ts from "typescript";

export function baseClassOf(checker: ts.TypeChecker, symbol: ts.Symbol): ts.Type | undefined {
  const bases = checker.getDeclaredTypeOfSymbol(symbol).getBaseTypes();
  return bases?.find((base) => (base.getSymbol()?.flags ?? 0) & ts.SymbolFlags.Class);
}

/** The properties of a class or function itself, less those that it has from another package. */
export function ownStaticsOf(checker: ts.TypeChecker, symbol: ts.Symbol): ts.Symbol[] {
  const properties = checker.getTypeOfSymbol(symbol).getProperties();
  return properties.filter((each) => !(each.flags & ts.SymbolFlags.Prototype) && !isExternal(each));
}

/** Whether the language or another package declares the symbol. */
export function isExternal(symbol: ts.Symbol): boolean {
  return symbol.declarations?.some((each) => each.getSourceFile().isDeclarationFile) ?? false;
}

export function modifiersOf({ valueDeclaration }: ts.Symbol): ts.ModifierFlags {
  return valueDeclaration ? ts.getCombinedModifierFlags(valueDeclaration) : ts.ModifierFlags.None;
}

/** The compiler records that a mapped type made a property read-only in flags that it does not declare. */
const internals = ts as unknown as { getCheckFlags(symbol: ts.Symbol): number; CheckFlags: { Readonly: number } };

export function isReadonly(property: ts.Symbol): boolean {
  return Boolean(
    internals.getCheckFlags(property) & internals.CheckFlags.Readonly ||
    modifiersOf(property) & ts.ModifierFlags.Readonly ||
    (property.flags & ts.SymbolFlags.Accessor) === ts.SymbolFlags.GetAccessor,
  );
}

/** Whether an optional property takes `undefined` under `exactOptionalPropertyTypes` too, as a schema's fields do. */
export function takesUndefined(checker: ts.TypeChecker, property: ts.Symbol): boolean {
  const written = property.declarations?.[0];
  if (!written) return false;
  if (!ts.isPropertySignature(written) && !ts.isPropertyDeclaration(written)) return true;
  return !written.type || alternativesOf(checker.getTypeFromTypeNode(written.type)).some(isUndefined);
}

export function alternativesOf(type: ts.Type): readonly ts.Type[] {
  return type.isUnion() ? type.types : [type];
}

export function isUndefined(type: ts.Type): boolean {
  return Boolean(type.flags & ts.TypeFlags.Undefined);
}
