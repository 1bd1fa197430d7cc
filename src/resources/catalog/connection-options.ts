// Which of a connection's options are secrets. Each type of source has its own, and new types keep coming, so an option
// also counts if its name ends as a secret's does. The others stay readable, so that preview can show a changed host.
import * as pulumi from "@pulumi/pulumi";
import { isPlainObject, mapValues } from "lodash";
import { inPlace, isObject, type RuleTable, type Value, writeOnly } from "../../diff";
import { changedAt } from "../core/nested";

/** The options that the service is known to leave out of its answers. */
export const HIDDEN_OPTIONS = [
  "user",
  "password",
  "personalAccessToken",
  "access_token",
  "client_secret",
  "pem_private_key",
  "OAuthPvtKey",
  "GoogleServiceAccountKeyJson",
  "bearer_token",
];

const NAMED_LIKE_A_SECRET = /(secret|password|passphrase|pwd|token|key|key_?json|authorization_code|verifier)$/i;

export function isSecretOption(name: string): boolean {
  return HIDDEN_OPTIONS.includes(name) || NAMED_LIKE_A_SECRET.test(name);
}

/** Reads may hide any secret option, so none is compared with what they show. */
export function secretOptionRules(names: readonly string[]): RuleTable {
  // A rule's path cannot hold a name with a dot in it.
  const secrets = names.filter((name) => isSecretOption(name) && !name.includes("."));
  return Object.fromEntries(secrets.map((name) => [`options.${name}`, inPlace({ as: writeOnly })]));
}

export function optionNames(options: Value): string[] {
  return isObject(options) ? Object.keys(options) : [];
}

/** The same arguments, with every secret option marked as one. */
export function withSecretOptions(args: object): object {
  const mark = (options: unknown): unknown =>
    isPlainObject(options)
      ? mapValues(options as Record<string, unknown>, (value, name) =>
          isSecretOption(name) ? changedAt(value, [], pulumi.secret) : value,
        )
      : options;
  return changedAt(args, ["options"], mark) as object;
}
