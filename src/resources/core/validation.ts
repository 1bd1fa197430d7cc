import { get } from "lodash";
import type { z } from "zod";
import { formatPath, holdsUnknown, isWithin, type JsonObject, member, parsePath, type Path, UNKNOWN } from "../../diff";
import { listed } from "./checks";
import type { Field } from "./checks";
import type { Definition } from "./definition";
import { foldExtra, foldPath } from "./extra";
import { guarded, whenKnown } from "./known";
import { isContainer } from "./nested";
import { refusal, resourceArguments } from "./references";
import { fieldsOf, partAt } from "./shapes";
import { softFindings } from "./soft-rules";
import { probablyMeant } from "./suggestions";

const MAX_INPUT_DEPTH = 64;
const MAX_INPUT_BYTES = 32 * 1024 * 1024;

const TOO_DEEP = `its arguments nest more than ${MAX_INPUT_DEPTH} levels deep, or hold themselves. Flatten them.`;

type Subject<Args> = Pick<
  Definition<Args>,
  "schema" | "spelling" | "references" | "entryNames" | "insteadOf" | "checks"
>;

export interface Leniency {
  /** What `ignoreChanges` names, where the engine has put back the values of the last deploy. */
  readonly ignored?: readonly string[];
  /** Words to let through, though they look like misspellings. */
  readonly allowedWords?: readonly string[];
}

/** The faults in a resource's or a lookup's arguments, each a sentence on one field. Unknown values are passed over. */
export function faultsIn<Args>(subject: Subject<Args>, args: JsonObject, leniency: Leniency = {}): string[] {
  const { ignored = [], allowedWords } = leniency;
  const faults: string[] = [];
  const report = (field: Field, message: string): void => {
    const name = typeof field === "string" ? field : formatPath(field) + entryAt(subject, args, field);
    faults.push(`${name || "it"} ${message}${/[.?]$/.test(message) ? "" : "."}`);
  };

  for (const issue of issuesIn(subject.schema, args)) {
    const path = issue.path as (string | number)[];
    if (issue.code !== "unrecognized_keys") report(path, issue.message);
    else for (const key of issue.keys) report([...path, key], `is not an argument. ${hint(subject, path, key)}`);
  }
  for (const { path, message, isFault } of softFindings(subject.schema, args, allowedWords)) {
    if (isFault) report(path, message);
  }
  if (faults.length > 0) return faults;

  const folded = foldExtra(subject.schema, subject.spelling ?? "snake_case", args, (path, holder) => {
    const keeper = ignored.find((text) => keepsInExtra(subject.schema, parsePath(text), holder, path.map(String)));
    report(path, keeper === undefined ? "is declared in extra as well. Remove it there." : keptInExtra(keeper));
  });
  for (const issue of folded === args ? [] : issuesIn(subject.schema, folded)) {
    if (issue.code === "invalid_type") report(issue.path as (string | number)[], `(given in extra) ${issue.message}`);
  }
  if (faults.length > 0) return faults;

  const known = guarded(folded) as Args;
  for (const check of subject.checks ?? []) whenKnown(() => check(known, report));
  return faults;
}

/** Whether a path of `ignoreChanges` keeps the value that the holder's `extra` gives for a field. */
function keepsInExtra(schema: z.ZodType, pattern: Path, holder: Path, field: Path): boolean {
  const extra = [...holder, "extra"];
  if (!isWithin(extra, pattern.slice(0, extra.length))) return false;
  if (pattern.length <= extra.length) return true;
  return isWithin(field, foldPath(schema, [...extra, ...pattern.slice(extra.length)]).slice(0, field.length));
}

function keptInExtra(ignored: string): string {
  return (
    `is in extra as well, because ignoreChanges keeps ${JSON.stringify(ignored)} as it was last deployed. ` +
    "Take that out of ignoreChanges for one deploy, and declare the field in one place. " +
    "To go on ignoring the field, name it in ignoreChanges once it has moved."
  );
}

/** Says which entry of a long list a path leads into: ` (taskKey "load")`. */
function entryAt<Args>(
  { entryNames }: Subject<Args>,
  args: JsonObject,
  [list = "", index = ""]: Exclude<Field, string>,
): string {
  const key = member(entryNames, String(list));
  const name: unknown = typeof key === "string" ? get(args, [list, index, key]) : undefined;
  return typeof name === "string" && name !== UNKNOWN ? ` (${key as string} ${JSON.stringify(name)})` : "";
}

/** A refusal of input that is past the limits. It must come before anything else walks the input. */
export function excessIn(args: unknown): string | undefined {
  if (isDeeperThan(args, MAX_INPUT_DEPTH)) return TOO_DEEP;
  const isTooLarge = Buffer.byteLength(JSON.stringify(args)) > MAX_INPUT_BYTES;
  return isTooLarge
    ? `its arguments are over the limit of ${MAX_INPUT_BYTES >> 20} MiB. Move the bulk into files.`
    : undefined;
}

/** Stops a program at arguments that Pulumi would overflow its stack on. What an output holds is left to `check`. */
export function refuseTooDeep(subject: string, args: unknown): void {
  if (isDeeperThan(args, MAX_INPUT_DEPTH)) throw refusal(`${subject}: ${TOO_DEEP}`);
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (!isContainer(value)) return false;
  return levels === 0 || Object.values(value).some((item) => isDeeperThan(item, levels - 1));
}

function issuesIn(schema: z.ZodType, args: JsonObject): z.core.$ZodIssue[] {
  const issues = schema.safeParse(args, { error: describe }).error?.issues ?? [];
  return issues.flatMap(narrowed).filter(({ code, path }) => {
    const value: unknown = path.length === 0 ? args : get(args, path);
    return code === "custom" || code === "invalid_union" ? !holdsUnknown(value) : value !== UNKNOWN;
  });
}

/** Where a value has the outward type of one branch of a union, that branch's faults say more than the union's. */
function narrowed(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== "invalid_union") return [issue];
  const near = issue.errors.filter((branch) =>
    branch.every(({ code, path }) => path.length > 0 || code !== "invalid_type"),
  );
  if (near.length !== 1) return [issue];
  return near.flat().flatMap((inner) => narrowed({ ...inner, path: [...issue.path, ...inner.path] }));
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: "text",
  int: "a whole number",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

function describe(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return "is required. Add it";
  switch (issue.code) {
    case "invalid_type":
      return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `must be ${listed(
        issue.values.map((value) => JSON.stringify(value)),
        "or",
      )}`;
    case "too_small":
      return issue.minimum === 1 && unitOf(issue.origin)
        ? "cannot be empty"
        : bound(issue, "at least", "above", issue.minimum);
    case "too_big":
      return bound(issue, "at most", "below", issue.maximum);
    case "invalid_union":
      return "has none of the forms that it may take";
    default:
      return undefined;
  }
}

function bound(
  issue: { origin: string; inclusive?: boolean },
  within: string,
  beyond: string,
  limit: number | bigint,
): string {
  const unit = unitOf(issue.origin);
  return unit
    ? `must have ${within} ${limit} ${unit}`
    : `must be ${issue.inclusive === false ? beyond : within} ${limit}`;
}

function unitOf(origin: string): string | undefined {
  return { string: "characters", array: "entries" }[origin];
}

function hint<Args>(subject: Subject<Args>, path: (string | number)[], key: string): string {
  const advice = new Map(Object.entries(subject.insteadOf ?? {}));
  const instead =
    advice.get([...path.filter((step) => typeof step === "string"), key].join(".")) ?? advice.get(`*.${key}`);
  if (instead) return instead;
  const fields = fieldsOf(partAt(subject.schema, path)) ?? {};
  const references = resourceArguments(subject.references)
    .map((reference) => reference.path)
    .filter((reference) => reference.length === path.length + 1 && isWithin(path.map(String), reference.slice(0, -1)));
  const names = [...Object.keys(fields), ...references.flatMap((reference) => reference.slice(-1))];
  const meant = probablyMeant(key, names);
  if (meant !== undefined) return `Did you mean ${meant}?`;
  return "extra" in fields ? "An API field that this library does not know goes in extra." : "Remove it.";
}
