import type { Runtime } from "../../api/runtime";
import type { JsonObject, Path } from "../../diff";
import { Deployment } from "../../providers/lifecycle/deployment";
import { FINISH, messageOf, Refusal } from "../../providers/lifecycle/failure";
import { inspect, type Inspection, storedOperation } from "../../providers/lifecycle/inspect";
import type { Operation } from "../../providers/lifecycle/operation";
import { handlerOf } from "../../providers/registry";
import { nameIn, TYPE_PREFIX } from "../../resources/core";
import type { StackResource } from "../pulumi-cli";
import { Masking, stackScrubber } from "./masking";
import type { Finding, Report } from "./report";

export interface ExamineOptions {
  /** Texts to mask beside the secrets of the resources. */
  readonly secrets?: readonly string[];
  readonly onProgress?: (done: number, total: number) => void;
}

/** Reads the object of each of this library's resources. One that cannot be read does not stop the others. */
export async function examine(
  runtime: Runtime,
  stack: readonly StackResource[],
  { secrets = [], onProgress }: ExamineOptions = {},
): Promise<Report> {
  const warnings = new Map<string, string[]>();
  const deployment = new Deployment(runtime, ({ urn, level, text }) => {
    if (level === "warning") warnings.set(urn, [...(warnings.get(urn) ?? []), text]);
    return Promise.resolve();
  });
  const ours = stack
    .filter(({ type }) => type.startsWith(TYPE_PREFIX))
    .map((stored) => ({ stored, op: open(deployment, stored) }));
  const scrubber = stackScrubber(
    ours.flatMap(({ op }) => (op instanceof Error ? [] : op)),
    secrets,
  );

  // The reads start together, so that they share lists. The rate limits hold them back.
  let done = 0;
  const outcomes = await Promise.all(
    ours.map(({ stored, op }) => outcomeOf(stored, op).finally(() => onProgress?.(++done, ours.length))),
  );

  const told = new Set<string>();
  const findingsAt = (op: Operation | Error, index: number): Finding[] => {
    if (op instanceof Error) return [{ kind: "error", message: op.message }];
    const [outcome, masking] = [outcomes[index], new Masking(op, scrubber)];
    if (outcome instanceof Error) return [{ kind: "error", message: masking.text(outcome.message) }];
    if (!outcome) return [{ kind: "deferred", message: "An object that it replaced waits to be deleted." }];
    const warned = (warnings.get(op.urn) ?? []).map((text): Finding => ({
      kind: "warning",
      message: masking.text(text),
    }));
    return [...findingsOf(masking, outcome, told), ...warned];
  };
  const resources = ours.map(({ stored: { urn, type, id = "" }, op }, index) => ({
    urn,
    type: type.slice(TYPE_PREFIX.length),
    name: nameIn(urn),
    id,
    findings: findingsAt(op, index),
  }));
  return {
    examined: ours.filter(({ stored }) => !stored.delete).length,
    resources: resources.filter(({ findings }) => findings.length > 0),
  };
}

/** A newer version may have written the state of a resource, or made one of a type that this version lacks. */
function open(deployment: Deployment, { type, id = "", outputs }: StackResource): Operation | Error {
  try {
    return storedOperation(deployment, handlerOf(type.slice(TYPE_PREFIX.length)), id, outputs as JsonObject);
  } catch (error) {
    return asError(error);
  }
}

/** Where a replacement stopped half-way, a read could find the successor, or someone else's object of that name. */
async function outcomeOf(stored: StackResource, op: Operation | Error): Promise<Inspection | Error | undefined> {
  if (op instanceof Error || stored.delete) return undefined;
  if (stored.pendingReplacement) return { isGone: true, differences: [], additions: [], tasks: [] };
  return inspect(op, stored.id ?? "").catch(asError);
}

function asError(error: unknown): Error {
  return new Error(`${error instanceof Refusal ? "It " : ""}${messageOf(error)}`);
}

/** `told` holds the additions that are reported already, as each resource that shares a parent sees the same ones. */
function findingsOf(
  masking: Masking,
  { isGone, differences, additions, tasks, names }: Inspection,
  told: Set<string>,
): Finding[] {
  if (isGone) return [{ kind: "gone" }];
  const isNews = ({ parent, path }: Inspection["additions"][number]): boolean => {
    const key = JSON.stringify([parent, path]);
    return parent === undefined || (!told.has(key) && Boolean(told.add(key)));
  };
  const fieldAt = (path: Path): Pick<Finding, "path" | "name"> => ({
    path: masking.path(path),
    name: masking.value(path, names?.get(path[1] ?? "")) as string | undefined,
  });
  return [
    ...differences.map(({ path, declared, live, effect, cause }): Finding => ({
      kind: cause === "declared" ? "deferred" : "drift",
      ...fieldAt(path),
      declared: masking.value(path, declared),
      live: masking.value(path, live),
      effect,
    })),
    ...additions.filter(isNews).map(({ path, live }): Finding => ({
      kind: "added",
      ...fieldAt(path),
      live: masking.value(path, live),
    })),
    ...tasks.map((task): Finding => ({
      kind: "deferred",
      message: task === FINISH ? "The last deploy failed on it." : `Work is left: ${masking.text(task)}.`,
    })),
  ];
}
