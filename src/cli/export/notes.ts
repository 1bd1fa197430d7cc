import { groupBy } from "lodash";
import { listed } from "../../resources/core";
import type { Candidate } from "./exported-type";
import { quoted, visible } from "./expression";

const NAMED_IN_BRIEF = 3;

type Named = Pick<Candidate, "id" | "name">;

interface Note {
  /** Reads on from the object's name, if there is an object. */
  readonly text: string;
  readonly about?: Named & { readonly type: string; readonly isSkipped: boolean };
}

/** What the user of an export must know. */
export class Notes {
  private readonly notes: Note[] = [];

  add(text: string): void {
    this.notes.push({ text });
  }

  remark(type: string, { id, name }: Named, text: string): void {
    this.notes.push({ text, about: { type, id, name, isSkipped: false } });
  }

  skip(type: string, { id, name }: Named, text: string): void {
    this.notes.push({ text, about: { type, id, name, isSkipped: true } });
  }

  /** One line for all the objects of a type of which the same is said. */
  brief(): string[] {
    const alike = groupBy(this.notes, ({ text, about }) => JSON.stringify([text, about?.type, about?.isSkipped]));
    return Object.values(alike).map((notes) => {
      const [first] = notes as [Note];
      if (!first.about || notes.length === 1) return lineOf(first);
      const names = notes.slice(0, NAMED_IN_BRIEF).map(({ about }) => quoted(about?.name ?? ""));
      const more = notes.length > names.length ? [`${notes.length - names.length} more`] : [];
      const all = `${notes.length} × ${first.about.type} (${listed([...names, ...more])})`;
      return visible(first.about.isSkipped ? `Skipped ${all}: each ${first.text}` : `Each of ${all} ${first.text}`);
    });
  }

  /** One line for each object. */
  full(): string[] {
    return [...new Set(this.notes.map(lineOf))];
  }
}

export function titleOf(type: string, { name, id }: Named): string {
  return visible(`${type} ${quoted(name)}${id === name ? "" : ` (${id})`}`);
}

function lineOf({ text, about }: Note): string {
  if (!about) return visible(text);
  const title = titleOf(about.type, about);
  return visible(about.isSkipped ? `Skipped ${title}: it ${text}` : `${title} ${text}`);
}
