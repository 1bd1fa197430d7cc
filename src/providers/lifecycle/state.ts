import { isEmpty, omitBy, partition, pick } from "lodash";
import { compact, compactWithout, type Drift, type JsonObject, type Path } from "../../diff";
import { CONTEXT, type Definition, NOTES, type Notes } from "../../resources/core";

/** The version of the stored outputs. A change to their shape raises it, and migrates older ones in `readState`. */
export const STATE_VERSION = 2;

const HIDDEN = [NOTES, CONTEXT, "__provider"];

/** What a program declares for one resource. */
export interface Declaration {
  readonly args: JsonObject;
  readonly notes: Notes;
}

/** What a resource's outputs hold. */
export interface State extends Declaration {
  readonly outputs: JsonObject;
  readonly drift: readonly Drift[];
  readonly tasks: readonly string[];
  /** Hashes of the live values that only a replacement can change, by path. They are stored under the key `fixed`. */
  readonly immutableHashes: Readonly<Record<string, string>>;
  /** The resource's id, which the engine does not show the program. Format 1 has none. */
  readonly id?: string;
  /** The ids, or for an entry the items, that this one was made to replace. After a failure they may still be waiting to be deleted. */
  readonly predecessors: readonly string[];
  /** For those of them whose id is only a name, what tells each from a later object of that name. */
  readonly incarnations: JsonObject;
  /** For a holder that this library made: a random mark of that making. */
  readonly stamp?: string;
  /** The stamps that the object's holders had when it was last seen to. */
  readonly holders: readonly string[];
  /** The paths of secrets that are no longer declared, but that the object may still hold. */
  readonly formerSecrets: readonly Path[];
}

type StoredNotes = Notes & { version: number; fixed?: State["immutableHashes"] } & Partial<
    Pick<State, "id" | "predecessors" | "incarnations" | "stamp" | "holders" | "formerSecrets">
  >;

export function notesIn(inputs: JsonObject): Notes {
  return inputs[NOTES] as unknown as Notes;
}

export function readInputs(inputs: JsonObject): Declaration {
  return { args: compactWithout(inputs, HIDDEN), notes: notesIn(inputs) };
}

export function readState<Args>(definition: Definition<Args>, stored: JsonObject): State {
  const {
    version,
    fixed: immutableHashes = {},
    id,
    predecessors = [],
    incarnations = {},
    stamp,
    holders = [],
    formerSecrets = [],
    ...notes
  } = notesIn(stored) as StoredNotes;
  if (version > STATE_VERSION)
    throw new Error("its state was written by a newer pulumi-plumbline. Upgrade the package.");
  const entries = compact(stored.drift ?? []);
  const [tasks, drift] = partition(entries as unknown as (Drift | { task: string })[], (entry) => "task" in entry);
  const names = definition.outputs ?? [];
  return {
    args: compactWithout(stored, [...HIDDEN, "drift", ...names]),
    notes,
    outputs: compact(pick(stored, names)),
    drift,
    tasks: tasks.map(({ task }) => task),
    immutableHashes,
    id,
    predecessors,
    incarnations,
    stamp,
    holders,
    formerSecrets,
  };
}

/** Arguments stay under their own key paths, which is where the engine marks secrets again. */
export function writeState({
  args,
  notes,
  outputs,
  drift,
  tasks,
  immutableHashes: fixed,
  ...learnt
}: State): JsonObject {
  const stored = { ...lastingNotes(notes), version: STATE_VERSION, ...omitBy({ fixed, ...learnt }, isEmpty) };
  const entries = [...drift, ...tasks.map((task) => ({ task }))];
  return compact({ ...args, ...outputs, drift: entries, [NOTES]: stored } as unknown as JsonObject);
}

/** The notes that `read` and `delete` need. A change in them is an update with no write. */
export function lastingNotes({ import: _id, replaceOnChanges: _paths, isDeletable: _flag, ...lasting }: Notes): Notes {
  return lasting;
}
