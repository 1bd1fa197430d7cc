// Writes out a type as the checker has resolved it, so that no schema or mapped type is left in the text. An exported type
// or a class is referred to by its name, and each other block of fields gets a name in the scope. The same block is
// written again only where a change of its fields has other effects, as those are part of the comments.
import dropRightWhile from "lodash/dropRightWhile";
import memoize from "lodash/memoize";
import ts from "typescript";
import type { Argument } from "../reference/surface";
import { externalNamesIn } from "./external-names";
import { hoverOf } from "./hover";
import { isExternal, isReadonly, isUndefined, takesUndefined } from "./members";
import { wrappersIn } from "./pulumi-wrappers";
import type { Place, Scope } from "./scope";

const GENERIC = ts.TypeFlags.TypeVariable | ts.TypeFlags.Index | ts.TypeFlags.Conditional | ts.TypeFlags.Substitution;

/** The same text for two lists of fields whose effects are the same at every depth. It is empty if they have none. */
const effectsKey: (fields: readonly Argument[]) => string = memoize((fields: readonly Argument[]) =>
  fields.map(({ path, effect, fields }) => (effect ? `${path.at(-1)}:${effect}(${effectsKey(fields)})` : "")).join(""),
);

export function braced(members: readonly string[]): string {
  return members.length === 0 ? "{}" : `{\n${members.join("\n").replace(/^/gm, "  ")}\n}`;
}

export class TypePrinter {
  private readonly checker: ts.TypeChecker;
  private readonly externalName: (symbol: ts.Symbol) => string | undefined;
  /** By type and effects. The text is `undefined` while the type is being written. */
  private readonly printed = new Map<ts.Type, Map<string, string | undefined>>();

  constructor(
    program: ts.Program,
    private readonly scope: Scope,
    private readonly exported: ReadonlyMap<ts.Type, string>,
    private readonly className: (symbol: ts.Symbol) => string,
  ) {
    this.checker = program.getTypeChecker();
    this.externalName = externalNamesIn(program);
  }

  /** The text that refers to a type. */
  reference(type: ts.Type, place: Place): string {
    const key = effectsKey(place.fields);
    const exported = this.exported.get(type);
    if (exported !== undefined && key === "") return exported;

    const texts = this.printed.get(type) ?? new Map<string, string | undefined>();
    this.printed.set(type, texts);
    const newName = (): string => this.scope.newName(place, writtenNameOf(type));
    if (texts.has(key)) {
      // A type that is met while it is being written holds itself, and needs its name now.
      const text = texts.get(key) ?? newName();
      texts.set(key, text);
      return text;
    }

    texts.set(key, undefined);
    let text = this.definition(type, place);
    const recursiveName = texts.get(key);
    if (recursiveName !== undefined) text = this.scope.declare(recursiveName, text);
    else if (text.startsWith("{\n") || (type.isUnion() && writtenNameOf(type))) text = this.scope.alias(text, newName);
    texts.set(key, text);
    return text;
  }

  /** The text that a type's name stands for. */
  definition(type: ts.Type, place: Place): string {
    if (type.flags & (GENERIC | ts.TypeFlags.EnumLike | ts.TypeFlags.UniqueESSymbol)) {
      throw this.unprintable(type, place, "Use a type that has no type parameters and is not an enum.");
    }
    const { wrapped, rest } = wrappersIn(this.checker, type);
    if (wrapped.length > 0) {
      const texts = wrapped.map(({ wrapper, value }) => `${wrapper}<${this.reference(value, place)}>`);
      return [...texts, ...this.alternatives(rest, place)].join(" | ");
    }
    if (type.isUnion()) {
      const defined = this.withoutUndefined(type);
      return defined === type
        ? this.alternatives(type.types, place).join(" | ")
        : `${this.reference(defined, place)} | undefined`;
    }
    if (type.isIntersection()) return `(${type.types.map((part) => this.reference(part, place)).join(" & ")})`;
    if (type.flags & ts.TypeFlags.Object) return this.object(type as ts.ObjectType, place);
    return this.checker.typeToString(type, undefined, ts.TypeFormatFlags.NoTruncation);
  }

  /** The members of an object type, with their comments. */
  members(type: ts.Type, place: Place): string[] {
    return [
      ...type.getCallSignatures().map((each) => `${this.signature(each, place)};`),
      ...type.getConstructSignatures().map((each) => `new ${this.signature(each, place)};`),
      ...this.checker.getIndexInfosOfType(type).map(({ isReadonly, keyType, type: value }) => {
        const key = `[key: ${this.checker.typeToString(keyType)}]`;
        return `${isReadonly ? "readonly " : ""}${key}: ${this.reference(value, place)};`;
      }),
      ...type.getProperties().map((property) => this.property(property, place)),
    ];
  }

  property(property: ts.Symbol, parent: Place, modifiers = ""): string {
    const field = parent.fields.find(({ path }) => path.at(-1) === property.name);
    const place = { path: [...parent.path, property.name], fields: field?.fields ?? [] };
    const isOptional = property.flags & ts.SymbolFlags.Optional;
    const name = `${this.nameOf(property)}${isOptional ? "?" : ""}`;
    const start = `${hoverOf(this.checker, property, field?.effect)}${modifiers}`;
    const type = this.checker.getTypeOfSymbol(property);

    // A method's parameters are compared more loosely than those of a property that holds a function.
    if (property.flags & ts.SymbolFlags.Method) {
      const signatures = this.withoutUndefined(type).getCallSignatures();
      return signatures.map((each) => `${start}${name}${this.signature(each, place)};`).join("\n");
    }
    const written = isOptional && !takesUndefined(this.checker, property) ? this.withoutUndefined(type) : type;
    return `${start}${isReadonly(property) ? "readonly " : ""}${name}: ${this.reference(written, place)};`;
  }

  signature(signature: ts.Signature, place: Place, arrow = ":"): string {
    return `${this.parameters(signature, place)}${arrow} ${this.reference(signature.getReturnType(), place)}`;
  }

  parameters({ parameters }: ts.Signature, { path }: Place): string {
    const texts = parameters.map((parameter) => {
      const written = parameter.valueDeclaration as ts.ParameterDeclaration | undefined;
      const isOptional = written && this.checker.isOptionalParameter(written) && !written.dotDotDotToken;
      // The checker calls a destructured parameter `__0`.
      const name = parameter.name.replace(/^__(?=\d)/, "arg");
      const type = this.checker.getTypeOfSymbol(parameter);
      const text = this.reference(isOptional ? this.withoutUndefined(type) : type, {
        path: [...path, name],
        fields: [],
      });
      return `${written?.dotDotDotToken ? "..." : ""}${name}${isOptional ? "?" : ""}: ${text}`;
    });
    return `(${texts.join(", ")})`;
  }

  nameOf(property: ts.Symbol): string {
    if (property.name.startsWith("__@")) return this.checker.symbolToString(property);
    return /^[A-Za-z_$][\w$]*$/.test(property.name) ? property.name : JSON.stringify(property.name);
  }

  private object(type: ts.ObjectType, place: Place): string {
    if (this.checker.isTupleType(type)) return this.tuple(type as ts.TupleTypeReference, place);
    const symbol = type.getSymbol();
    const isNamed = type.objectFlags & (ts.ObjectFlags.ClassOrInterface | ts.ObjectFlags.Reference);
    if (symbol && isNamed && isExternal(symbol)) return this.external(type as ts.TypeReference, place);
    if (symbol && isNamed && symbol.flags & ts.SymbolFlags.Class) return this.className(symbol);

    const [call, ...overloads] = type.getCallSignatures();
    const hasFields = type.getProperties().length > 0;
    if (call && overloads.length === 0 && !hasFields) return `(${this.signature(call, place, " =>")})`;
    const members = this.members(type, place);
    return hasFields || members.length !== 1 ? braced(members) : `{ ${members.join("").slice(0, -1)} }`;
  }

  private external(type: ts.TypeReference, place: Place): string {
    const name = this.externalName(type.symbol);
    if (!name) throw this.unprintable(type, place, "Use only types of this package, Node.js or @pulumi/pulumi.");
    const given = type.objectFlags & ts.ObjectFlags.Reference ? this.checker.getTypeArguments(type) : [];
    // Defaults are left out, since older versions of some types, such as `Buffer`, take no arguments.
    const needed = dropRightWhile(type.target?.typeParameters ?? [], (each, at) => each.getDefault() === given[at]);
    const texts = given.slice(0, needed.length).map((each) => this.reference(each, place));
    return texts.length === 0 ? name : `${name}<${texts.join(", ")}>`;
  }

  private tuple(type: ts.TupleTypeReference, place: Place): string {
    const entries = this.checker.getTypeArguments(type);
    const texts = type.target.elementFlags.map((flags, index) => {
      const text = this.reference(entries[index] as ts.Type, place);
      if (flags & ts.ElementFlags.Rest) return `...Array<${text}>`;
      return flags & ts.ElementFlags.Optional ? `(${text})?` : text;
    });
    return `(${type.target.readonly ? "readonly " : ""}[${texts.join(", ")}])`;
  }

  private alternatives(types: readonly ts.Type[], place: Place): string[] {
    const texts = types.map((each) => this.reference(each, place));
    const isBoolean = texts.includes("true") && texts.includes("false");
    return [...new Set(texts.map((text) => (isBoolean && /^(true|false)$/.test(text) ? "boolean" : text)))];
  }

  /** An `Input<T | undefined>` stays whole. So does a type that may be `null`, as the checker can only take out both. */
  private withoutUndefined(type: ts.Type): ts.Type {
    const all = wrappersIn(this.checker, type).rest;
    const canStrip = all.some(isUndefined) && !all.some((each) => each.flags & ts.TypeFlags.Null);
    return canStrip ? this.checker.getNonNullableType(type) : type;
  }

  private unprintable(type: ts.Type, { path }: Place, advice: string): Error {
    return new Error(
      `The public declarations cannot hold ${this.checker.typeToString(type)}, in ${path.join(".")}. ${advice}`,
    );
  }
}

/** The name that the source gives a type, unless it takes arguments and so may stand for many. */
function writtenNameOf(type: ts.Type): string | undefined {
  const isPlainInterface = type.isClassOrInterface() && !type.typeParameters;
  const symbol = isPlainInterface ? type.symbol : type.aliasTypeArguments ? undefined : type.aliasSymbol;
  return symbol && !isExternal(symbol) ? symbol.name : undefined;
}
