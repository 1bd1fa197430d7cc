// What to add to the service's words when it refuses a write or a delete.
import { isForbidden, type Securable, type UnityCatalog } from "../../api/catalog/unity-catalog";
import { ServiceError } from "../../api/errors";
import { listed } from "../../resources/core";
import type { SecurableArgs, SecurableStep, SecurableType } from "./securable-type";

const OBJECTS_NAMED = 8;

export function isRefusedAsItIs(error: unknown): error is ServiceError {
  return error instanceof ServiceError && (error.status === 400 || error.status === 409);
}

export function shortList(names: readonly string[]): string {
  return listed(names.length > OBJECTS_NAMED ? [...names.slice(0, OBJECTS_NAMED), "more"] : names);
}

/** The dependents, for a message about a refusal that has already happened. A list that is forbidden must not hide that. */
export async function visibleDependents<Args extends SecurableArgs>(
  { dependents }: SecurableType<Args>,
  api: UnityCatalog,
  object: Securable,
): Promise<string[]> {
  try {
    return (await dependents?.list?.(api, object)) ?? [];
  } catch (error) {
    if (isForbidden(error)) return [];
    throw error;
  }
}

/** The same error, with the way out if one is known. `object` is the one that an update was for. */
export async function withTypeAdvice<Args extends SecurableArgs>(
  type: SecurableType<Args>,
  { api, args }: SecurableStep<Args>,
  error: unknown,
  object?: Securable,
): Promise<unknown> {
  if (!(error instanceof ServiceError)) return error;
  let advice = type.adviceOn?.(error);
  const needsForce = type.dependents && isRefusedAsItIs(error) && /\bforce\b|\bdependen/i.test(error.detail);
  if (advice === undefined && object && needsForce && !args.forceUpdate) {
    const names = await visibleDependents(type, api, object);
    const users = names.length > 0 ? shortList(names) : "other objects";
    advice = `It is used by ${users}, which a wrong value would cut off. To update it all the same, set forceUpdate: true.`;
  }
  return advice === undefined ? error : Object.assign(error, { message: `${error.message}\n${advice}` });
}
