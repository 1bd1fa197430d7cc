// A service adds words to its lists, and raises its limits, between releases of this library. So those rules are soft:
// a value outside them is sent with a warning, and the service decides.
import { z } from "zod";
import { UNKNOWN, type Value } from "../../diff";
import { listed } from "./checks";
import { branchesOf, fieldsOf, partOf } from "./shapes";
import { evidentlyMeant } from "./suggestions";

export interface SoftLimit {
  readonly min?: number;
  readonly max?: number;
}

interface SoftRule extends SoftLimit {
  readonly words?: readonly string[];
  readonly ignoresCase?: boolean;
}

const softRules = new WeakMap<z.core.$ZodType, SoftRule>();

/** The config key that lists the words which are sent even though they look like a misspelling. */
export const ALLOWED_WORDS = "plumbline:allowedWords";

const WORDS_NAMED = 12;

/** A word of a list that the service extends. Another word gets a warning, and only an evident misspelling is refused. */
export function oneOf<const Word extends string>(...words: [Word, ...Word[]]): z.ZodType<Word | (string & {})> {
  const schema = z.string().min(1);
  softRules.set(schema, { words });
  return schema;
}

/** Like {@link oneOf}, for a service that takes the words in any case. */
export function anyCaseOf<const Word extends string>(...words: [Word, ...Word[]]): z.ZodType<Word | (string & {})> {
  const schema = z.string().min(1);
  softRules.set(schema, { words, ignoresCase: true });
  return schema;
}

/** A word that this library acts on, so that no other can work. The type takes any text, so config needs no cast. */
export function strictlyOneOf<const Word extends string>(...words: [Word, ...Word[]]): z.ZodType<Word | (string & {})> {
  return z.enum(words);
}

/** Bounds on a number, or on the size of a text, a list or a map, that the service may move. Only `.optional()` may follow. */
export function softLimit<Schema extends z.ZodType>(schema: Schema, limit: SoftLimit): Schema {
  const copy = schema.clone();
  softRules.set(copy, limit);
  return copy;
}

/** The words that a field is known to take, if it takes words. */
export function wordsOf(schema: z.core.$ZodType | undefined): readonly string[] | undefined {
  const words = branchesOf(schema).flatMap((branch) =>
    branch instanceof z.ZodEnum ? (branch.options as string[]) : (softRules.get(branch)?.words ?? []),
  );
  return words.length > 0 ? words : undefined;
}

/** A value that is outside a soft rule. */
export interface SoftFinding {
  readonly path: readonly (string | number)[];
  readonly value: Value;
  /** It reads on from the field's name, and quotes no value. */
  readonly message: string;
  /** The value is an evident misspelling, which is refused. */
  readonly isFault?: true;
}

/** Every value in the arguments that is outside a soft rule. What is given in `extra` is taken as it is. */
export function softFindings(
  schema: z.core.$ZodType | undefined,
  value: Value,
  allowedWords: readonly string[] = [],
  path: SoftFinding["path"] = [],
): SoftFinding[] {
  if (schema === undefined || value === undefined || value === null || value === UNKNOWN) return [];
  const here = branchesOf(schema).flatMap((branch) => {
    const rule = softRules.get(branch);
    const lower = typeof value === "string" ? value.toLowerCase() : undefined;
    if (rule?.ignoresCase && rule.words?.some((word) => word.toLowerCase() === lower)) return [];
    const finding = rule?.words ? judgeWord(rule.words, value, allowedWords) : rule && judgeSize(rule, value);
    return finding ? [{ path, value, ...finding }] : [];
  });
  if (typeof value !== "object") return here;
  const parts: [string | number, Value][] = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  const below = parts
    .filter(([key]) => key !== "extra" || !fieldsOf(schema)?.extra)
    .flatMap(([key, item]) => softFindings(partOf(schema, key), item, allowedWords, [...path, key]));
  return [...here, ...below];
}

type Judgement = Pick<SoftFinding, "message" | "isFault"> | undefined;

/** Judges a word against the known ones. Use it where the list depends on another argument, and so is in no schema. */
function judgeWord(known: readonly string[], value: Value, allowedWords: readonly string[] = []): Judgement {
  if (typeof value !== "string" || known.includes(value) || allowedWords.includes(value)) return undefined;
  const meant = evidentlyMeant(value, known);
  if (meant !== undefined) {
    const wayRound = `If the service does take it, list it in the config ${ALLOWED_WORDS}.`;
    return { message: `looks misspelt. Did you mean ${JSON.stringify(meant)}? ${wayRound}`, isFault: true };
  }
  const quoted = known.map((word) => JSON.stringify(word));
  const list = known.length > WORDS_NAMED ? "" : ` (it knows ${listed(quoted)})`;
  return { message: `is a word that this version does not know${list}. It is sent, and the service decides.` };
}

function judgeSize({ min = -Infinity, max = Infinity }: SoftLimit, value: Value): Judgement {
  const hasEntries = typeof value === "object" && value !== null;
  const size = hasEntries ? Object.keys(value).length : typeof value === "string" ? value.length : value;
  if (typeof size !== "number" || (size >= min && size <= max)) return undefined;
  const unit = hasEntries ? " entries" : typeof value === "string" ? " characters" : "";
  const side = size > max ? `above the documented limit of ${max}` : `below the documented minimum of ${min}`;
  return { message: `is ${side}${unit}. It is sent, and the service decides.` };
}
