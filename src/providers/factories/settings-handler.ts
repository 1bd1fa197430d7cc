// The handler of a resource that declares some settings of a workspace or an account. A setting is never made or deleted.
//
// - When a setting is first declared, state records what it was. That happens before the write, so that a failure after
//   the write has landed cannot make the declared value pass for the earlier one.
// - Whatever is in that record and no longer declared is put back, and only then leaves the record. So reads show the
//   lifecycle the declared settings alone, and a removal that fails is simply taken up by the next deploy.
// - A setting that another resource declares is left to it. One that cannot go back stays, with a warning.
// - The resources of a deploy read and write in turns, so that none plans from what another is putting back.
import { randomBytes } from "node:crypto";
import { groupBy, isEqual, partition, unionBy } from "lodash";
import {
  assign,
  type Edit,
  formatPath,
  isObject,
  isSame,
  isWithin,
  type JsonObject,
  member,
  type Path,
  reconcile,
  type Rules,
  type Value,
  valueAt,
} from "../../diff";
import { type Claim, claimOf, type Definition } from "../../resources/core";
import {
  CANNOT_UNSET,
  declares,
  EARLIER,
  earlierIn,
  keeps,
  type Setting,
} from "../../resources/settings/earlier-values";
import type { Handler, Live, Scope, Step } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { warnIfDeclaredTwice } from "../declared-twice";

/** What is particular to one type. Its definition must have a claim with `at`, and list `EARLIER` among its outputs. */
export interface SettingsType<Args, Api> {
  readonly definition: Definition<Args>;
  readonly scope: Scope<Api>;
  /** What is at each of these paths now. A setting that the service no longer has is left out. No paths take no call. */
  read(step: Step<Args, Api>, paths: readonly Path[]): Promise<Setting[]>;
  /** Gives these settings their values, and resets those that have `isUnset`. */
  write(step: Step<Args, Api>, settings: readonly Setting[]): Promise<void>;
  /** Whether the API can unset a setting. */
  canReset(path: Path): boolean;
  /** What forbids a write. A declared value is then refused with nothing written, and an earlier one is not put back. */
  obstacle?(step: Step<Args, Api>, setting: Setting): Promise<Obstacle | undefined>;
}

export interface Obstacle {
  /** A clause, such as "the compliance security profile forces it on". */
  readonly reason: string;
  /** Sentences that say what to do instead. */
  readonly advice: string;
}

/** The raw form of a read is the record of earlier values, with the settings that are newly declared. */
export function settingsHandler<Args, Api>(type: SettingsType<Args, Api>): Handler<Args, Api, Setting[]> {
  const settingsOf = (step: Step<Args, Api>): SettingsStep<Args, Api> => new SettingsStep(type, step);
  return {
    definition: type.definition,
    scope: type.scope,

    read: (step) => settingsOf(step).inTurn((settings) => settings.read()),

    // The create writes by itself, as an update would leave out what `ignoreChanges` covers.
    create: (step) =>
      settingsOf(step).inTurn(async (settings) => {
        const { rules, declared } = step;
        const { value: live, outputs } = await settings.read();
        const { edits } = reconcile(rules, { applied: declared, wanted: declared, live });
        const changes = await settings.changesFor(edits, assign(rules, live, edits));
        // Several resources may each declare some settings of one place.
        const id = `settings/${randomBytes(4).toString("hex")}`;
        step.made(id, outputs);
        await settings.write(changes, []);
        return { id, outputs, needsUpdate: true };
      }),

    update: (step) =>
      settingsOf(step).inTurn(async (settings) => {
        const changes = await settings.changesFor(step.edits, step.target);
        const [kept, dropped] = partition(step.live.raw, ({ path }) => declares(step.declared, path));
        step.remember({ [EARLIER]: step.live.raw });
        await settings.write(changes, dropped);
        step.remember({ [EARLIER]: kept });
        return { outputs: { [EARLIER]: kept } };
      }),

    delete: (step) =>
      settingsOf(step).inTurn(async (settings) => {
        await settings.write([], earlierIn(step.outputs));
        settings.namePermanent();
      }),
  };
}

/** One step of the lifecycle on a resource's settings. */
class SettingsStep<Args, Api> {
  private readonly claim: Claim;

  constructor(
    private readonly type: SettingsType<Args, Api>,
    private readonly step: Step<Args, Api>,
  ) {
    const { claims, type: name } = type.definition;
    this.claim = claimOf(claims, name, step.args as JsonObject) ?? { parent: name, items: [] };
  }

  inTurn<T>(work: (settings: this) => Promise<T>): Promise<T> {
    const { runtime, args } = this.step;
    const place = this.type.scope.place(args as JsonObject);
    // Two connections to one workspace may differ in all but its host.
    return runtime.inTurn([this.claim.parent, member(place, "host") ?? place], () => work(this));
  }

  async read(): Promise<Live<Setting[]>> {
    const { step, type } = this;
    const declared = leavesOf(step.declared);
    const recorded = earlierIn(step.outputs);
    const isNew = (setting: Setting): boolean =>
      step.phase !== "read" && !this.isPermanent(setting.path) && !recorded.map(keyOf).includes(keyOf(setting));
    const found = await (declared.some(isNew) ? this.readConfirmed(declared) : type.read(step, declared.map(pathOf)));
    // The type has warned of a setting that the service withdrew. No deploy could put it right, so it is not drift.
    const value = assign(step.rules, {}, unionBy(found, declared, keyOf).map(assignmentOf));
    const earlier = [...recorded, ...found.filter(isNew)];
    return { value, raw: earlier, outputs: { [EARLIER]: earlier } };
  }

  /** The declared settings that some edits touch, with their new values. It throws if one of them must not be written. */
  async changesFor(edits: readonly Edit[], target: JsonObject): Promise<Setting[]> {
    const { step, type } = this;
    const changes = leavesOf(step.declared)
      .filter(({ path }) => edits.some((edit) => isWithin(edit.path, path) || isWithin(path, edit.path)))
      .map(({ path }) => ({ path, value: valueAt(step.rules, target, path) }));
    for (const change of changes) {
      const obstacle = await type.obstacle?.(step, change);
      if (obstacle) {
        throw new Refusal(
          `cannot change ${step.fields([change])}: ${obstacle.reason}. Nothing was written. ${obstacle.advice}`,
        );
      }
    }
    return changes;
  }

  /** Makes the changes, and puts back what can go back of the settings that are no longer declared. */
  async write(changes: readonly Setting[], dropped: readonly Setting[]): Promise<void> {
    const { step, type } = this;
    const [claimed, free] = partition(dropped, ({ path }) => this.isClaimed(path));
    const due = await Promise.all(
      this.differing(free, await this.readConfirmed(free)).map(async (setting) => ({
        ...setting,
        reason: await this.reasonToStay(setting),
      })),
    );
    const [returning, staying] = partition(due, ({ reason }) => reason === undefined);
    if (changes.length + returning.length > 0) await type.write(step, [...returning, ...changes]);

    warnIfDeclaredTwice(step, this.claim, changes);
    for (const setting of claimed) this.nameHandover(setting);
    for (const [reason, alike] of Object.entries(groupBy(staying, "reason")))
      step.warn(keeps(step.fields(alike), reason));
    // A setting that was reset may show any default, so only a value can be read back.
    const visible = returning.filter(({ value }) => value !== undefined);
    const ignored = this.differing(visible, await type.read(step, visible.map(pathOf)));
    if (ignored.length > 0)
      step.warn(keeps(step.fields(ignored), "the service accepted the earlier value, but does not show it"));
  }

  /** For a delete. In an update, preview has said the same. */
  namePermanent(): void {
    const { step } = this;
    const permanent = leavesOf(step.declared).filter(({ path, value }) => this.isPermanent(path) && value !== false);
    if (permanent.length > 0) step.warn(keeps(step.fields(permanent), "the service cannot take that back"));
  }

  /**
   * A read can lag behind the last write of another deploy, and no later deploy could correct a wrong earlier value or a
   * skipped return to it. So those two rest on a second read. That makes a stale answer unlikely, and not impossible.
   */
  private async readConfirmed(settings: readonly Setting[]): Promise<Setting[]> {
    await this.type.read(this.step, settings.map(pathOf));
    return this.type.read(this.step, settings.map(pathOf));
  }

  /** Those of the earlier values that the service does not hold now. */
  private differing(earlier: readonly Setting[], found: readonly Setting[]): Setting[] {
    return earlier.filter(({ path, value, isUnset }) => {
      const now = found.find((setting) => isEqual(setting.path, path));
      if (!now) return false;
      return isUnset ? !now.isUnset : !isSame(rulesAt(this.step.rules, path), value, now.value);
    });
  }

  private async reasonToStay(earlier: Setting): Promise<string | undefined> {
    if (earlier.isUnset && !this.type.canReset(earlier.path)) return CANNOT_UNSET;
    return (await this.type.obstacle?.(this.step, earlier))?.reason;
  }

  /** The other resource first saw the value that this one declared, and will take that for the earlier one. */
  private nameHandover({ path, value }: Setting): void {
    const { step } = this;
    const declared = valueAt(step.rules, step.applied as Value, path);
    if (value !== undefined && isSame(rulesAt(step.rules, path), value, declared)) return;
    step.warn(
      `leaves ${step.fields([{ path }])} to another resource that declares it. That one does not know that it was ` +
        `${value === undefined ? "not set" : JSON.stringify(value)} before, and so cannot put that back.`,
    );
  }

  /** In an update the resource's own claim does not count, as it may still declare another leaf of the same block. */
  private isClaimed(path: Path): boolean {
    const { parent, at = [] } = this.claim;
    const item = path[at.length] ?? "";
    const { step } = this;
    return step.phase === "delete" ? step.isClaimed(parent, item) : step.claimedByOthers(parent, item).includes(item);
  }

  private isPermanent(path: Path): boolean {
    return rulesAt(this.step.rules, path).rule.staysIfRemoved === true;
  }
}

const pathOf = ({ path }: Setting): Path => path;
const keyOf = ({ path }: Setting): string => formatPath(path);
const assignmentOf = ({ path, value }: Setting): { path: Path; value: Value } => ({ path, value });

function rulesAt(rules: Rules, path: Path): Rules {
  return path.reduce((above, key) => above.field(key), rules);
}

/** A list counts as one value. */
function leavesOf(value: Value, path: string[] = []): Setting[] {
  if (isObject(value)) return Object.entries(value).flatMap(([key, part]) => leavesOf(part, [...path, key]));
  return value == null ? [] : [{ path, value }];
}
