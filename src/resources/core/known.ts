import { holdsUnknown, UNKNOWN } from "../../diff";

class UnknownValue extends Error {}

/**
 * A view of the value in which reading an unknown part ends the surrounding {@link whenKnown}, so checks need no guards
 * of their own. What is all known is not copied, so the view must not be changed.
 */
export function guarded<T>(value: T): T {
  if (typeof value !== "object" || !holdsUnknown(value)) return value;
  const copy = (Array.isArray(value) ? [...(value as unknown[])] : { ...value }) as Record<string, unknown>;
  for (const [key, item] of Object.entries(value as object)) {
    if (item === UNKNOWN) Object.defineProperty(copy, key, { get: refuse });
    else copy[key] = guarded<unknown>(item);
  }
  return copy as T;
}

function refuse(): never {
  throw new UnknownValue();
}

/** Runs `work` as far as the {@link guarded} values that it reads are known. */
export function whenKnown<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof UnknownValue) return undefined;
    throw error;
  }
}

/** Visits each entry, so that an unknown value in one does not hide a fault in the next. */
export function eachKnown<T>(list: readonly T[] | undefined, visit: (entry: T, index: number) => void): void {
  for (let index = 0; index < (list?.length ?? 0); index++) whenKnown(() => visit(list?.[index] as T, index));
}
