import ts from "typescript";
import { alternativesOf, isExternal } from "./members";

export interface Wrapped {
  readonly wrapper: "pulumi.Input" | "pulumi.Output";
  readonly value: ts.Type;
}

/**
 * Finds `Input<T>` and `Output<T>` among the alternatives of a type, and gives those that are left over. The checker
 * keeps only what they stand for: `T | Promise<T> | OutputInstance<T>`, and `OutputInstance<T> & Lifted<T>`.
 */
export function wrappersIn(checker: ts.TypeChecker, type: ts.Type): { wrapped: Wrapped[]; rest: ts.Type[] } {
  const argumentOf = (name: string, each: ts.Type): ts.Type | undefined => {
    const symbol = each.getSymbol();
    const isIt = symbol?.name === name && isExternal(symbol);
    return isIt ? checker.getTypeArguments(each as ts.TypeReference)[0] : undefined;
  };
  const outputValueOf = (each: ts.Type): ts.Type | undefined =>
    (each.isIntersection() ? each.types : [each]).map((part) => argumentOf("OutputInstance", part)).find(Boolean);

  const all = alternativesOf(type);
  const covered = new Set<ts.Type>();
  const wrapped = [...new Set(all.flatMap((each) => outputValueOf(each) ?? []))].flatMap((value): Wrapped[] => {
    const outputs = all.filter((each) => outputValueOf(each) === value);
    const promise = all.find((each) => argumentOf("Promise", each) === value);
    const isInput = promise && alternativesOf(value).every((each) => checker.isTypeAssignableTo(each, type));
    const isOutput = outputs.some((each) => each.isIntersection()) || !alternativesOf(value).some(hasLiftedFields);
    if (!isInput && !isOutput) return [];
    for (const each of isInput ? [...outputs, promise, ...alternativesOf(value)] : outputs) covered.add(each);
    return [{ wrapper: isInput ? "pulumi.Input" : "pulumi.Output", value }];
  });
  return { wrapped, rest: all.filter((each) => !covered.has(each)) };
}

/** For any other value, `Lifted<T>` is empty and leaves no trace. */
function hasLiftedFields(value: ts.Type): boolean {
  return Boolean(value.flags & (ts.TypeFlags.StringLike | ts.TypeFlags.Object | ts.TypeFlags.Intersection));
}
