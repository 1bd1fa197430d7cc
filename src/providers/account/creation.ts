import { type Collection, type Entry, isRoleRefused } from "../../api/account/collection";
import { ServiceError } from "../../api/errors";
import type { JsonObject } from "../../diff";
import { namesFor } from "../../resources/account/names";
import type { CreateStep } from "../handler";
import { messageOf } from "../lifecycle/failure";

interface Creation<T extends Entry> {
  readonly collection: Collection<T>;
  readonly body: JsonObject;
  /** As the API spells it. */
  readonly nameField: string | undefined;
  /** The id that the resource stores. */
  readonly idOf: (made: T) => string;
}

/** Makes an object of the account, under a stand-in for its name if the account turns out to allow no namesake. */
export async function createIn<Args, Api, T extends Entry>(
  step: CreateStep<Args, Api>,
  { collection, body, nameField, idOf }: Creation<T>,
): Promise<string> {
  const send = (fields: JsonObject): Promise<string> => step.once(async () => idOf(await collection.create(fields)));
  try {
    return await send(body);
  } catch (error) {
    if (isRoleRefused(error)) throw withRoleAdvice(error);
    // The words of such a refusal are not documented, so it is known by there being a namesake.
    if (nameField === undefined || !(error instanceof ServiceError) || ![400, 409].includes(error.status)) throw error;
    const taken = (await collection.cache.all()).map((other) => other[nameField]);
    const name = namesFor(body[nameField] as string).find((each) => !taken.includes(each));
    if (name === undefined || name === body[nameField]) throw error;
    const id = await send({ ...body, [nameField]: name });
    step.tell(`has "${name.slice(-7)}" added to its name, as the account refused it the name of another.`);
    return id;
  }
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
