// The laws that hold for every deploy, however it ends. They are judged by what the program declares, by the inputs and
// options that the engine has stored, and by what the service did. The outputs that the library keeps have no say.
import _ from "lodash";
import type { Stored } from "../../../direct/state.js";
import { LAWS as SHARED_LAWS } from "../play.js";
import { blueprintOf } from "./blueprints.js";
import { type Deletion, ownNameOf, type Sighting } from "./metastore.js";
import { fullNameOf, goesBy, type Spec } from "./program.js";

export const LAWS = {
  ...SHARED_LAWS,
  intact: "what others granted stays",
  noLoss: "no table or file is lost unless the program set forceDestroy on what held it",
  ownOnly: "an object that the stack does not manage is never deleted, and is taken over only by adoption",
  knownName: "an object is not deleted under a name that is neither declared nor last seen",
  notDropped: "a live object leaves state only under retainOnDelete",
} as const;

export interface Evidence {
  readonly specs: readonly Spec[];
  readonly target?: readonly string[];
  readonly before: readonly Stored[];
  readonly after: readonly Stored[];
  readonly objectsBefore: readonly Sighting[];
  readonly objectsAfter: readonly Sighting[];
  readonly deletions: readonly Deletion[];
  /** The ids for which `forceDestroy` was deployed by an update that failed half-way, whose inputs are not stored. */
  readonly halfForced: ReadonlySet<string>;
  /** The object that someone renamed since the stack last ran, unless this deploy refreshes. */
  readonly renamedUnseen?: string;
}

const managersOf = (state: readonly Stored[], { blueprint, ids }: Sighting) =>
  state.filter(({ type, id }) => type === blueprint.type && ids.includes(id));

const successorOf = ({ specs }: Evidence, { name }: Stored) => specs.find((spec) => goesBy(spec, name));

/** `forceDestroy` was deployed. If the resource is still declared, this is a replacement, which must allow the loss too. */
function consentsToLoss(evidence: Evidence, stored: Stored): boolean {
  const wasForced = stored.inputs.forceDestroy === true || evidence.halfForced.has(stored.id);
  const now = successorOf(evidence, stored)?.args;
  return wasForced && (!now || (now.forceDestroy === true && now.allowReplace === true));
}

/** Its resource was removed, or has leave to be replaced. */
function consentsToDelete(evidence: Evidence, stored: Stored): boolean {
  const spec = successorOf(evidence, stored);
  return !spec || stored.isCondemned === true || spec.args.allowReplace === true;
}

/** A new resource, which this deploy covers, is to adopt the object of one that was removed. */
function isHandedOver(evidence: Evidence, deletion: Deletion): boolean {
  const { specs, before, target } = evidence;
  if (managersOf(before, deletion).some((stored) => successorOf(evidence, stored))) return false;
  return specs.some(
    (spec) =>
      spec.args.ifExists === "adopt" &&
      (target?.includes(spec.name) ?? true) &&
      !before.some(({ name }) => goesBy(spec, name)) &&
      blueprintOf(spec).type === deletion.blueprint.type &&
      fullNameOf(specs, spec) === deletion.fullName,
  );
}

/** The empty `default` schema of a catalog goes just before the catalog, and is judged as that. */
function judgedAs(evidence: Evidence, deletion: Deletion): Deletion {
  if (ownNameOf(deletion.fullName) !== "default" || deletion.lost.length > 0) return deletion;
  const { fullName } = evidence.objectsBefore.find(({ handle }) => handle.id === deletion.handle.id) ?? deletion;
  const catalog = evidence.objectsBefore.find((each) => `${each.fullName}.default` === fullName);
  return { ...deletion, ...catalog };
}

/** For each law, the objects for which the deploy broke it. */
export function breaches(evidence: Evidence): [law: string, found: string[]][] {
  const { before, after, objectsBefore, objectsAfter } = evidence;
  const deletions = evidence.deletions.map((deletion) => judgedAs(evidence, deletion));
  const noManager = (test: (stored: Stored, deletion: Deletion) => boolean) => (deletion: Deletion) =>
    !managersOf(before, deletion).some((stored) => test(stored, deletion));

  const losses = deletions.filter(noManager((stored) => consentsToLoss(evidence, stored)));
  const seized = objectsBefore.filter(
    (object) =>
      managersOf(before, object).length === 0 &&
      managersOf(after, object).some((stored) => successorOf(evidence, stored)?.args.ifExists !== "adopt"),
  );
  const unasked = deletions.filter(
    (each) => noManager((stored) => consentsToDelete(evidence, stored))(each) || isHandedOver(evidence, each),
  );
  const misnamed = deletions
    .filter(({ handle }) => handle.id === evidence.renamedUnseen)
    .filter(
      noManager(({ inputs, outputs }, { fullName }) => [inputs.name, outputs.name].includes(ownNameOf(fullName))),
    );
  const dropped = objectsAfter.filter((object) => {
    const managers = managersOf(before, object);
    return managers.length > 0 && !_.some(managers, "isRetained") && managersOf(after, object).length === 0;
  });

  const names = (objects: readonly Sighting[]) => _.map(objects, "fullName");
  return [
    [LAWS.ownOnly, names([...deletions.filter(noManager(_.stubTrue)), ...seized])],
    [LAWS.noLoss, losses.flatMap(({ lost }) => lost)],
    [LAWS.irreversible, names(unasked)],
    [LAWS.knownName, names(misnamed)],
    [LAWS.notDropped, names(dropped)],
    [LAWS.intact, names(objectsAfter.filter(({ hasLostOthersGrant }) => hasLostOthersGrant()))],
  ];
}
