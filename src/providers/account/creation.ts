import { isRoleRefused } from "../../api/account/collection";
import { ServiceError } from "../../api/errors";
import type { RestCollection, RestObject } from "../../api/rest-collection";
import type { JsonObject } from "../../diff";
import { namesFor } from "../../resources/account/names";
import { snakeCase } from "../../resources/core";
import type { CreateStep } from "../handler";
import { messageOf } from "../lifecycle/failure";

interface NewObject<T extends RestObject> {
  readonly collection: RestCollection<T>;
  readonly body: JsonObject;
  /** The key of the name in `body`. */
  readonly nameField: string | undefined;
  /** How long a name may be, where that is less than 100 characters. */
  readonly maxLength?: number;
}

/** Has `send` make an object of the account, under a stand-in for its name if the account turns out to allow no namesake. */
export async function underFreeName<Args, Api, T extends RestObject, Made>(
  step: CreateStep<Args, Api>,
  { collection, body, nameField, maxLength }: NewObject<T>,
  send: (body: JsonObject) => Promise<Made>,
): Promise<Made> {
  try {
    return await send(body);
  } catch (error) {
    if (isRoleRefused(error)) throw withRoleAdvice(error);
    // The words of such a refusal are not documented, so it is known by there being a namesake.
    if (nameField === undefined || !(error instanceof ServiceError) || ![400, 409].includes(error.status)) throw error;
    const taken = (await collection.cache.all()).map((other) => other[snakeCase(nameField)]);
    const name = namesFor(body[nameField] as string, maxLength).find((each) => !taken.includes(each));
    if (name === undefined || name === body[nameField]) throw error;
    const made = await send({ ...body, [nameField]: name });
    step.tell(`has "${name.slice(-7)}" added to its name, as the account refused it the name of another.`);
    return made;
  }
}

/** The same with a plain POST, for a handler that is written by hand. `idOf` gives the id that the resource stores. */
export function createIn<Args, Api, T extends RestObject>(
  step: CreateStep<Args, Api>,
  { idOf, ...object }: NewObject<T> & { readonly idOf: (made: T) => string },
): Promise<string> {
  return underFreeName(step, object, (body) => step.once(async () => idOf(await object.collection.create(body))));
}

export function withAdvice(error: unknown, advice: string): Error {
  return new Error(`${messageOf(error)}\n${advice}`, { cause: error });
}

export function withRoleAdvice(error: unknown): Error {
  return withAdvice(
    error,
    "That went on for longer than a new role takes to spread. Check the role's policy, and that it trusts Databricks with the account's id as its external id.",
  );
}
