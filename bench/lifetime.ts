import _ from "lodash";
import { summaryOf } from "./summary.js";
import { clusters, type Measures, type Trial, unchangedDeploy, withTrial } from "./trial.js";

export const STEPS = ["create", "unchanged", "resize", "destroy"] as const;

type Pair<T> = Readonly<Record<"ours" | "floor", T>>;

export type Lifetime = Record<(typeof STEPS)[number], Pair<Measures>>;

/** The unchanged deploy is short and leaves all as it was, so it can be repeated. */
const REPEATS = 5;

export function measureLifetime(count: number): Promise<Lifetime> {
  return withTrial(clusters(count), (ours) =>
    withTrial(clusters(count, { isFloor: true }), (floor) => measureSteps(count, { ours, floor })),
  );
}

async function measureSteps(count: number, trials: Pair<Trial>): Promise<Lifetime> {
  // A machine's speed drifts over minutes, so each deploy is followed at once by its floor.
  const inTurn = async (deploy: (trial: Trial) => Promise<Measures>): Promise<Pair<Measures>> => ({
    ours: await deploy(trials.ours),
    floor: await deploy(trials.floor),
  });

  const create = await inTurn((trial) => trial.up());
  if (trials.ours.emulator.clusters().length !== count) throw new Error("The first deploy did not make the clusters.");

  const repeats: Pair<Measures>[] = [];
  while (repeats.length < REPEATS) repeats.push(await inTurn(unchangedDeploy));

  return {
    create,
    unchanged: { ours: summaryOf(_.map(repeats, "ours")), floor: summaryOf(_.map(repeats, "floor")) },
    resize: await inTurn((trial) => trial.up({ workers: 3 })),
    destroy: await inTurn((trial) => trial.destroy()),
  };
}
