import groupBy from "lodash/groupBy";
import uniq from "lodash/uniq";
import ts from "typescript";
import { commentOf } from "./entry";
import { schemaNameOf, signatureOf } from "./syntax";

/** An argument or an output, at any depth. A path passes through lists. */
export interface Field {
  readonly path: readonly string[];
  /** Without the promises and outputs that may stand for a value. A block of further fields is `object`. */
  readonly type: string;
  readonly isRequired: boolean;
  readonly comment: string;
  /** The name under which the source declares the field's schema, if it has one. */
  readonly schemaName?: string;
  /** The parameters and the result, if this is a method. */
  readonly signature?: string;
  readonly fields: readonly Field[];
}

interface Shape {
  readonly type: string;
  readonly fields: readonly Field[];
}

/** The fields of a type, in the order of their names. */
export function fieldsOf(
  checker: ts.TypeChecker,
  type: ts.Type,
  path: readonly string[] = [],
  isListed: (property: ts.Symbol) => boolean = () => true,
  above: readonly ts.Type[] = [],
): Field[] {
  return checker
    .getPropertiesOfType(type)
    .filter((property) => isListed(property) && isPublic(property))
    .sort((a, b) => a.name.localeCompare(b.name, "en"))
    .map((property) => ({
      path: [...path, property.name],
      isRequired: !(property.flags & ts.SymbolFlags.Optional),
      comment: commentOf(checker, property),
      schemaName: schemaNameOf(property),
      signature: signatureOf(property),
      ...shapeOf(checker, checker.getTypeOfSymbol(property), [...path, property.name], [...above, type]),
    }));
}

/** Each field, followed by those below it. */
export function flattened<F extends { readonly fields: readonly F[] }>(fields: readonly F[]): F[] {
  return fields.flatMap((field) => [field, ...flattened(field.fields)]);
}

function shapeOf(checker: ts.TypeChecker, type: ts.Type, path: readonly string[], above: readonly ts.Type[]): Shape {
  const shapes = alternativesOf(checker, type).map((each) => plainShapeOf(checker, each, path, above));
  const blocks = shapes.filter((shape) => shape.fields.length > 0);
  const namesakes = groupBy(
    blocks.flatMap((block) => block.fields),
    (field) => field.path.at(-1),
  );
  return {
    type: either(shapes),
    fields: Object.values(namesakes).flatMap((all) =>
      all.slice(0, 1).map((first) => ({
        ...first,
        type:
          all.length > 1
            ? either(all.flatMap(({ type }) => type.split(" | ").map((each) => ({ type: each }))))
            : first.type,
        isRequired: all.length === blocks.length && all.every((field) => field.isRequired),
      })),
    ),
  };
}

function either(shapes: readonly Pick<Shape, "type">[]): string {
  const names = shapes.map(({ type }) => type);
  const isBoolean = names.includes("true") && names.includes("false");
  return uniq(names.map((name) => (isBoolean && /^(true|false)$/.test(name) ? "boolean" : name)))
    .sort()
    .join(" | ");
}

/** A field of the type `never` is there only to keep one kind of connection from passing for the other. */
export function isPublic(property: ts.Symbol): boolean {
  const written = property.declarations?.[0];
  if (written && ts.getCombinedModifierFlags(written) & ts.ModifierFlags.NonPublicAccessibilityModifier) return false;
  return !(written && ts.isPropertySignature(written) && written.type?.kind === ts.SyntaxKind.NeverKeyword);
}

/** The values that a type allows, once any promise or output has given them. */
function alternativesOf(checker: ts.TypeChecker, type: ts.Type): ts.Type[] {
  const members = (type.isUnion() ? type.types : [type]).filter((each) => !(each.flags & ts.TypeFlags.Undefined));
  const isLater = (each: ts.Type): boolean => ["then", "apply"].some((method) => each.getProperty(method));
  // `string & {}` only lets text from config stand for one of the words beside it.
  const isAnyWord = (each: ts.Type): boolean =>
    each.isIntersection() && each.types.some((part) => part.flags & ts.TypeFlags.String);
  const plain = members.filter((each) => !isLater(each) && !isAnyWord(each));
  if (plain.length > 0) return plain;

  const get = members.map((each) => each.getProperty("get")).find(Boolean);
  const [signature] = get ? checker.getTypeOfSymbol(get).getCallSignatures() : [];
  return signature ? alternativesOf(checker, signature.getReturnType()) : members;
}

function plainShapeOf(
  checker: ts.TypeChecker,
  type: ts.Type,
  path: readonly string[],
  above: readonly ts.Type[],
): Shape {
  // A type that holds itself would be described without end.
  if (above.includes(type)) return { type: "object", fields: [] };
  const entry = type.getNumberIndexType();
  if (entry && checker.isArrayType(type)) {
    const shape = shapeOf(checker, entry, path, [...above, type]);
    return { ...shape, type: shape.type.includes(" | ") ? `(${shape.type})[]` : `${shape.type}[]` };
  }
  const isBlock = type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection) && !type.getProperty("urn");
  if (!isBlock) return { type: checker.typeToString(type), fields: [] };

  const value = type.getStringIndexType();
  if (!value) return { type: "object", fields: fieldsOf(checker, type, path, undefined, above) };
  // JSON holds itself, without end.
  if (value.aliasSymbol?.name === "Json") return { type: "Record<string, unknown>", fields: [] };
  const shape = shapeOf(checker, value, [...path, "*"], [...above, type]);
  return { ...shape, type: shape.type === "never" ? "{}" : `Record<string, ${shape.type}>` };
}
