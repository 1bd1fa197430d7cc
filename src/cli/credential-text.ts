// Tells text that looks like a credential, by its name or its form, so that a command does not print one that nobody marked.
import { snakeCase } from "lodash";
import { isObject, type Json, type JsonObject, member } from "../diff";
import { parse } from "../resources/compute/policy-definition";

type Position = readonly (string | number)[];

/** A text among the arguments. */
export interface Text {
  readonly path: Position;
  /** What a person would call it: its key, or the name or flag beside it. */
  readonly name: string;
  readonly text: string;
}

/** Words that count at the end of another too, as in `PGPASSWORD`, and words that count only on their own. */
const SECRET_NAME =
  /(password|passwd|passphrase|pwd|secret|token|apikey|(account|access|api|private|primary)_key)(_|$)|(^|_)(pass|pw|pat|credentials?|authorization)(_\d+)?$/;
/** Such as `OPENAI_KEY`. In lower case it is more often a `taskKey` or a `partition_key`. */
const KEY_VARIABLE = /^[A-Z\d_]+_KEY$/;
/** Names of settings about a secret, such as `fs.azure.sas.token.provider.type`. */
const ABOUT_A_SECRET = /(^|_)provider(_type_|$)|_(scope|id|name|class|enabled|endpoint|url|path|file|arn|type)$/;
/** A password in a URL or a connection string, a token as the user of a web address, and tokens that have a known form. */
const SECRET_TEXT =
  /:\/\/[^\s/:@]*:[^\s/@]+@|https?:\/\/[^\s/@]+@|(password|pwd|secret|token|accountkey|\bsig)=[^\s;&]|\bBearer \S{16}|\b(dapi|dose)[\da-f]{32}|PRIVATE KEY-----/i;
/** The tokens of GitHub and Slack, a Slack webhook's address, and a JSON Web Token. */
const KNOWN_TOKEN =
  /\b(gh[pousr]_|github_pat_|xox[abprs]-)[\w-]{20}|hooks\.slack\.com\/services\/\w|\beyJ[\w-]{8,}\.eyJ/;
/** A value with its name in a script or a command line: `NAME=value`, `name: value` or `--name value`. */
const NAMED_VALUE =
  /(?<![\w.-])(?:([\w.-]+)(?:["']?[ \t]*=[ \t]*|["']?:[ \t]+)|(--[\w.-]+)[ \t]+)(?=["']?([^\s"';&$-][^\s"';&]{0,5}))/g;
/** Text that the service replaces with a value, such as `{{secrets/scope/key}}`. */
const PLACEHOLDER = /\{\{[^{}]*\}\}/g;
/** Fields that go by the name beside them, or else by the key above them. */
const VALUE_FIELDS = ["value", "values", "defaultValue", "default", "tagValue"];

export function looksSecret(name: string, text: string): boolean {
  const json = /^\s*[[{]/.test(text) ? parse(text) : undefined;
  if (json !== undefined && !(json instanceof Error))
    return textsIn(json, [], name).some((inner) => looksSecret(inner.name, inner.text));

  const own = text.replace(PLACEHOLDER, "");
  if (isNamedSecret(name, own) || SECRET_TEXT.test(own) || KNOWN_TOKEN.test(own)) return true;
  return [...own.matchAll(NAMED_VALUE)].some(([, key, flag, start = ""]) => isNamedSecret(key ?? flag ?? "", start));
}

function isNamedSecret(name: string, text: string): boolean {
  if (/^(true|false|)$/i.test(text.trim())) return false;
  const words = snakeCase(name);
  return (SECRET_NAME.test(words) || KEY_VARIABLE.test(name)) && !ABOUT_A_SECRET.test(words);
}

export function textsIn(value: Json, path: Position, name: string): Text[] {
  if (typeof value === "string") return [{ path, name, text: value }];
  if (Array.isArray(value)) {
    // On a command line, a flag names the word after it.
    const flagBefore = (index: number): string | undefined =>
      value
        .slice(Math.max(0, index - 1), index)
        .find((word): word is string => typeof word === "string" && /^--?[\w.-]+$/.test(word));
    return value.flatMap((entry, index) => textsIn(entry, [...path, index], flagBefore(index) ?? name));
  }
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, item = null]) =>
    textsIn(item, [...path, key], VALUE_FIELDS.includes(key) ? (labelOf(value) ?? name) : key),
  );
}

function labelOf(entry: JsonObject): string | undefined {
  return [member(entry, "name"), member(entry, "tagKey")].find((label) => typeof label === "string");
}
