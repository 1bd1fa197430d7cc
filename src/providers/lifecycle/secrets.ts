import { differenceBy, get, isEqual, mapValues, takeWhile, uniqBy } from "lodash";
import { z } from "zod";
import {
  compact,
  type Edit,
  formatPath,
  isObject,
  isWithin,
  type Json,
  type JsonObject,
  member,
  parsePath,
  type Path,
  UNKNOWN,
  type Value,
} from "../../diff";
import { type Definition, foldPath, type Notes, partOf, unwrapped } from "../../resources/core";
import { extraStepIn } from "../../resources/core/extra";
import { Scrubber } from "./scrubber";
import type { Declaration, State } from "./state";

type Schema = Definition<unknown>["schema"];
type Reveals = NonNullable<Definition<unknown>["reveals"]>;

/** How the engine's protocol marks a secret value. */
const SECRET_MARK = { "4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270" };

/** The secrets of one resource, old and new, and the ways of keeping them out of messages and plain state. */
export class Secrets {
  private readonly paths: Path[];
  private readonly former: Path[];
  private readonly values: string[];
  /** It is made on first use, as most calls have nothing to scrub. */
  private scrubber: Scrubber | undefined;

  /** The first declaration is the newest. */
  constructor(
    private readonly schema: Schema,
    declarations: readonly (Declaration & Partial<State>)[],
    reveals: Reveals = {},
  ) {
    const [present = [], ...earlier] = declarations.map((declaration) =>
      withRevealing(secretPathsOf(schema, declaration), reveals),
    );
    const carried = declarations.flatMap(({ formerSecrets = [] }) => formerSecrets);
    this.former = differenceBy(uniqBy([...earlier.flat(), ...carried], formatPath), present, formatPath);
    this.paths = [...present, ...this.former];
    this.values = declarations.flatMap(
      ({ args, notes }) => notes.secrets?.flatMap((path) => leaves(get(args, path))) ?? [],
    );
  }

  /** Services echo values in their errors. */
  scrub(text: string): string {
    return (this.scrubber ??= new Scrubber(this.values)).scrub(text);
  }

  /** A field's name for a message. Inside a value that is secret whole, even the keys are not shown. */
  name(path: Path): string {
    return formatPath(this.paths.find((secret) => isWithin(path, secret)) ?? path);
  }

  /** Whether the value at a path may be a secret, or hold one. A list goes by keys here, so one secret stands for all of it. */
  covers(path: Path): boolean {
    return this.paths.map(upToFirstIndex).some((secret) => isWithin(path, secret) || isWithin(secret, path));
  }

  /** Whether a path lies in an argument that holds a secret. */
  touches([field]: Path): boolean {
    return this.paths.some(([first]) => first === field);
  }

  /**
   * The secrets that are no longer declared, in the arguments where these paths still differ. One in a list stands for
   * the whole list, whose entries are named by their content, and later calls will not know which to scrub.
   */
  formerAt(paths: readonly Path[]): Path[] {
    return this.former.filter(([first]) => paths.some(([field]) => field === first)).map(upToFirstIndex);
  }

  /** Marks as secret the named outputs, and those that echo a secret. */
  seal(stored: JsonObject, outputs: readonly string[], always: readonly string[]): JsonObject {
    const mayEchoUnknown = this.hasUnknownLiveText(stored.drift);
    const sealed = outputs.flatMap((key): [string, Json][] => {
      const value = stored[key];
      const isSecret =
        always.includes(key) ||
        (mayEchoUnknown && isObject(value)) ||
        leaves(value).some((leaf) => this.scrub(leaf) !== leaf);
      return value !== undefined && isSecret ? [[key, { ...SECRET_MARK, value }]] : [];
    });
    return { ...stored, ...Object.fromEntries(sealed) };
  }

  /**
   * Whether a secret argument that is a text, such as a name, differs from what the object holds. State keeps only the new
   * value, so the old one cannot be recognised where a map of the service repeats it, as a cluster's default tags do.
   */
  private hasUnknownLiveText(drift: Value): boolean {
    const differing = Array.isArray(drift) ? drift.map((entry) => member(entry, "path")) : [];
    return this.paths.some(
      ([field = "", ...below]) =>
        below.length === 0 && differing.includes(field) && unwrapped(partOf(this.schema, field)) instanceof z.ZodString,
    );
  }
}

/** Where a declaration holds secrets, as the diff sees it. An `extra` that is secret whole stands for each of its fields. */
export function secretPathsOf(schema: Schema, { args, notes }: Declaration): Path[] {
  return (notes.secrets ?? []).flatMap((path) => {
    const value = extraStepIn(schema, path) === path.length - 1 ? (get(args, path) as Value) : undefined;
    const keys = isObject(value) ? Object.keys(value) : [];
    return keys.length > 0 ? keys.map((key) => foldPath(schema, [...path, key])) : [foldPath(schema, path)];
  });
}

/** The paths of secrets, and those that would give one of them away. */
function withRevealing(secrets: readonly Path[], reveals: Reveals): Path[] {
  const holdsSecret = (source: string): boolean =>
    secrets.some((secret) => isWithin(secret, parsePath(source).slice(0, secret.length)));
  const revealing = Object.entries(reveals).filter(([, sources]) => sources.some(holdsSecret));
  return [...secrets, ...revealing.map(([path]) => parsePath(path))];
}

/**
 * The notes, with the paths of the secrets that `ignoreChanges` keeps. The engine hands such a value back from the old
 * inputs, but the program, which is where the notes come from, no longer says that it is secret.
 */
export function withKeptSecrets({ args, notes }: Declaration, old: Declaration | undefined): Notes {
  const { secrets = [], ignoreChanges = [] } = notes;
  const kept = (old?.notes.secrets ?? [])
    .flatMap((secret) => ignoreChanges.flatMap((text) => partsNamed(old?.args, secret, parsePath(text))))
    .filter((path) => get(args, path) !== undefined && isEqual(get(args, path), get(old?.args, path)))
    .filter((path) => !secrets.some((declared) => isWithin(path, declared)));
  return kept.length > 0 ? { ...notes, secrets: [...secrets, ...uniqBy(kept, formatPath)] } : notes;
}

/** What a pattern names of the value at a path: all of it, or some parts further down, or nothing. */
function partsNamed(args: JsonObject | undefined, path: Path, pattern: Path): Path[] {
  if (!isWithin(path, pattern.slice(0, path.length))) return [];
  if (pattern.length <= path.length) return [path];
  const value: unknown = get(args, path);
  const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
  return keys.flatMap((key) => partsNamed(args, [...path, key], pattern));
}

/**
 * The outputs that a refresh found, but with the stored entry wherever a map repeats the live text of a drifted argument.
 * That text may be a secret which a killed deploy wrote, and of which state knows nothing. A hidden output is the
 * library's own record, such as of the name at which an object was last seen, and is kept as it is.
 */
export function withoutEchoes(found: JsonObject, stored: JsonObject, edits: readonly Edit[]): JsonObject {
  const texts = edits.flatMap(({ path, live }) =>
    path.length === 1 && typeof live === "string" && live ? [live] : [],
  );
  const echoes = (entry: Value): boolean => typeof entry === "string" && texts.some((text) => entry.includes(text));
  return mapValues(found, (output, name) =>
    !name.startsWith("__") && isObject(output) && Object.values(output).some(echoes)
      ? compact(mapValues(output, (entry, key) => (echoes(entry) ? member(member(stored, name), key) : entry)))
      : output,
  );
}

function leaves(value: unknown): string[] {
  if (typeof value === "object" && value !== null) return Object.values(value).flatMap(leaves);
  return (typeof value === "string" && value !== UNKNOWN) || typeof value === "number" ? [String(value)] : [];
}

/** A path into a list is cut back to the list itself. */
function upToFirstIndex(path: Path): Path {
  return takeWhile(path, (step) => !/^\d+$/.test(step));
}
