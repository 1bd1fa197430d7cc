import type { JsonObject } from "../../diff";

/** A failure after which the object exists. The engine stores these outputs, and the next deploy calls `update`. */
export class PartialFailure extends Error {
  constructor(
    cause: unknown,
    readonly id: string,
    readonly outputs: JsonObject,
  ) {
    super(messageOf(cause), { cause });
  }
}

/** A message that reads on from the resource's name with no colon between. */
export class Refusal extends Error {}

/** A refusal after which the object is as it was. An update then stores nothing, so it has taken nothing over. */
export class Unchanged extends Refusal {}

/** The task that any failure leaves, so that the next deploy looks at the object even if a refresh came between. */
export const FINISH = "finish";

/** The task of a create that may not have been carried out. If the object is not there, the next deploy makes it. */
export const CREATE = "create";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** An error as the dynamic-provider host wants it. The host prints the stack of any error that has one. */
export function forEngine(
  error: unknown,
  subject: string,
  scrub: (text: string) => string,
  loader: JsonObject[string],
): Error {
  const reason = error instanceof PartialFailure ? error.cause : error;
  const message = `${subject}${reason instanceof Refusal ? "" : ":"} ${scrub(messageOf(error))}`;
  const partial = error instanceof PartialFailure && {
    id: error.id,
    properties: { ...error.outputs, __provider: loader },
    reasons: [message],
  };
  return Object.assign(new Error(message), { stack: "" }, partial);
}
