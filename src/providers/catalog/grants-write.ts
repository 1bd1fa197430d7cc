// The reads and writes of the grants on one object. All of them run in that object's turn.
import { differenceBy, intersectionBy, unionBy } from "lodash";
import {
  changeGrants,
  type GrantsAddress,
  isUnknownPrincipal,
  type Pair,
  type PairChanges,
  readGrants,
} from "../../api/catalog/grants";
import { isMissing } from "../../api/databricks";
import type { PollResult } from "../../api/wait";
import { grantsOnId, type Placement } from "../../resources/catalog/grants-objects";
import { pairKey } from "../../resources/catalog/grants-pairs";
import { ALL_PRIVILEGES, isCoveredByAll, MANAGE } from "../../resources/catalog/privileges";
import { unknownCaller } from "../unknown-caller";
import { Refusal } from "../lifecycle/failure";
import { neededByDeployer } from "./grants-deployer";
import { addressOf, byId, type GrantsStep } from "./grants-object";

/** For how long reads may lack a write. */
const READ_LAG_MS = 60_000;
/** For how long a new principal may be unknown to the metastore. */
const PRINCIPAL_LAG_MS = 60_000;

/** What the resources of a run know of one object's grants. */
interface Known {
  pairs?: Pair[];
  /** The pairs that the answer to a write showed and that reads have not. */
  unseen: Pair[];
}

interface Written {
  readonly changes: PairChanges;
  readonly answer: Pair[];
}

export class ObjectGrants {
  private readonly known: Known;

  constructor(
    private readonly step: GrantsStep,
    private placement: Placement,
  ) {
    // A deploy does not plan from what its refresh saw, or from what was seen before a rename.
    const key = [grantsOnId(placement), placement.fullName, step.phase === "read"];
    this.known = step.runtime.shared(key, (): Known => ({ unseen: [] }));
  }

  /** The direct grants, or `undefined` if the object is surely gone. Every resource that names it shares one read. */
  async held({ skipCache = false } = {}): Promise<Pair[] | undefined> {
    const { known, step } = this;
    if (known.pairs && !skipCache) return known.pairs;
    const read = await this.atObject((address) => readGrants(step.api.http, address));
    return (known.pairs = read && unionBy(read, known.unseen, pairKey));
  }

  /** Grants and revokes in one call, and makes sure that it took effect. Says whether the object was there. */
  async change(add: readonly Pair[], removedKeys: readonly string[]): Promise<boolean> {
    if (add.length + removedKeys.length === 0) return true;
    const { step, known } = this;
    const deadline = step.runtime.clock.now() + PRINCIPAL_LAG_MS;
    // What others have granted a moment ago must be given back too.
    const skipCache = removedKeys.some((key) => key.endsWith(` ${ALL_PRIVILEGES}`));

    const send = async (): Promise<PollResult<Written | boolean>> => {
      const held = await this.held({ skipCache });
      if (!held) return { done: false };
      const changes = await this.changesTo(held, add, new Set(removedKeys));
      if (changes.add.length + changes.remove.length === 0) return { done: true };
      known.pairs = undefined;
      known.unseen = differenceBy(known.unseen, changes.remove, pairKey);
      try {
        const answer = await this.atObject((address) => changeGrants(step.api.http, address, changes));
        return { done: answer ? { changes, answer } : false };
      } catch (error) {
        if (!isUnknownPrincipal(error)) throw error;
        if (step.runtime.clock.now() < deadline) return { status: "waiting for a principal to be known" };
        throw new Error(`${error.message}\n${WHO_IS_KNOWN}`, { cause: error });
      }
    };
    const outcome = await step.wait(send, { slowerBy: 5 });
    return typeof outcome === "boolean" ? outcome : this.confirm(outcome);
  }

  private async changesTo(held: Pair[], add: readonly Pair[], removedKeys: Set<string>): Promise<PairChanges> {
    // The name of a deleted principal would get the whole call refused, so only what is held is revoked.
    const unwanted = held.filter((pair) => removedKeys.has(pairKey(pair)));
    const needed = await neededByDeployer(this.step.api, this.placement, held, { add, remove: unwanted });
    if (!needed) throw new Refusal(unknownCaller(MANAGE));
    for (const { principal, privilege } of needed)
      this.step.warn(`leaves ${privilege} to the one who deploys (${principal}), as later deploys may need that.`);
    const remove = differenceBy(unwanted, needed, pairKey);

    // Revoking ALL_PRIVILEGES also revokes the principal's other privileges, whoever granted them.
    const stripped = remove.filter(({ privilege }) => privilege === ALL_PRIVILEGES);
    const isStripped = ({ principal, privilege }: Pair): boolean =>
      isCoveredByAll(privilege) && stripped.some((pair) => pair.principal === principal);
    const givenBack = differenceBy(held, remove, pairKey).filter(isStripped);
    return { add: unionBy(differenceBy([...add, ...needed], held, pairKey), givenBack, pairKey), remove };
  }

  /**
   * Waits until a read shows the changes, or the next deploy could plan from one that does not. If none does in time, the
   * answer is proof enough of a grant. It is none of a revocation, which an empty answer would seem to show too.
   */
  private confirm({ changes: { add, remove }, answer }: Written): Promise<boolean> {
    const { step, known } = this;
    const deadline = step.runtime.clock.now() + READ_LAG_MS;
    const poll = async (): Promise<PollResult<boolean>> => {
      const held = await this.held({ skipCache: true });
      if (!held) return { done: false };
      const [missing, left] = [differenceBy(add, held, pairKey), intersectionBy(remove, held, pairKey)];
      if (missing.length + left.length === 0) return { done: true };
      if (step.runtime.clock.now() < deadline) return { status: "waiting for the grants to show" };

      const ignored = [...differenceBy(missing, answer, pairKey), ...left];
      if (ignored.length > 0) {
        const fields = step.fields(ignored.map((pair) => ({ path: ["grants", pairKey(pair)] })));
        throw new Refusal(
          `is not done: the service accepted the change of ${fields}, and does not show it. Check that nothing else ` +
            `rewrites these grants, and that the service does not store the privilege under another name. Then deploy again.`,
        );
      }
      known.unseen.push(...missing);
      known.pairs = [...held, ...missing];
      return { done: true };
    };
    return step.wait(poll, { slowerBy: 5 });
  }

  /** Makes a call on the object. A 404 proves nothing, as it may just have been renamed, so it is then sought by id. */
  private async atObject<T>(call: (address: GrantsAddress) => Promise<T>): Promise<T | undefined> {
    try {
      return await call(addressOf(this.placement));
    } catch (error) {
      if (!isMissing(error) || isUnknownPrincipal(error)) throw error;
      const found = await byId(this.step, this.placement, { skipCache: true });
      if (!found) return undefined;
      if (found.fullName === this.placement.fullName) throw error;
      this.placement = found;
      return call(addressOf(found));
    }
  }
}

const WHO_IS_KNOWN =
  "A group must be an account's: Unity Catalog knows no workspace-local one. A user goes by its user name, and a " +
  "service principal by its application id.";
