import { camelCase, countBy, deburr, kebabCase } from "lodash";
import type { Adoptee } from "./exported-type";

const MAX_LENGTH = 60;

/** Hands out names, none of them twice. */
export class Names {
  private readonly taken: Set<string>;

  constructor(reserved: readonly string[] = []) {
    this.taken = new Set(reserved);
  }

  take(wanted: string, separator = ""): string {
    let name = wanted;
    for (let count = 2; this.taken.has(name); count++) name = `${wanted}${separator}${count}`;
    this.taken.add(name);
    return name;
  }
}

/** The words as an ASCII identifier. Empty if there are none. */
export function identifierOf(...texts: readonly string[]): string {
  const plain = (text: string): string =>
    deburr(text)
      .replace(/[^A-Za-z\d]+/g, " ")
      .slice(0, MAX_LENGTH);
  return camelCase(texts.map(plain).join(" "));
}

/** The last word of a type's name, such as `Pool`. */
export function nounOf(type: string): string {
  return type.replace(/^.+(?=[A-Z])/, "");
}

/** Such as `etlCluster`. With the type in it, it is no reserved word. */
export function variableOf({ name, label = name, definition: { type } }: Adoptee): string {
  const [words, noun] = [identifierOf(label), nounOf(type)];
  if (/^\d/.test(words)) return identifierOf(noun, label);
  const hasNoun = words.endsWith(noun) || new RegExp(`^${noun.toLowerCase()}[A-Z\\d]`).test(words);
  return hasNoun ? words : identifierOf(label, noun);
}

/** A name that every file system takes, and keeps apart from others. It has no extension. */
export function fileNameOf({ name, definition: { type } }: Adoptee): string {
  const words = kebabCase(identifierOf(name));
  // Windows takes these for devices, whatever follows the dot.
  return /^(|con|prn|aux|nul)$/.test(words) ? kebabCase(`${words} ${type}`) : words;
}

/** Pulumi names, which are fit for a URN and a shell. Namesakes all get their id, so that none depends on the order. */
export function pulumiNamesOf(adoptees: readonly Adoptee[]): (adoptee: Adoptee) => string {
  const keyOf = ({ definition, name, label = name }: Adoptee): string => `${definition.type} ${slugOf(label)}`;
  const counts = countBy(adoptees, keyOf);
  const names = new Names();
  return (adoptee) => {
    const { definition, name, label = name, id } = adoptee;
    const slug = slugOf(label);
    const wanted = slug && counts[keyOf(adoptee)] === 1 ? slug : [slug, slugOf(id)].filter(Boolean).join("-");
    return names.take(`${definition.type} ${wanted}`, "-").slice(definition.type.length + 1);
  };
}

function slugOf(text: string): string {
  const words = text.match(/[\p{L}\p{M}\p{N}_.]+/gu) ?? [];
  return Array.from(words.join("-")).slice(0, MAX_LENGTH).join("");
}
