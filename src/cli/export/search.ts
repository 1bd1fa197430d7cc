import type { Runtime } from "../../api/runtime";
import type { JsonObject } from "../../diff";
import { Inventory } from "../../providers/inventory";
import type { Candidate, Covered, Search } from "./exported-type";
import { quoted } from "./expression";
import { Notes } from "./notes";
import { isDenied } from "./refusals";
import type { Selection } from "./selection";

/** What the surveys of one export have found so far. */
export class Findings implements Search {
  readonly notes = new Notes();
  private readonly coveredObjects: Covered[] = [];
  private readonly uncovered = new Map<string, readonly Candidate[]>();

  constructor(
    readonly runtime: Runtime,
    readonly place: JsonObject,
    private readonly selection: Pick<Selection, "match" | "exclude">,
    readonly onProgress: (text: string) => void,
  ) {}

  async list(type: string, parent: JsonObject = {}): Promise<Candidate[]> {
    const name = (Object.values(parent) as string[]).join(".");
    this.onProgress(`${type}: listing${name && ` in ${quoted(name)}`}`);
    try {
      const entries = await new Inventory(this.runtime, type, { ...this.place, ...parent }).list();
      return entries.map((entry) => ({ ...entry, given: parent }));
    } catch (error) {
      if (!isDenied(error)) throw error;
      // The service's message names the parent, so with it there would be a line for each of thousands.
      if (name) this.notes.skip(`list of ${type}`, { id: name, name }, "may not be read by the caller.");
      else this.note(`Skipped every ${type}, as they cannot be listed. ${error.message}`);
      return [];
    }
  }

  async ifAllowed<T>(what: string, call: () => Promise<T>): Promise<T | undefined> {
    try {
      return await call();
    } catch (error) {
      if (!isDenied(error)) throw error;
      this.note(`Skipped ${what}. ${error.message}`);
      return undefined;
    }
  }

  covered(...types: string[]): Covered[] {
    return this.coveredObjects.filter(({ type }) => types.includes(type));
  }

  containers(type: string): Candidate[] {
    return [...this.covered(type), ...(this.uncovered.get(type) ?? [])];
  }

  admits(type: string, name: string): boolean {
    return this.matches(name) && !this.excludes(type, name);
  }

  note(text: string): void {
    this.notes.add(text);
  }

  matches(name: string): boolean {
    return this.selection.match?.test(name) ?? true;
  }

  excludes(type: string, name: string): boolean {
    return (this.selection.exclude ?? []).some((each) => (each.type ?? type) === type && each.name.test(name));
  }

  record(type: string, covered: readonly Covered[], uncovered: readonly Candidate[]): void {
    for (const each of covered) this.coveredObjects.push(each);
    this.uncovered.set(type, uncovered);
  }
}
