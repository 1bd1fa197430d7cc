import { differenceBy, isEqual } from "lodash";
import type { Pair } from "../../api/catalog/grants";
import type { UnityCatalog } from "../../api/catalog/unity-catalog";
import type { JsonObject } from "../../diff";
import { type GrantsDeclaration, grantsDefinition } from "../../resources/catalog/grants";
import { type Departure, DEPARTURES, departuresIn, targetOf } from "../../resources/catalog/grants-objects";
import { pairKey } from "../../resources/catalog/grants-pairs";
import { storedPrivilege } from "../../resources/catalog/privileges";
import {
  awaitParent,
  entriesHandler,
  type EntriesType,
  isClaimed,
  removeEntries,
  shareId,
} from "../factories/entries-handler";
import { Refusal } from "../lifecycle/failure";
import { mayBeVital, neededByDeployer } from "./grants-deployer";
import {
  byId,
  describe,
  type GrantedObject,
  grantedObject,
  type GrantsStep,
  noObject,
  objectOf,
} from "./grants-object";
import { ObjectGrants } from "./grants-write";
import { explainingRights } from "./rights";
import { inMetastore } from "./securable";

/** The task that stands while there are departures. */
const REVOKE = "revoke on the earlier object";

const entries: EntriesType<GrantsDeclaration, UnityCatalog, GrantedObject, undefined> = {
  definition: grantsDefinition,
  scope: inMetastore,
  parentOf: objectOf,
  noParent: noObject,

  async read(step, object) {
    const { placement, claimedAs, departures } = object;
    const isRefresh = step.phase === "read";
    if (!isRefresh) step.claim(claimedAs[0], declaredPairs(step).map(pairKey));
    // A task means that a write failed, or that a principal was made again, perhaps after another resource's read.
    const held = await new ObjectGrants(step, placement).held({ skipCache: !isRefresh && step.tasks.size > 0 });
    if (!held) return undefined;
    if (departures.length > 0) step.tasks.add(REVOKE);
    if (placement.fullName !== targetOf(step.args).fullName) {
      step.warn(
        `is now on the ${describe(placement)}: what ${placement.field} names has been renamed. Declare the new name, ` +
          `or rename that back.`,
      );
    }
    if (step.phase === "update" && !object.isNew && !step.args.exclusive) warnOfRenamedPrincipals(step, object, held);
    const shown = differenceBy(held, await notOursToRevoke(step, object, held), pairKey);
    const grants = shown.map(({ principal, privilege }) => ({ principal, privileges: [storedPrivilege(privilege)] }));
    const mayBeNeeded = shown.filter((pair) => mayBeVital(placement, pair)).map(pairKey);
    return { value: { ...step.declared, grants }, raw: undefined, mayBeNeeded };
  },

  async update(step, { placement }) {
    const keys = (isRemoval: boolean): string[] =>
      step.edits.flatMap(({ path: [, key = ""], value }) => ((value === undefined) === isRemoval ? [key] : []));
    const added = new Set(keys(false));
    const add = declaredPairs(step).filter((pair) => added.has(pairKey(pair)));
    if (await new ObjectGrants(step, placement).change(add, keys(true))) return { settled: step.edits };
    throw new Error("its object was deleted during the deploy. Deploy with --refresh.");
  },

  async remove(step, { placement }, keys) {
    await new ObjectGrants(step, placement).change([], keys);
  },
};

const GIVEN_WITH_A_METASTORE = { principal: "account users", privileges: ["USE_MARKETPLACE_ASSETS"] };

const shared = entriesHandler(entries);

export const grants: typeof shared = {
  ...shared,
  chosen: (_step, { value }) => ({
    ...value,
    grants: (value.grants as JsonObject[]).filter((grant) => !isEqual(grant, GIVEN_WITH_A_METASTORE)),
  }),
  computed: (args) => Promise.resolve({ fullName: targetOf(args).fullName }),

  completeId: (step, given) =>
    explainingRights(step, async () => {
      const object = await awaitParent(entries, step);
      const { placement } = object;
      if (given.toLowerCase() === placement.fullName || `${given}/`.startsWith(`${object.id}/`)) return shareId(object);
      throw new Refusal(
        `cannot adopt ${given}, as its arguments name the ${describe(placement)}. Remove the import option: grants need none.`,
      );
    }),

  create: (step) => explainingRights(step, () => shared.create(step)),

  read: (step, id) =>
    explainingRights(step, async () => {
      const live = await shared.read(step, id);
      // The resource is about to leave state, and a refresh must not write.
      for (const { from } of live || step.phase !== "read" ? [] : departuresIn(step.outputs))
        step.warn(`has lost its object before it revoked its grants on the ${describe(from)}. Revoke them by hand.`);
      return live;
    }),

  update: (step) =>
    explainingRights(step, async () => {
      const { outputs = {}, departures } = step.live.raw.parent;
      // From the first write on, state must know both the new object and what is still to be revoked on the old.
      step.remember(outputs);
      const updated = await shared.update(step);
      await revokeOn(step, departures);
      step.tasks.delete(REVOKE);
      return { ...updated, outputs: { [DEPARTURES]: undefined } };
    }),

  delete: (step, id) =>
    explainingRights(step, async () => {
      await revokeOn(step, departuresIn(step.outputs));
      await shared.delete(step, id);
    }),
};

function declaredPairs({ args }: Pick<GrantsStep, "args">): Pair[] {
  return args.grants.flatMap(({ principal, privileges }) => privileges.map((privilege) => ({ principal, privilege })));
}

/**
 * Grants follow a renamed principal, and reads show no id. So a privilege that is dropped in the deploy that declares the
 * new name cannot be told from one that someone else gave to another principal. It stays, and is named.
 */
function warnOfRenamedPrincipals(step: GrantsStep, object: GrantedObject, held: readonly Pair[]): void {
  const [declared, deployed] = [declaredPairs(step), declaredPairs({ args: step.applied ?? step.args })];
  const principalOf = ({ principal }: Pair): string => principal.toLowerCase();
  const vanished = differenceBy(deployed, [...declared, ...held], principalOf);
  const newcomers = differenceBy(declared, deployed, principalOf).map(principalOf);
  const left = differenceBy(held, declared, pairKey).filter(
    (pair) =>
      newcomers.includes(principalOf(pair)) &&
      vanished.some(({ privilege }) => privilege === pair.privilege) &&
      !isClaimed(step, object, pairKey(pair)),
  );
  if (left.length === 0) return;
  step.warn(
    `leaves ${step.fields(left.map((pair) => ({ path: ["grants", pairKey(pair)] })))}, which it may have granted before ` +
      `that principal was renamed. To revoke it, declare it for one deploy, and then remove it.`,
  );
}

/** The undeclared pairs that the diff must not see, as it would ask for their removal. */
async function notOursToRevoke(step: GrantsStep, object: GrantedObject, held: readonly Pair[]): Promise<Pair[]> {
  const declared = declaredPairs(step);
  const undeclared = differenceBy(held, declared, pairKey);
  if (!step.args.exclusive) return object.isNew ? undeclared : [];
  const claimed = undeclared.filter((pair) => isClaimed(step, object, pairKey(pair)));
  const remove = differenceBy(undeclared, claimed, pairKey);
  const needed = await neededByDeployer(step.api, object.placement, held, { add: declared, remove });
  return [...claimed, ...(needed ?? [])];
}

async function revokeOn(step: GrantsStep, departures: readonly Departure[]): Promise<void> {
  for (const { from, keys } of departures) {
    const found = await byId(step, from);
    if (found) await removeEntries(entries, step, grantedObject(found), keys);
  }
}
