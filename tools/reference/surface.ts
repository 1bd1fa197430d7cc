import { basename, dirname } from "node:path";
import difference from "lodash/difference";
import ts from "typescript";
import { handlerOf, TYPE_NAMES } from "../../src/providers/registry";
import { effectsOf, resourcesTakenAt } from "./effects";
import { commentOf, type Entry, exampleOf } from "./entry";
import { type Field, fieldsOf } from "./fields";
import { signatureOf } from "./syntax";

export interface Argument extends Field {
  /** What a change does. The fields of a connection, and the arguments of a function, have none. */
  readonly effect?: string;
  /** The types of resource that it takes. Its type may name only a class that they share. */
  readonly resources?: readonly string[];
  readonly fields: readonly Argument[];
}

interface Export {
  readonly name: string;
  /** The folder that declares it. */
  readonly area: string;
  readonly comment: string;
  readonly example?: string;
}

/** A function that is no lookup, such as `validate`. */
export interface PlainFunction extends Export {
  readonly signature: string;
}

/** A resource, or a function that takes a block of arguments. */
export interface Item extends Export {
  readonly kind: "resource" | "function";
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
    const about = exportOf(checker, name, symbol);
    if (TYPE_NAMES.includes(name)) return [{ ...about, ...resourceOf(checker, symbol) }];
    return exports.has(`${name}Output`) ? [{ ...about, ...lookupOf(checker, symbol) }] : [];
  });
}

export function plainFunctionsOf({ checker, exports }: Entry): PlainFunction[] {
  const isLookup = (name: string): boolean =>
    exports.has(`${name}Output`) || (name.endsWith("Output") && exports.has(name.replace(/Output$/, "")));
  return [...exports].flatMap(([name, symbol]) => {
    const signature = signatureOf(symbol);
    return signature === undefined || isLookup(name) ? [] : [{ ...exportOf(checker, name, symbol), signature }];
  });
}

function exportOf(checker: ts.TypeChecker, name: string, symbol: ts.Symbol): Export {
  const file = symbol.valueDeclaration?.getSourceFile().fileName ?? "";
  const area = /.*\/src\/resources\/([^/]+)\//.exec(file)?.[1] ?? basename(dirname(file));
  return { name, area, comment: commentOf(checker, symbol), example: exampleOf(checker, symbol) };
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
  const { definition } = handlerOf(symbol.name);
  const effectAt = effectsOf(definition);
  const withEffect = (field: Field): Argument => ({
    ...field,
    effect: effectAt(field.path),
    resources: resourcesTakenAt(definition, field.path),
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
