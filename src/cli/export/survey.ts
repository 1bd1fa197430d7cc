import sortBy from "lodash/sortBy";
import PQueue from "p-queue";
import type { Runtime } from "../../api/runtime";
import { formatPath, type JsonObject, member } from "../../diff";
import type { Listed, Live } from "../../providers/handler";
import { Inventory } from "../../providers/inventory";
import { type Definition, listed, rulesOf } from "../../resources/core";
import { declarationOf, type Unmodelled } from "./declaration";
import { quoted } from "./expression";
import { DryRun } from "./dry-run";

const READS_AT_ONCE = 8;

type Named = Pick<Listed<unknown>, "id" | "name">;

/** What an export must know of a type, beyond what its handler does. `Api` and `Raw` are those of the handler. */
export interface ExportedType<Api, Raw> {
  /** Its name in the registry. */
  readonly type: string;
  /** Why a program should not adopt the object. */
  objection?(entry: Listed<Raw>): string | undefined;
  /** The live value, less what the service or a policy derived. Notes read on from the object's name. */
  chosen(live: Live<Raw>, api: Api, note: (text: string) => void): JsonObject | Promise<JsonObject>;
  readonly unmodelled: Unmodelled;
}

/** An object, with arguments whose adoption of it writes nothing. */
export interface Adoptee extends Named {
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

/** Finds the objects of one type that a program can adopt, in the order of their names. */
export type Survey = (search: Search) => Promise<Adoptee[]>;

export function surveyOf<Api, Raw>(exported: ExportedType<Api, Raw>): Survey {
  return async ({ runtime, place, match, tell }) => {
    const inventory = new Inventory(runtime, exported.type, place);
    const dryRun = new DryRun(runtime, inventory.handler, place);
    const entries = (await inventory.list()).filter(({ name }) => match?.test(name) ?? true);
    const queue = new PQueue({ concurrency: READS_AT_ONCE });
    const results = await queue
      .addAll(sortBy(entries, "name", "id").map((entry) => () => examine(exported, inventory, dryRun, entry)))
      .finally(() => queue.clear());
    for (const { notes } of results) for (const note of notes) tell(note);
    return results.flatMap(({ adoptee }) => adoptee ?? []);
  };
}

export function titleOf(type: string, { name, id }: Named): string {
  return `${type} ${quoted(name)} (${id})`;
}

async function examine(
  exported: ExportedType<unknown, unknown>,
  inventory: Inventory,
  dryRun: DryRun,
  entry: Listed<unknown>,
): Promise<{ adoptee?: Adoptee; notes: string[] }> {
  const { definition } = inventory.handler;
  const title = titleOf(definition.type, entry);
  const skipped = (reason: string): { notes: string[] } => ({ notes: [`Skipped ${title}: ${reason}`] });
  const objection = exported.objection?.(entry);
  if (objection !== undefined) return skipped(objection);

  // No field is declared yet, so the read must not spare the calls for any.
  const step = { ...inventory.step("read"), concerns: () => true };
  const live = await inventory.handler.read(step, entry.id);
  if (!live) return skipped("it has just been deleted.");

  const notes: string[] = [];
  const note = (text: string): void => void notes.push(`${title} ${text}`);
  const chosen = await exported.chosen(live, step.api, note);
  const { args, omitted } = declarationOf(definition, rulesOf(definition, chosen), chosen, exported.unmodelled);
  if (omitted.length > 0) {
    note(`has values that no argument takes as they are. They stay, undeclared: ${listed(omitted.map(formatPath))}.`);
  }
  // Left out, the name would default to the Pulumi name.
  const { nameField = "name" } = definition;
  const named = { [nameField]: member(live.value, nameField) ?? "", ...args };

  const obstacle = await dryRun.obstacleTo(entry.id, named, live.value);
  return obstacle === undefined
    ? { adoptee: { id: entry.id, name: entry.name, definition, args: named }, notes }
    : skipped(obstacle);
}
