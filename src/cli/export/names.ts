import camelCase from "lodash/camelCase";
import countBy from "lodash/countBy";
import deburr from "lodash/deburr";
import type { Adoptee } from "./survey";

const MAX_LENGTH = 60;

/** Hands out names, none of them twice. */
export class Names {
  private readonly taken = new Set<string>();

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

/** Such as `etlCluster`. With the type in it, it is neither a reserved word nor another name of the program. */
export function variableOf({ name, definition: { type } }: Adoptee): string {
  const noun = type.replace(/^.+(?=[A-Z])/, "");
  return /^\d/.test(identifierOf(name)) ? identifierOf(noun, name) : identifierOf(name, noun);
}

/** Pulumi names, which are fit for a URN and a shell. Namesakes all get their id, so that none depends on the order. */
export function pulumiNamesOf(adoptees: readonly Adoptee[]): (adoptee: Adoptee) => string {
  const keyOf = ({ definition, name }: Adoptee): string => `${definition.type} ${slugOf(name)}`;
  const counts = countBy(adoptees, keyOf);
  const names = new Names();
  return (adoptee) => {
    const { definition, name, id } = adoptee;
    const slug = slugOf(name);
    const wanted = slug && counts[keyOf(adoptee)] === 1 ? slug : [slug, slugOf(id)].filter(Boolean).join("-");
    return names.take(`${definition.type} ${wanted}`, "-").slice(definition.type.length + 1);
  };
}

function slugOf(text: string): string {
  const words = text.match(/[\p{L}\p{M}\p{N}_.]+/gu) ?? [];
  return Array.from(words.join("-")).slice(0, MAX_LENGTH).join("");
}
