import { readTextFile } from "./text-file";

/** Each section's keys, in lower case, with their values. Keys above the first header are in `DEFAULT`. */
export type Ini = ReadonlyMap<string, ReadonlyMap<string, string>>;

/** Reads a credentials file, or gives `undefined` if there is none. Errors name lines, and never quote them. */
export function readIni(file: string): Ini | undefined {
  const text = readTextFile(file);
  return text === undefined ? undefined : parseIni(text, file);
}

// The `ini` package nests sections at dots, cuts a value at any `#` or `;`, and takes a broken line for a key.
export function parseIni(text: string, file: string): Ini {
  const sections = new Map<string, Map<string, string>>();
  let name = "DEFAULT";
  for (const [index, line] of text
    .split(/\r\n?|\n/)
    .map((each) => each.trim())
    .entries()) {
    if (/^([#;]|$)/.test(line)) continue;
    const place = `Line ${index + 1} of ${file}`;
    const header = /^\[([^\]]+)\]\s*(?:[#;].*)?$/.exec(line)?.[1];
    name = header?.trim() ?? name;
    const section = sections.get(name) ?? new Map<string, string>();
    sections.set(name, section);
    if (header !== undefined) continue;

    const [, spelt, rest] = /^([\w.-]+)\s*[=:](.*)$/s.exec(line) ?? [];
    if (spelt === undefined || rest === undefined) {
      throw new Error(`${place} is neither "[name]" nor "key = value". Correct it, or start it with # to skip it.`);
    }
    const key = spelt.toLowerCase();
    const value = valueOf(rest, place);
    if ((section.get(key) ?? value) !== value) {
      throw new Error(`${place} gives ${key} a second, different value in [${name}]. Remove one of the two.`);
    }
    section.set(key, value);
  }
  return sections;
}

/** Outside quotes, `#` and `;` start a comment only after a space, so that a secret may hold them. */
function valueOf(rest: string, place: string): string {
  const text = rest.trim();
  if (!/^["'“‘]/.test(text)) return text.replace(/\s[#;].*|^[#;](\s.*)?$/s, "").trim();
  const quoted = /^(?:"(.*?)"|'(.*?)'|“(.*?)”|‘(.*?)’)\s*(?:[#;].*)?$/s.exec(text);
  if (!quoted) throw new Error(`${place} has a quote that is not closed, or text after it. Remove the quotes.`);
  return quoted.slice(1).join("").trim();
}
