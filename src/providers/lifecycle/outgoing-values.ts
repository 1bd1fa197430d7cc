import { difference } from "lodash";
import type { Edit, Value } from "../../diff";
import type { Operation } from "./operation";

/** Notes the texts that an object goes on holding only because these edits were put off, such as the path of an old wheel. */
export function noteOutgoingValues({ deployment, subject }: Operation, putOff: readonly Edit[]): void {
  const outgoing = putOff.flatMap(({ live, value }) => difference(textsIn(live), textsIn(value)));
  if (outgoing.length > 0) deployment.outgoingValues.set(subject, outgoing);
}

function textsIn(value: Value): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
