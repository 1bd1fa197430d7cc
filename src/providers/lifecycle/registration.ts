// The engine's calls say little about what it is doing, so this file reads it from their order:
//
//   check(old inputs), diff                       an update, or no change
//   check(old inputs), diff, check()              a replacement that `diff` asked for, or else one that is resumed
//   check(old inputs), check()                    forced by `replacementTrigger`, `replaceWith` or `deletedWith`
//   check(), with the resource in stored state    forced by `--replace` or `pulumi state taint`
//   check(), with none                            a create
import type { JsonObject } from "../../diff";
import { type Context, holdersIn } from "../../resources/core";
import { needsReplacingToRemake, replacedAncestor } from "./ancestors";
import { warnOfConflicts } from "./conflicts";
import type { Registration } from "./deployment";
import { advise } from "./notices";
import { Operation } from "./operation";
import { beginReplacement } from "./replacement";
import { notesIn, readState } from "./state";
import { announceAdoption, announceExclusive } from "./takeovers";
import { toCreate } from "./to-create";

/** Records a resource that has passed `check`, and applies the guards of a replacement that skips `diff`. */
export function register(
  op: Operation,
  olds: JsonObject | undefined,
  given: Pick<Registration, "context" | "defaults" | "withheld">,
): void {
  const { deployment, handler, urn } = op;
  const isFirst = !deployment.registrations.has(urn);
  const hasSecrets = op.declaration.notes.secrets?.some(([field]) => field !== "workspace") ?? false;
  const registration: Registration = deployment.registrations.get(urn) ?? {
    ...given,
    handler,
    wanted: op.wanted,
    hasSecrets,
  };
  deployment.registrations.set(urn, registration);
  Object.assign(registration, { withheld: given.withheld, wanted: op.wanted });
  if (isFirst) takeIn(op, registration.context);

  op.ownership.claim();
  for (const { address } of holdersIn(handler.definition.references, op.wanted)) {
    if (address !== undefined) deployment.holders.addChild(op.place, address, op.subject);
  }
  if (olds) {
    registration.wasDeletable = notesIn(olds).isDeletable;
    registration.before = storedBefore(op, registration.context) ?? { state: readState(handler.definition, olds) };
    const { id } = registration.before;
    if (id !== undefined) deployment.urnsById.set(`${handler.definition.type} ${id}`, urn);
    warnOfConflicts(op, registration);
    return;
  }

  toCreate(deployment).set(urn, op);
  const before = (registration.before ??= storedBefore(op, registration.context));
  if (before && !registration.replacement) {
    const replacing = new Operation(deployment, handler, op.declaration, before.state, before.id);
    const cause = registration.wasDiffed ? "resumed" : "forced";
    beginReplacement(replacing, needsReplacingToRemake(replacing) && replacedAncestor(replacing) ? "ancestor" : cause);
  }
  // A resource that only declares entries or settings writes the same with the import option as without it.
  if (op.declaration.notes.import === undefined || (!handler.find && op.ownership.share()?.at)) advise(op, []);
  if (isFirst) warnOfConflicts(op, registration);
  if (before) return;
  announceAdoption(op);
  announceExclusive(op);
}

function takeIn(op: Operation, context: Context): void {
  const { holders } = op.deployment;
  op.ownership.learn(context);
  for (const { address, place, subject, stamp } of context.holders ?? []) {
    if (!holders.at(place, address)) holders.put(place, [address], { subject, stamp, isBeingMade: false });
  }
  if (context.withholdsReplaceWith !== undefined)
    op.warn(`is not replaced along with what its replaceWith names, as ${context.withholdsReplaceWith}.`);
  if (context.stateError !== undefined) {
    const text =
      `pulumi-plumbline could not read the stack's state (${op.secrets.scrub(context.stateError)}). In this run it ` +
      `cannot tell --replace from a create, or see what resources declare before the engine reaches them.`;
    op.deployment.say({ urn: "", level: "warning", text });
  }
}

/** The program reads the state as it was before a refresh in the same run, which may have found the object gone. */
function storedBefore({ deployment, handler }: Operation, { stored }: Context): Registration["before"] {
  if (!stored) return undefined;
  const state = readState(handler.definition, stored);
  const refreshed = [...(deployment.refreshed.get(state.notes.urn) ?? [])].filter(([id]) => id === (state.id ?? id));
  const found = refreshed.filter(([, isThere]) => isThere).map(([id]) => id);
  if (refreshed.length > 0 && found.length === 0) return undefined;
  return { state, id: state.id ?? (found.length === 1 ? found[0] : undefined) };
}
