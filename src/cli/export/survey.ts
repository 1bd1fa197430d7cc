import sortBy from "lodash/sortBy";
import PQueue from "p-queue";
import type { Runtime } from "../../api/runtime";
import { formatPath, type JsonObject, member } from "../../diff";
import type { Handler, Live, Step } from "../../providers/handler";
import { type Definition, listed, rulesOf } from "../../resources/core";
import { declarationOf, type Unmodelled } from "./declaration";
import { quoted } from "./expression";
import { DryRun } from "./dry-run";

const READS_AT_ONCE = 8;

export interface Entry {
  readonly id: string;
  readonly name: string;
  /** Why a program should not adopt it. */
  readonly objection?: string;
}

/** What an export must know of a kind of object, beyond what its handler does. */
export interface Kind<Args, Api, Raw> {
  readonly handler: Handler<Args, Api, Raw>;
  list(api: Api): Promise<Entry[]>;
  /** The live value, less what the service or a policy derived. Notes read on from the object's name. */
  chosen(live: Live<Raw>, step: Step<Args, Api>, note: (text: string) => void): JsonObject | Promise<JsonObject>;
  readonly unmodelled: Unmodelled;
}

/** An object, with arguments whose adoption of it writes nothing. */
export interface Adoptee extends Entry {
  readonly definition: Pick<Definition<unknown>, "type" | "secrets" | "references">;
  readonly args: JsonObject;
}

export interface Search {
  readonly runtime: Runtime;
  /** The arguments that say where the objects are. */
  readonly place: JsonObject;
  readonly match: RegExp | undefined;
  readonly tell: (note: string) => void;
}

/** Finds the objects of one kind that a program can adopt, in the order of their names. */
export type Survey = (search: Search) => Promise<Adoptee[]>;

export function surveyOf<Args, Api, Raw>(kind: Kind<Args, Api, Raw>): Survey {
  return async ({ runtime, place, match, tell }) => {
    const dryRun = new DryRun(runtime, kind.handler, place);
    const entries = (await kind.list(dryRun.reading().api)).filter(({ name }) => match?.test(name) ?? true);
    const queue = new PQueue({ concurrency: READS_AT_ONCE });
    const results = await queue
      .addAll(sortBy(entries, "name", "id").map((entry) => () => examine(kind, dryRun, entry)))
      .finally(() => queue.clear());
    for (const { notes } of results) for (const note of notes) tell(note);
    return results.flatMap(({ adoptee }) => adoptee ?? []);
  };
}

export function titleOf(type: string, { name, id }: Entry): string {
  return `${type} ${quoted(name)} (${id})`;
}

async function examine<Args, Api, Raw>(
  kind: Kind<Args, Api, Raw>,
  dryRun: DryRun<Args, Api, Raw>,
  entry: Entry,
): Promise<{ adoptee?: Adoptee; notes: string[] }> {
  const { definition } = kind.handler;
  const title = titleOf(definition.type, entry);
  const skipped = (reason: string): { notes: string[] } => ({ notes: [`Skipped ${title}: ${reason}`] });
  if (entry.objection !== undefined) return skipped(entry.objection);

  const step = dryRun.reading();
  const live = await kind.handler.read(step, entry.id);
  if (!live) return skipped("it has just been deleted.");

  const notes: string[] = [];
  const note = (text: string): void => void notes.push(`${title} ${text}`);
  const chosen = await kind.chosen(live, step, note);
  const { args, omitted } = declarationOf(definition, rulesOf(definition, chosen), chosen, kind.unmodelled);
  if (omitted.length > 0) {
    note(`has values that no argument takes as they are. They stay, undeclared: ${listed(omitted.map(formatPath))}.`);
  }
  // Left out, the name would default to the Pulumi name.
  const { nameField = "name" } = definition;
  const named = { [nameField]: member(live.value, nameField) ?? "", ...args };

  const obstacle = await dryRun.obstacleTo(entry.id, named, live.value);
  return obstacle === undefined ? { adoptee: { ...entry, definition, args: named }, notes } : skipped(obstacle);
}
