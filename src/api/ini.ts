import { readFileSync, statSync } from "node:fs";

/** Each section's keys, in lower case, with their values. Keys above the first header are in `DEFAULT`. */
export type Ini = ReadonlyMap<string, ReadonlyMap<string, string>>;

const MAX_BYTES = 1024 * 1024;

/** Reads a credentials file, or gives `undefined` if there is none. Errors name lines, and never quote them. */
export function readIni(file: string): Ini | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.isDirectory()) throw new Error(`${file} is a folder. Give the path of the file.`);
  if (stats.size > MAX_BYTES) throw new Error(`${file} is over the limit of 1 MiB. Check that it is the right file.`);
  return parseIni(new TextDecoder().decode(readFileSync(file)), file);
}

// The `ini` package nests sections at dots, cuts a value at any `#` or `;`, and takes a broken line for a key.
function parseIni(text: string, file: string): Ini {
  if (text.includes("\0")) throw new Error(`${file} is not UTF-8 text; it may be UTF-16. Save it as UTF-8.`);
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
  if (!/^["'“‘]/.test(text)) return rest.replace(/(?<=\S\s*)\s[#;].*|^\s+[#;](\s.*)?$/s, "").trim();
  const quoted = /^(?:"(.*?)"|'(.*?)'|“(.*?)”|‘(.*?)’)\s*(?:[#;].*)?$/s.exec(text);
  if (!quoted) throw new Error(`${place} has a quote that is not closed, or text after it. Remove the quotes.`);
  return quoted.slice(1).join("").trim();
}
