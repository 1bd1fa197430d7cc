import { partition } from "lodash";
import type { Drift, Effect, JsonObject, Plan, PlannedChange } from "../../diff";
import { isSamePlace } from "../../resources/connections";
import { guarded, listed, type Outlook, whenKnown } from "../../resources/core";
import { FINISH, Refusal } from "./failure";
import type { Operation } from "./operation";
import { driftNames } from "./sightings";
import { announceExclusive } from "./takeovers";
import { type RestartPolicy, restartPolicyOf } from "./triage";

const RESTARTS: Readonly<Record<RestartPolicy, (causes: string) => string>> = {
  allow: (causes) => `restarts if it is running: ${causes}. Set restartPolicy: "defer" to wait until it stops.`,
  defer: (causes) => `needs a restart: ${causes}. If it is running, that is left to a deploy that finds it stopped.`,
  refuse: (causes) => `needs a restart: ${causes}. If it is running, the deploy fails, as restartPolicy is "refuse".`,
};

/** Warns of each restart, roll and replacement that a plan holds, and of the fields that cause it. */
export function announce(op: Operation, { changes, left }: Plan): void {
  const having = (effect: Effect): PlannedChange[] => changes.filter((change) => change.effect === effect);
  const replacing = having("replace");
  if (replacing.some(({ kind }) => kind !== "unknown")) {
    op.warn(`will be replaced: ${causesOf(op, replacing)}${reasonsOf(replacing)}.`);
    announceExclusive(op);
    return;
  }
  const objection = whenKnown(() => op.handler.definition.objection?.(outlookOf(op, changes)));
  if (objection !== undefined) throw new Refusal(objection);
  if (replacing.length > 0) op.warn(`may be replaced: ${causesOf(op, replacing)}${reasonsOf(replacing)}.`);
  if (having("rename").length > 0) {
    const verb = having("rename").every(({ kind }) => kind === "unknown") ? "may be" : "is";
    op.warn(
      `${verb} renamed in place: ${causesOf(op, having("rename"))}. It keeps its contents and grants. Text that names ` +
        `it, as in views, jobs and paths, is not rewritten.`,
    );
  }
  if (having("restart").length > 0) {
    // The policy itself may be unknown in a preview.
    const policy = Object.hasOwn(RESTARTS, restartPolicyOf(op)) ? restartPolicyOf(op) : "allow";
    op.warn(RESTARTS[policy](causesOf(op, having("restart"))));
  }
  if (having("roll").length > 0) op.warn(`rolls its instances, if it has any: ${causesOf(op, having("roll"))}.`);

  const undeclared = left.filter(({ kind }) => kind === "removed");
  const [needingReplacement, lasting] = partition(undeclared, ({ effect }) => effect === "replace");
  if (needingReplacement.length > 0)
    op.warn(`keeps ${op.fields(needingReplacement)}, though no longer declared: removal would take a replacement.`);
  if (lasting.length > 0)
    op.warn(`keeps ${op.fields(lasting)}, though no longer declared: the service cannot take that back.`);
  const drifted = [...changes, ...left].filter(({ kind }) => kind === "drifted");
  nameDrift(op, drifted);
  announceExclusive(op);

  const tasks = [...op.tasks].filter((task) => task !== FINISH);
  if (tasks.length > 0) op.warn(`has work left from an earlier deploy, which this one takes up: ${listed(tasks)}.`);
  advise(op, changes);
}

/** Warns of what others changed. A refresh and the deploy after it use the same words, so they show once. */
export function nameDrift(op: Operation, drift: readonly (Drift | PlannedChange)[]): void {
  const needingReplacement = drift.filter(({ effect }) => effect === "replace");
  const others = drift.filter(({ effect }) => effect !== "replace");
  if (others.length > 0) {
    op.warn(
      `has drifted: ${driftNames(op, others)}. A deploy puts back what is declared. To keep a change, declare it or use ignoreChanges.`,
    );
  }
  if (needingReplacement.length > 0) {
    op.warn(
      `has drifted: ${driftNames(op, needingReplacement)}. Only a replacement could put that back, so it stays. Declare the live value to accept it.`,
    );
  }
}

/** Gives the warnings that are particular to the resource. */
export function advise(op: Operation, changes: readonly PlannedChange[]): void {
  const { advice = [] } = op.handler.definition;
  if (advice.length === 0) return;
  const outlook = outlookOf(op, changes);
  for (const adviser of advice) {
    const warning = whenKnown(() => adviser(outlook));
    if (warning !== undefined) op.warn(warning);
  }
}

function outlookOf(op: Operation, changes: readonly PlannedChange[]): Outlook<JsonObject> {
  return {
    args: guarded(op.wanted),
    applied: op.applied,
    outputs: op.state?.outputs,
    changes,
    fields: op.fields.bind(op),
    ignores: op.ignores.bind(op),
    renamed: (type) => renamedOf(op, type),
    now: op.deployment.runtime.clock.now(),
  };
}

/** A resource that gives another its name is reached first, so it is among the registrations by now. */
function renamedOf({ deployment, place }: Operation, type: string): Map<string, string> {
  const names = [...deployment.registrations.values()].flatMap(({ handler, before, wanted, replacement }) => {
    const { definition, scope } = handler;
    if (definition.type !== type || !before || replacement || !definition.nameField) return [];
    // What is in the account has one name in every workspace.
    if (wanted.account === undefined && !isSamePlace(scope.place(wanted), place)) return [];
    return [[before.state.args[definition.nameField], wanted[definition.nameField]] as [string, string]];
  });
  return new Map(names.filter(([from, to]) => from !== to));
}

const CAUSES: readonly [words: string, kinds: PlannedChange["kind"][]][] = [
  ["changed", ["added", "changed", "removed"]],
  ["is not known yet", ["unknown"]],
  ["drifted", ["drifted"]],
  ["changed earlier and is not applied yet", ["pending"]],
];

export function causesOf(op: Operation, changes: readonly PlannedChange[]): string {
  return CAUSES.flatMap(([words, kinds]) => {
    const matching = changes.filter(({ kind }) => kinds.includes(kind));
    return matching.length > 0 ? [`${op.fields(matching)} ${words}`] : [];
  }).join("; ");
}

export function reasonsOf(changes: readonly { readonly reason?: string }[]): string {
  const reasons = [...new Set(changes.flatMap(({ reason }) => reason ?? []))];
  return reasons.length > 0 ? ` (${reasons.join("; ")})` : "";
}
