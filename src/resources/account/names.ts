import { range } from "lodash";
import { digest, type Rule, type Value, writeOnly } from "../../diff";
import type { Advice } from "../core";

const STAND_INS = 8;
/** The longest name that a workspace may have. Its configurations allow more. */
const MAX_LENGTH = 100;

/**
 * A name, and then what an object is called where the account allows no namesake. A replacement needs that, as its
 * predecessor is in use until it stands.
 */
export function namesFor(name: string, maxLength = MAX_LENGTH): string[] {
  const stem = name.slice(0, maxLength - 7);
  return [name, ...range(STAND_INS).map((index) => `${stem}-${digest([name, index]).slice(0, 6)}`)];
}

/** Whether a live name is the declared one, or stands in for it. */
export function goesBy(declared: Value, live: Value): boolean {
  return typeof declared === "string" && namesFor(declared).some((name) => name === live);
}

/** Replacing a configuration stops its workspace's clusters, or destroys the workspace. A name is not worth that. */
export const givenAtCreate: Rule = {
  effect: "none",
  as: writeOnly,
  reason: "Databricks cannot rename it, so a new name waits for the next replacement",
};

export function keepsItsName<Args>(nameField: string): Advice<Args> {
  return ({ changes }) =>
    changes.some(({ path, kind }) => path[0] === nameField && kind === "changed")
      ? `keeps its name, as Databricks cannot rename it. The new ${nameField} is used when it is next replaced.`
      : undefined;
}
