import { type PlannedChange, replacements } from "../../diff";
import { clashes, fieldsOf, guarded, whenKnown } from "../../resources/core";
import { noteDeletedFirst } from "./ancestors";
import { storedClaimant } from "./claims";
import type { Replacement } from "./deployment";
import { Refusal } from "./failure";
import { DEPEND_ON_IT, newHolder, storedAddresses } from "./holding";
import { causesOf, reasonsOf } from "./notices";
import type { Operation } from "./operation";

const FORCED = "that is forced (by --replace, a taint, replacementTrigger, replaceWith or deletedWith)";

const isMove = ({ path: [field] }: PlannedChange): boolean => field === "workspace" || field === "account";

/** Whether the old object must be deleted before its replacement is made. */
export function mustDeleteFirst(op: Operation): boolean {
  return !replacements(op.plan()).some(isMove) && clashes(op.handler.definition, op.applied ?? {}, op.wanted);
}

/** Every replacement starts here, whatever asked for it, and before anything is deleted. So every guard holds for each. */
export function beginReplacement(op: Operation, cause: Replacement["cause"]): void {
  const { deployment, registration, state, id } = op;
  if (!registration || !state) return;
  const replacing = replacements(op.plan());
  const replacement = {
    cause,
    state,
    id,
    clashes: mustDeleteFirst(op),
    moves: replacing.some(isMove),
    holder: newHolder(op),
  };
  const deletesFirst = registration.context.deletesFirst === true || replacement.clashes;

  const because =
    cause === "changed" && replacing.length > 0 ? `${causesOf(op, replacing)}${reasonsOf(replacing)}` : FORCED;
  // Where the old object is gone anyway, there is nothing left to guard.
  const isGone = cause === "resumed" || cause === "ancestor";
  const obstacle = (isGone ? undefined : guardAgainst(op, replacement)) ?? childAgainst(op, deletesFirst);
  if (obstacle !== undefined) throw new Refusal(`would be destroyed and made again, because ${because}. ${obstacle}`);

  registration.replacement = replacement;
  if (deletesFirst || cause === "ancestor") noteDeletedFirst(op);
  deployment.holders.put(op.storedPlace, storedAddresses(op), replacement.holder);
  const share = op.ownership.share(op.applied);
  if (share?.at && share.isIrreversible) {
    // What only the old resource declares is left to its delete, also where the new one is exclusive.
    deployment.claims.add({ key: storedClaimant(state.notes.urn, id), subject: op.subject }, op.storedPlace, share);
  }
  if (cause === "forced" && share && !op.handler.find && replacing.length === 0 && (share.at ?? !deletesFirst)) {
    const advice = share.at ? "" : " Set deleteBeforeReplace: true to have it removed first.";
    op.warn(`takes over what is there, so its forced replacement makes nothing again.${advice}`);
  }
  const { holds } = op.handler.definition;
  if (!isGone && holds && deletesFirst) {
    op.warn(
      `will be deleted and made again, and ${holds.contents} go with it. Those that the program declares are put ` +
        `back, or under --target by the next deploy that reaches them.`,
    );
  }
}

/** The way out of a replacement that must not be made. */
function guardAgainst(op: Operation, { cause, clashes: isNameTaken, id }: Replacement): string | undefined {
  const { definition } = op.handler;
  const replacing = cause === "changed" ? replacements(op.plan()) : [];
  if (replacing[0] && replacing.every(({ refusal }) => refusal !== undefined)) return replacing[0].refusal;

  const undo = cause === "changed" ? "undo that change" : "do not force it";
  const Undo = undo.replace(/^./, (letter) => letter.toUpperCase());
  const imported = op.declaration.notes.import;
  if (imported !== undefined) return `It is imported (${id ?? imported}): ${undo}, or remove the import option first.`;
  // An unknown `allowReplace` passes the preview, and is judged in the deploy.
  if (
    fieldsOf(definition.schema)?.allowReplace &&
    (definition.holdsData?.(op.applied ?? {}) ?? true) &&
    !op.wanted.allowReplace
  )
    return `${Undo}, or set allowReplace: true.`;
  if (isNameTaken && op.registration?.context.isRetained) {
    return (
      `With retainOnDelete the old one would stay, and the two cannot both exist. ${Undo}, give it another name as ` +
      `well, or first deploy without retainOnDelete.`
    );
  }
  if (isNameTaken && cause === "forced" && op.registration?.context.deletesFirst === false)
    return `The two cannot both exist. ${Undo}, or set the option deleteBeforeReplace: true.`;
  return whenKnown(() => definition.obstacle?.(op.applied ?? {}, guarded(op.wanted)));
}

/** A resource that the engine is already done with cannot put its object back in this deploy. */
function childAgainst(op: Operation, deletesFirst: boolean): string | undefined {
  const child = deletesFirst ? op.deployment.holders.childOf(op.storedPlace, storedAddresses(op)) : undefined;
  return (
    child && `${child} would be lost with it, as it names it as plain text and was reached first. ${DEPEND_ON_IT}.`
  );
}
