import { difference, map, noop, partition, pick } from "lodash";
import { backOff } from "../../api/http";
import {
  alreadyLive,
  assign,
  type Drift,
  driftOf,
  type Edit,
  immutableHashesOf,
  formatPath,
  type JsonObject,
  type Plan,
} from "../../diff";
import { type Live, Stale, type Step } from "../handler";
import { FINISH, PartialFailure, Refusal, Unchanged } from "./failure";
import { withLiveEffects } from "./live-effects";
import { readLive } from "./read-live";
import { nameDrift, reasonsOf } from "./notices";
import type { Operation } from "./operation";
import { noteOutgoingValues } from "./outgoing-values";
import { readBack } from "./read-back";
import { driftNames, noteDrift } from "./sightings";
import { storeWritten } from "./store-written";
import { reportAdoption } from "./takeovers";
import { heldUp, permitted, type Triage, triage } from "./triage";

const MAX_REPLANS = 8;

/** Brings the object to what is declared, and gives the outputs to store. */
export async function update(op: Operation, id: string): Promise<JsonObject> {
  op.ownership.claim();
  const plan = op.plan();
  // The other resource would go on believing in the old name, with nothing in its state to show otherwise.
  if (plan.changes.some(({ effect }) => effect === "rename"))
    op.ownership.refuseSecondManager(id, { orUnreached: true });
  const step = op.step("update");
  const areOptionsAlone = plan.changes.every(
    ({ path: [field = ""], effect }) =>
      op.rules.field(field).rule.isOption && effect !== "inPlace" && field !== "exclusive",
  );
  if (areOptionsAlone && op.tasks.size === 0) {
    op.ownership.claimInStoredParent();
    return storeWritten(op, {});
  }

  const convergence = new Convergence(op, step, id, plan);
  const live = await convergence.read();
  try {
    return await convergence.run(live);
  } catch (error) {
    if (!convergence.hasWritten || error instanceof Unchanged) throw error;
    op.tasks.add(FINISH);
    const learnt = await withOldName(op, await convergence.undone());
    throw new PartialFailure(error, id, storeWritten(op, { ...learnt, outputs: convergence.remembered }));
  }
}

/** Other resources and stacks address the object by its stored name, so that changes only once the rename has landed. */
async function withOldName(op: Operation, undone: readonly Drift[]): Promise<{ drift: Drift[]; args?: JsonObject }> {
  const [renames, drift] = partition(undone, ({ effect, owed }) => effect === "rename" && owed);
  if (renames.length === 0) return { drift };
  const args = { ...op.declaration.args, ...pick(op.state?.args, map(renames, "path")) };
  return { drift, args: { ...args, ...(await op.handler.computed?.(args, noop)) } };
}

/** Takes over an existing object. A failure stores nothing, so the object is never deleted for a failed adoption. */
export async function adopt(op: Operation, id: string): Promise<JsonObject> {
  const manager = op.ownership.managerInStack(id);
  if (manager !== undefined) {
    throw new Refusal(
      `cannot adopt ${id}, which another resource of this stack manages: ${manager}. Declare it once. If that one is ` +
        `giving up the name, list it in dependsOn, or let it do so in a deploy of its own.`,
    );
  }
  const convergence = new Convergence(op, op.step("adopt"), id, { changes: [], left: [] });
  const live = await convergence.read();
  const immutable = convergence.editsFor(live).filter(({ effect }) => effect === "replace" || effect === "rename");
  if (immutable.length > 0) {
    throw new Refusal(
      `cannot adopt ${id}, which differs in ${op.fields(immutable)}${reasonsOf(immutable)}. Declare what it has, or another name.`,
    );
  }
  op.ownership.claim();
  const outputs = await convergence.run(live);
  reportAdoption(op, id, convergence.written);
  return outputs;
}

/** Brings an object that was just made to what is declared. */
export async function complete(op: Operation, step: Step<JsonObject, unknown>, id: string): Promise<JsonObject> {
  const convergence = new Convergence(op, step, id, { changes: [], left: [] });
  return convergence.run(await convergence.read());
}

/** One update or adoption: reads, plans and writes, and keeps count of what has landed. */
class Convergence {
  hasWritten = false;
  /** The edits of the round that succeeded. */
  written: readonly Edit[] = [];
  /** The outputs to store if the update fails from here on, where the handler has given any. */
  remembered: JsonObject | undefined;
  private readonly landed = new Set<string>();
  private attempted: readonly Edit[] = [];

  constructor(
    private readonly op: Operation,
    private readonly step: Step<JsonObject, unknown>,
    private readonly id: string,
    private readonly plan: Plan,
  ) {}

  async read(step = this.step): Promise<Live<unknown>> {
    const live = await readLive(this.op, step, this.id);
    if (live) return live;
    const advice =
      this.step.phase === "adopt" ? "Check the id and the connection." : "Deploy with --refresh to make it again.";
    throw new Refusal(`was not found (${this.id}). ${advice}`);
  }

  editsFor(live: Live<unknown>): Edit[] {
    return this.notLanded(permitted(this.op, withLiveEffects(live, this.op.reconcile(live.value).edits)));
  }

  async run(first: Live<unknown>): Promise<JsonObject> {
    for (let live = first, round = 0; ; live = await this.read(), round++) {
      try {
        return await this.write(live);
      } catch (error) {
        if (!(error instanceof Stale) || round === MAX_REPLANS) throw error;
        if (round > 0) await this.step.runtime.clock.sleep(backOff(this.step.runtime, round));
      }
    }
  }

  /** What a failure left undone: as a fresh read shows it, or else all that is not known to have landed. */
  async undone(): Promise<Drift[]> {
    try {
      return this.editsFor(await this.read()).map(driftOf);
    } catch {
      return this.notLanded(this.attempted).map((edit) => driftOf({ ...edit, hash: undefined }));
    }
  }

  private async write(live: Live<unknown>): Promise<JsonObject> {
    const { op, step, id } = this;
    this.attempted = this.editsFor(live);
    const held = heldUp(op, this.attempted);
    const free = this.attempted.filter((edit) => !held.has(edit));
    const sorted = triage(op, this.plan, free, live.isIdle ?? false);
    const { edits, carried } = op.reconcile(live.value);
    const target = assign(op.rules, live.value, [...carried, ...sorted.now]);
    const landed = (edits: readonly Pick<Edit, "path">[]): void =>
      edits.forEach(({ path }) => this.landed.add(formatPath(path)));

    const remember = (outputs: JsonObject): void => {
      this.remembered = { ...(this.remembered ?? step.outputs), ...outputs };
    };

    const found = alreadyLive(this.plan, edits).filter(({ path }) => !this.landed.has(formatPath(path)));

    const hasWork = sorted.now.length > 0 || found.length > 0 || op.tasks.size > 0;
    this.hasWritten ||= hasWork;
    const writing = Promise.resolve(
      hasWork
        ? op.handler.update?.({ ...step, id, live, edits: sorted.now, alreadyLive: found, target, landed, remember })
        : undefined,
    );
    const share = op.ownership.share();
    const removes = share && sorted.now.some((edit) => op.ownership.removesItem(share, edit));
    const outcome = await (removes ? op.deployment.claims.whileRemoving(share.parent, writing) : writing);
    const outputs = { ...step.outputs, ...live.outputs, ...outcome?.outputs };
    const readAsDeployed = async (): Promise<JsonObject> =>
      (await this.read({ ...step, applied: op.wanted, outputs })).value;
    const after = await readBack(op, difference(sorted.now, outcome?.settled ?? []), readAsDeployed, outcome?.value);
    op.tasks.delete(FINISH);
    this.written = sorted.now;
    this.report(sorted);
    noteOutgoingValues(op, [...sorted.deferred, ...sorted.unannounced]);
    for (const [edit, other] of held) {
      op.warn(
        `keeps ${op.fields([edit])} for now: removing it cannot be undone, and ${other} may declare it, which is not ` +
          `known until the engine reaches that. List it in dependsOn, and deploy again.`,
      );
    }

    return storeWritten(op, {
      outputs,
      drift: [
        ...held.keys(),
        ...sorted.deferred,
        ...sorted.unannounced,
        ...sorted.needingReplacement.map((edit): Edit => ({ ...edit, cause: "drift" })),
      ].map(driftOf),
      immutableHashes: immutableHashesOf(op.rules, op.wanted, after ?? live.value),
    });
  }

  private report({ now, deferred, unannounced, needingReplacement }: Triage): void {
    const { op } = this;
    noteDrift(op, [...unannounced, ...needingReplacement]);
    for (const edit of now) {
      if (edit.cause === "foreign")
        op.warn(`removed ${op.fields([edit])}, which someone else had added, as exclusive is set.`);
    }
    if (deferred.length > 0)
      op.warn(`is running, so ${op.fields(deferred)} is left to a deploy that finds it stopped.`);
    if (unannounced[0]) {
      op.warn(
        `has drifted: ${driftNames(op, unannounced)}. Putting that back takes a ${unannounced[0].effect}, of which the preview ` +
          `did not tell, so it is left to the next deploy.`,
      );
    }
    nameDrift(op, needingReplacement.map(driftOf));
  }

  private notLanded(edits: readonly Edit[]): Edit[] {
    return edits.filter(({ path }) => !this.landed.has(formatPath(path)));
  }
}
