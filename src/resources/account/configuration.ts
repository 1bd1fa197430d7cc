import { option, ownedByKey, replace, type Rule } from "../../diff";
import { accountRule } from "../connections";
import type { Definition } from "../core";
import { keepsItsName } from "./names";

const REASON = "Databricks cannot change a configuration";

export const immutable = (options?: Parameters<typeof replace>[1]): Rule => replace(REASON, options);

export const configurationRules = {
  account: accountRule,
  extra: immutable({ as: ownedByKey }),
  ifExists: option(),
};

export const INSTEAD_OF_ACCOUNT_ID = { accountId: "Give the resource account: { accountId } instead." };

/** A part of a workspace that is registered with the account. It cannot go while in use, so its replacement comes first. */
export function configuration<Args>(definition: Definition<Args>): Definition<Args> {
  const { nameField, rules, insteadOf, advice = [] } = definition;
  return {
    ...definition,
    insteadOf: { ...INSTEAD_OF_ACCOUNT_ID, ...insteadOf },
    advice:
      nameField !== undefined && rules[nameField].effect === "none" ? [keepsItsName(nameField), ...advice] : advice,
  };
}
