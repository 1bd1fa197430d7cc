import _ from "lodash";
import { summaryOf } from "./summary.js";
import { clusters, type Measures, type Trial, unchangedDeploy, withTrial } from "./trial.js";

const DEPLOY_REPEATS = 11;
const DRIFT_REPEATS = 3;

/** The median unchanged deploy of each side. */
export interface Comparison {
  readonly ours: Measures;
  readonly floor: Measures;
  /** Each of our times over that of the floor's run beside it, which shows how steady the machine was. */
  readonly ratios: readonly number[];
}

export interface Ratios {
  /** By kind of program. */
  readonly deploys: Readonly<Record<string, Comparison>>;
  /** The commands that look for drift, if they were asked for. */
  readonly commands: Readonly<Record<string, Measures>>;
}

/** Unchanged deploys with refresh against their floor. Each side has one stack, which both kinds of program deploy. */
export function measureRatios(count: number, { withDrift }: { withDrift: boolean }): Promise<Ratios> {
  return withTrial(clusters(count), (ours) =>
    withTrial(clusters(count, { isFloor: true }), async (floor) => {
      await ours.setUp();
      await floor.setUp();
      if (ours.emulator.clusters().length !== count) throw new Error("The first deploy did not make the clusters.");
      return {
        deploys: { shell: await compare(ours, floor, false), inline: await compare(ours, floor, true) },
        commands: withDrift ? await measureDrift(ours) : {},
      };
    }),
  );
}

async function compare(ours: Trial, floor: Trial, isInline: boolean): Promise<Comparison> {
  const pairs: Record<"ours" | "floor", Measures>[] = [];
  // A machine's speed drifts over minutes, so the two sides take turns.
  while (pairs.length < DEPLOY_REPEATS)
    pairs.push({ ours: await unchangedDeploy(ours, { isInline }), floor: await unchangedDeploy(floor, { isInline }) });
  return {
    ours: summaryOf(_.map(pairs, "ours")),
    floor: summaryOf(_.map(pairs, "floor")),
    ratios: pairs.map((pair) => pair.ours.seconds / pair.floor.seconds),
  };
}

async function measureDrift(trial: Trial): Promise<Ratios["commands"]> {
  const pairs: Record<"drift" | "refresh", Measures>[] = [];
  while (pairs.length < DRIFT_REPEATS) pairs.push({ drift: await trial.drift(), refresh: await trial.refresh() });
  return { "plumbline drift": summaryOf(_.map(pairs, "drift")), "pulumi refresh": summaryOf(_.map(pairs, "refresh")) };
}
