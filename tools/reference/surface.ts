import difference from "lodash/difference";
import ts from "typescript";
import { handlerOf, TYPE_NAMES } from "../../src/providers/registry";
import { effectsOf } from "./effects";
import { commentOf, type Entry, exampleOf } from "./entry";
import { type Field, fieldsOf } from "./fields";

export interface Argument extends Field {
  /** What a change does. The fields of a connection, and the arguments of a function, have none. */
  readonly effect?: string;
  readonly fields: readonly Argument[];
}

/** A resource, or a function that takes a block of arguments. */
export interface Item {
  readonly kind: "resource" | "function";
  readonly name: string;
  readonly comment: string;
  readonly example?: string;
  readonly args: readonly Argument[];
  /** A resource's outputs beside its arguments, or the fields of a function's result. */
  readonly outputs: readonly Field[];
}

export function isConnection({ path, fields }: Field): boolean {
  return /^(workspace|account|connection)$/.test(path.join(".")) && fields.some((field) => field.path[1] === "auth");
}

/** The resources of the registry and the lookups, as the package's main entry point exports them. */
export function surfaceOf({ checker, exports }: Entry): Item[] {
  return [...exports].flatMap(([name, symbol]) => {
    const about = { name, comment: commentOf(checker, symbol), example: exampleOf(checker, symbol) };
    if (TYPE_NAMES.includes(name)) return [{ ...about, ...resourceOf(checker, symbol) }];
    return exports.has(`${name}Output`) ? [{ ...about, ...lookupOf(checker, symbol) }] : [];
  });
}

/** A class with no handler fails at deploy, and no program can declare a type that has no class. */
export function registryFaults({ exports }: Entry): string[] {
  const classes = [...exports].flatMap(([name, symbol]) => (symbol.flags & ts.SymbolFlags.Class ? [name] : []));
  return [
    ...difference(classes, TYPE_NAMES).map((name) => `${name} is exported, but src/providers/registry.ts lacks it.`),
    ...difference(TYPE_NAMES, classes).map((name) => `${name} is registered, but src/index.ts exports no such class.`),
  ];
}

type Parts = Pick<Item, "kind" | "args" | "outputs">;

function resourceOf(checker: ts.TypeChecker, symbol: ts.Symbol): Parts {
  const effectAt = effectsOf(handlerOf(symbol.name).definition);
  const withEffect = (field: Field): Argument => ({
    ...field,
    effect: effectAt(field.path),
    fields: isConnection(field) ? field.fields : field.fields.map(withEffect),
  });
  const args = argumentsOf(checker, checker.getTypeOfSymbol(symbol).getConstructSignatures()[0], 1).map(withEffect);
  const isOwnOutput = (property: ts.Symbol): boolean =>
    !args.some(({ path }) => path[0] === property.name) &&
    !property.declarations?.some((each) => each.getSourceFile().fileName.includes("/@pulumi/"));
  return {
    kind: "resource",
    args,
    outputs: fieldsOf(checker, checker.getDeclaredTypeOfSymbol(symbol), [], isOwnOutput),
  };
}

function lookupOf(checker: ts.TypeChecker, symbol: ts.Symbol): Parts {
  const [signature] = checker.getTypeOfSymbol(symbol).getCallSignatures();
  const result = signature && checker.getAwaitedType(signature.getReturnType());
  return {
    kind: "function",
    args: argumentsOf(checker, signature, 0),
    outputs: result ? fieldsOf(checker, result) : [],
  };
}

function argumentsOf(checker: ts.TypeChecker, signature: ts.Signature | undefined, position: number): Field[] {
  const parameter = signature?.parameters[position];
  return parameter ? fieldsOf(checker, checker.getNonNullableType(checker.getTypeOfSymbol(parameter))) : [];
}
