// The survey of one type. Each object that it finds goes through these steps, and may drop out at any:
//
// 1. `--exclude`, the type's objections and `--match` decide whether it is read at all.
// 2. What people chose of its live value becomes arguments.
// 3. A dry run of a deploy proves that those arguments adopt it with no write.
import { cloneDeep, get, isEqual, sortBy, unset } from "lodash";
import { formatPath, type JsonObject, member } from "../../diff";
import type { AnyHandler, Live } from "../../providers/handler";
import { Inventory } from "../../providers/inventory";
import { handlerOf } from "../../providers/registry";
import { listed, rulesOf } from "../../resources/core";
import { mapConcurrently } from "./concurrency";
import { declarationOf } from "./declaration";
import { DryRun } from "./dry-run";
import type { Adoptee, Candidate, Covered, ExportedType, Remark } from "./exported-type";
import { isDenied } from "./refusals";
import type { Findings } from "./search";

interface Outcome {
  readonly candidate: Candidate;
  readonly adoptee?: Adoptee;
  /** Why the program does not declare it, where its user should know. */
  readonly skipped?: string;
  readonly remarks?: readonly string[];
  /** What is in it, or granted on it, is still exported. */
  readonly isCovered?: boolean;
  /** It is not covered, and the objects in it may still be. */
  readonly isContainer?: boolean;
}

/** The objects of one type that a program can adopt or look up, in the order of their names. */
export async function survey(exported: ExportedType, findings: Findings): Promise<Adoptee[]> {
  const { type } = exported;
  const found = await (exported.candidates?.(findings) ?? findings.list(type));
  const candidates = sortBy(found, "name", "id").filter(({ name }) => !findings.excludes(type, name));
  let done = 0;
  const outcomes = await mapConcurrently(candidates, async (candidate) => {
    const outcome = await screen(exported, findings, candidate).catch((error: unknown): Outcome => {
      if (isDenied(error)) return { candidate, skipped: "may not be read by the caller." };
      throw error;
    });
    findings.onProgress(`${type}: read ${++done} of ${candidates.length}`);
    return outcome;
  });

  for (const { candidate, skipped, remarks = [] } of outcomes) {
    if (skipped !== undefined) findings.notes.skip(type, candidate, skipped);
    for (const remark of remarks) findings.notes.remark(type, candidate, remark);
  }
  const covered = outcomes.flatMap(({ candidate, isCovered, skipped }): Covered[] =>
    isCovered ? [{ ...candidate, type, isDeclared: skipped === undefined }] : [],
  );
  findings.record(
    type,
    covered,
    outcomes.flatMap(({ candidate, isContainer }) => (isContainer ? [candidate] : [])),
  );
  return outcomes.flatMap(({ adoptee }) => adoptee ?? []);
}

async function screen(exported: ExportedType, findings: Findings, candidate: Candidate): Promise<Outcome> {
  const isMatch = exported.isShare ?? findings.matches(candidate.name);
  const objection = await exported.objection?.(candidate, findings);
  if (objection !== undefined) return { candidate, skipped: isMatch ? objection : undefined };

  const reason = await exported.reasonToLeave?.(candidate, findings);
  const lookup = reason === undefined ? undefined : exported.lookup?.(candidate);
  const adoptee = lookup && { ...identityOf(exported, candidate), ...lookup };
  if (!isMatch) return { candidate, adoptee, isContainer: true };
  if (reason !== undefined) return { candidate, adoptee, skipped: reason, isCovered: true };
  return examine(exported, findings, candidate);
}

async function examine(exported: ExportedType, findings: Findings, candidate: Candidate): Promise<Outcome> {
  const { runtime, place } = findings;
  const inventory = new Inventory(runtime, exported.type, place);
  const { handler } = inventory;
  // No field is declared yet, so the read must not spare the calls for any.
  const step = { ...inventory.step("read", candidate.given), concerns: () => true };
  const live = await (exported.read ? exported.read(step, candidate, findings) : handler.read(step, candidate.id));
  if (!live) return { candidate, skipped: exported.isShare ? undefined : "has just been deleted." };
  const objection = exported.objectionToLive?.(live);
  if (objection !== undefined) return { candidate, skipped: objection };

  const remarks: string[] = [];
  const remark: Remark = (text) => void remarks.push(text);
  const chosen = await (exported.chosen?.(live, step.api, remark) ?? handler.chosen?.(step, live) ?? live.value);
  const trimmed = exported.trim ? exported.trim(chosen, live, candidate, remark) : chosen;
  if (!trimmed) return { candidate, remarks };

  const args = argumentsOf(exported, handler, { ...candidate.given, ...trimmed }, live, remark);
  const obstacle = await new DryRun(runtime, handler, place).obstacleTo(candidate.id, args, live.value);
  if (obstacle !== undefined) return { candidate, skipped: obstacle, isContainer: true };
  return {
    candidate: { ...candidate, raw: live.raw },
    remarks,
    isCovered: true,
    adoptee: { ...identityOf(exported, candidate), args },
  };
}

function argumentsOf(
  exported: ExportedType,
  { definition }: AnyHandler,
  trimmed: JsonObject,
  live: Live<unknown>,
  remark: Remark,
): JsonObject {
  const value = withoutDefaults(trimmed, exported.defaults);
  const { args, omitted } = declarationOf(
    definition,
    rulesOf(definition, value),
    value,
    exported.unmodelled ?? "derived",
  );
  if (omitted.length > 0)
    remark(`has values that no argument takes as they are. They stay, undeclared: ${listed(omitted.map(formatPath))}.`);

  // Left out, the name would default to the Pulumi name.
  const { nameField, overName } = definition;
  const needsName = nameField !== undefined && (overName === undefined || args[overName] === undefined);
  const named = needsName ? { [nameField]: member(live.value, nameField) ?? "", ...args } : args;
  return exported.tidy?.(named) ?? named;
}

function withoutDefaults(value: JsonObject, defaults: JsonObject = {}): JsonObject {
  const paths = Object.keys(defaults).filter((path) => isEqual(get(value, path), defaults[path]));
  const result = paths.length > 0 ? cloneDeep(value) : value;
  for (const path of paths) unset(result, path);
  return result;
}

function identityOf({ type, isShare }: ExportedType, { id, name, label }: Candidate): Omit<Adoptee, "args"> {
  return { id, name, label, isShare, definition: handlerOf(type).definition };
}
