// One who neither owns an object nor is the metastore's admin manages it through grants, and can revoke those. The
// service does not guard against that, and the next deploy could then neither read the object nor undo the loss.
import { z } from "zod";
import { callerIfKnown } from "../../api/access/caller";
import { metastoreOwner, type Pair, type PairChanges, readGrants } from "../../api/catalog/grants";
import { parentNameOf, type SecurableKind } from "../../api/catalog/kinds";
import { isForbidden, type UnityCatalog } from "../../api/catalog/unity-catalog";
import { unlessMissing } from "../../api/missing";
import type { ObjectField, Target } from "../../resources/catalog/grants-objects";
import { ALL_PRIVILEGES, MANAGE } from "../../resources/catalog/privileges";
import { kindOf } from "./grants-object";

/** What it takes to read an object, for the types where `MANAGE` may not be enough. */
const TO_READ: Partial<Record<ObjectField, string>> = {
  catalog: "USE_CATALOG",
  schema: "USE_SCHEMA",
  volume: "READ_VOLUME",
};

interface Level {
  readonly kind: SecurableKind;
  readonly fullName: string;
}

/**
 * The pairs that the one who deploys must hold in its own name once these changes are made. A group's pair is revoked
 * as the program asks, and the deployer then gets that privilege itself. It gives `undefined` if `MANAGE` is at stake and
 * the workspace does not say who deploys.
 */
export async function neededByDeployer(
  api: UnityCatalog,
  target: Target,
  held: readonly Pair[],
  { add, remove }: PairChanges,
): Promise<Pair[] | undefined> {
  const kind = kindOf(target);
  const vital = vitalOn(target);
  const lost = remove.filter((pair) => mayBeVital(target, pair));
  if (!kind || lost.length === 0) return [];
  const caller = await callerIfKnown(api.http);
  if (!caller) return lost.some((pair) => gives(pair, MANAGE)) ? undefined : [];

  const names = new Set([caller.userName, ...caller.groups, "account users"].map((name) => name.toLowerCase()));
  const isCaller = (name: string | null | undefined): boolean => names.has(name?.toLowerCase() ?? "");
  const letsCaller = (pairs: readonly Pair[], privilege: string): boolean =>
    pairs.some((pair) => isCaller(pair.principal) && gives(pair, privilege));
  // The caller is not told of every group that it is in. If no known one lets it manage the object, any group may.
  const mayBeUnseenGroup = !letsCaller(held, MANAGE) && lost.some((pair) => gives(pair, MANAGE) && mayBeGroup(pair));
  const after = [...held.filter((pair) => !remove.includes(pair)), ...add];
  const atStake = vital.filter(
    (privilege) =>
      (letsCaller(lost, privilege) || (privilege === MANAGE && mayBeUnseenGroup)) && !letsCaller(after, privilege),
  );
  if (atStake.length === 0) return [];

  const levels = levelsOf(kind, target.fullName);
  const objects = await Promise.all(levels.map((at) => unlessMissing(isForbidden, api.get(at.kind, at.fullName))));
  if (objects.some((object) => isCaller(object?.owner)) || isCaller(await metastoreOwner(api.http))) return [];
  const inherited = (await Promise.all(levels.slice(1).map((ancestor) => grantsIfShown(api, ancestor)))).flat();
  return atStake
    .filter((privilege) => !letsCaller(inherited, privilege))
    .map((privilege) => ({ principal: caller.userName, privilege }));
}

function gives(pair: Pair, privilege: string): boolean {
  return pair.privilege === privilege || (pair.privilege === ALL_PRIVILEGES && privilege !== MANAGE);
}

function mayBeGroup({ principal }: Pair): boolean {
  return !principal.includes("@") && !z.guid().safeParse(principal).success;
}

/** The object, and then its ancestors. */
function levelsOf(kind: SecurableKind, fullName: string): Level[] {
  return [{ kind, fullName }, ...(kind.parent ? levelsOf(kind.parent, parentNameOf(fullName)) : [])];
}

async function grantsIfShown({ http }: UnityCatalog, { kind, fullName }: Level): Promise<Pair[]> {
  return (await unlessMissing(isForbidden, readGrants(http, { securableType: kind.securableType, fullName }))) ?? [];
}

/** Whether a pair gives a privilege that a deployer may need on the object. */
export function mayBeVital(target: Target, pair: Pair): boolean {
  return vitalOn(target).some((privilege) => gives(pair, privilege));
}

function vitalOn({ field }: Target): string[] {
  return [MANAGE, TO_READ[field] ?? []].flat();
}
