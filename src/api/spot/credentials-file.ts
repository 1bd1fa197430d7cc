import { FAILSAFE_SCHEMA, load, type YAMLException } from "js-yaml";
import { isPlainObject } from "lodash";
import { type Ini, parseIni } from "../ini";
import { readTextFile } from "../text-file";

/** JSON opens with a brace, and YAML has a line with only a profile's name on it. */
const JSON_OR_YAML = /^\s*\{|^(---|["']?[\w.@ -]+["']?:)[ \t]*(#.*)?\r?$/m;
const INI_HEADER = /^\s*\[/m;

/** The profiles of Spot's credentials file, which its Go tools write as INI or JSON and its Python tools as YAML. */
export function readCredentialsFile(file: string): Ini | undefined {
  const text = readTextFile(file);
  if (text === undefined) return undefined;
  if (INI_HEADER.test(text) || !JSON_OR_YAML.test(text)) return parseIni(text, file);

  const document = parseYaml(text, file);
  const profiles = Object.entries(document).filter((entry): entry is [string, object] => isPlainObject(entry[1]));
  return new Map([["DEFAULT", document] as const, ...profiles].map(([name, keys]) => [name, textsIn(keys)]));
}

function parseYaml(text: string, file: string): object {
  try {
    const document = load(text, { schema: FAILSAFE_SCHEMA });
    return isPlainObject(document) ? (document as object) : {};
  } catch (error) {
    const line = ((error as Partial<YAMLException>).mark?.line ?? 0) + 1;
    // No cause: the parser's message quotes the file, and so the token.
    throw new Error(`Line ${line} of ${file} is neither JSON nor YAML. Correct it.`);
  }
}

function textsIn(keys: object): Map<string, string> {
  const texts = Object.entries(keys).filter((entry): entry is [string, string] => typeof entry[1] === "string");
  return new Map(texts.map(([key, value]) => [key.toLowerCase(), value.trim()]));
}
