import { randomBytes } from "node:crypto";

/** An id for one of several resources that may each own a share of the same object. */
export function shareId(objectId: string): string {
  return `${objectId}/${randomBytes(4).toString("hex")}`;
}
