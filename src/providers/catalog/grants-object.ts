// Which object a `Grants` is on. Its arguments give a name, and state gives the object that the name last led to.
//
// | The declared name | It leads to                      | So                                                          |
// | ----------------- | -------------------------------- | ----------------------------------------------------------- |
// | Has changed       | The stored object                | That was renamed, and the grants went with it               |
// | Has changed       | Another object                   | The grants move                                             |
// | Is the same       | An object that the stack manages | The grants belong there, and move if it is another          |
// | Is the same       | Anything else                    | The stored object is sought by id. A namesake is left alone |
import { isEqual } from "lodash";
import type { GrantsAddress } from "../../api/catalog/grants";
import { KINDS, type SecurableKind } from "../../api/catalog/kinds";
import { idOf, isSame, lineageOf, locate, requireMetastore, wentWithMetastore } from "../../api/catalog/lineage";
import { isForbidden, type UnityCatalog } from "../../api/catalog/unity-catalog";
import { unlessMissing } from "../../api/missing";
import { perClient } from "../../api/per-client";
import type { JsonObject } from "../../diff";
import { type GrantsDeclaration, grantsDefinition } from "../../resources/catalog/grants";
import {
  type Departure,
  DEPARTURES,
  departuresIn,
  grantsOnId,
  grantsOnName,
  type ObjectField,
  type Placement,
  placementIn,
  RESOURCE_TYPES,
  type Target,
  targetOf,
} from "../../resources/catalog/grants-objects";
import { LINEAGE } from "../../resources/catalog/securable";
import { deployedKeys, type SharedParent } from "../factories/entries-handler";
import type { Step } from "../handler";
import { Refusal } from "../lifecycle/failure";

export type GrantsStep = Step<GrantsDeclaration, UnityCatalog>;

export interface GrantedObject extends SharedParent {
  readonly placement: Placement;
  /** The resource has granted nothing here yet, so a pair that it has stopped declaring is someone else's. */
  readonly isNew: boolean;
  readonly departures: readonly Departure[];
}

/** What a refresh has found, so that the resources on one object look for it once. */
const refreshed = perClient(() => new Map<string, Promise<Placement | undefined>>());

/** A metastore has no kind, as it goes by its id and is never sought. */
export function kindOf({ field }: Pick<Target, "field">): SecurableKind | undefined {
  if (field === "metastore") return undefined;
  return KINDS[field === "foreignConnection" ? "connection" : field];
}

export function addressOf(target: Target): GrantsAddress {
  return { securableType: kindOf(target)?.securableType ?? "metastore", fullName: target.fullName };
}

export function describe(target: Target): string {
  return `${nounOf(target.field)} ${target.fullName}`;
}

export function noObject(args: GrantsDeclaration): string {
  return (
    `has no object: there is no ${describe(targetOf(args))}. Check the name. If this program makes or renames it, ` +
    `pass that resource, or list it in dependsOn.`
  );
}

export function grantedObject(
  placement: Placement,
  departures: readonly Departure[] = [],
  isNew = false,
): GrantedObject {
  const outputs = { [LINEAGE]: placement, [DEPARTURES]: departures.length > 0 ? departures : undefined };
  return {
    id: idOf(placement),
    claimedAs: [grantsOnId(placement), grantsOnName(placement)],
    outputs: outputs as unknown as JsonObject,
    placement,
    isNew,
    departures,
  };
}

export async function objectOf(step: GrantsStep): Promise<GrantedObject | undefined> {
  const { api, phase } = step;
  const target = targetOf(step.args);
  const [stored, departures] = [placementIn(step.outputs), departuresIn(step.outputs)];
  if (!stored || phase === "create") {
    await api.metastore({ mayBeNew: true });
    const named = await byName(api, target);
    return named && grantedObject(named, departures, true);
  }

  const placement = phase === "update" ? await toUpdate(step, stored) : await byId(step, stored);
  if (!placement) return undefined;
  if (grantsOnId(placement) === grantsOnId(stored)) return grantedObject(placement, departures);
  const departure = { from: stored, keys: deployedKeys(grantsDefinition, step) };
  return grantedObject(placement, [...departures, departure], true);
}

/** The same object under whatever name it has now, or `undefined` if it is surely gone. */
export function byId(
  { api, phase }: GrantsStep,
  stored: Placement,
  { skipCache = false } = {},
): Promise<Placement | undefined> {
  const mayUseCache = phase === "read" && !skipCache;
  const seek = async (): Promise<Placement | undefined> => {
    const kind = kindOf(stored);
    if (!kind) return wentWithMetastore(api, stored) ? undefined : byName(api, stored);
    const object = await locate(api, kind, stored, { mayUseCache });
    return object && { ...stored, fullName: object.full_name };
  };
  if (!mayUseCache) return seek();
  const found = refreshed(api.http).get(grantsOnId(stored)) ?? seek();
  refreshed(api.http).set(grantsOnId(stored), found);
  return found;
}

async function toUpdate(step: GrantsStep, stored: Placement): Promise<Placement | undefined> {
  const { api, args, applied = args } = step;
  if (wentWithMetastore(api, stored)) return undefined;
  const target = targetOf(args);
  if (!isEqual(target, targetOf(applied))) {
    await requireMetastore(api, nounOf(stored.field), stored);
    const named = await byName(api, target, stored);
    if (named) return named;
    throw new Refusal(noObject(args));
  }

  const found = await byId(step, stored);
  const type = RESOURCE_TYPES[target.field];
  if (found?.fullName === target.fullName || type === undefined) return found;
  const namesake = await unlessMissing(isForbidden, byName(api, target, stored));
  return namesake && step.isClaimed(type, idOf(namesake)) ? namesake : found;
}

/** Whichever object has the name now. If that is the stored one, it keeps its stored ids. */
async function byName(api: UnityCatalog, target: Target, stored?: Placement): Promise<Placement | undefined> {
  const { field, fullName } = target;
  const kind = kindOf(target);
  if (!kind) {
    const { metastoreId } = await api.metastore();
    if (metastoreId.toLowerCase() === fullName) return { field, fullName, metastoreId, levels: [{ id: metastoreId }] };
    throw new Refusal(
      `is on the metastore ${fullName}, but its workspace is attached to ${metastoreId}. Give the metastore's id, and a ` +
        `workspace that is attached to it.`,
    );
  }
  const object = await api.get(kind, fullName);
  if (!object) return undefined;
  if (stored?.field === field && isSame(kind, stored, object)) return { ...stored, fullName: object.full_name };
  return { field, ...(await lineageOf(api, kind, object)) };
}

function nounOf(field: ObjectField): string {
  return kindOf({ field })?.noun ?? "metastore";
}
