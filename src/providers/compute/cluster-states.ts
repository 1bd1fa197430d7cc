import { BUSY_STATES, type ClusterDetails, isStopped, isWrongState } from "../../api/compute/clusters";
import { Stale, type Step } from "../handler";
import type { ComputeApi } from "./scope";

type Waiter = Pick<Step<unknown, ComputeApi>, "api" | "wait">;

/** Waits until the cluster is no longer between states. */
export function settle(step: Waiter, id: string): Promise<ClusterDetails> {
  return step.wait<ClusterDetails>(
    async () => {
      const cluster = await step.api.clusters.catalogue.poll(id);
      if (!cluster) throw new Error(`The cluster ${id} was deleted meanwhile. Deploy with --refresh to make it again.`);
      if (!BUSY_STATES.includes(cluster.state)) return { done: cluster };
      return { status: [cluster.state, cluster.state_message].filter(Boolean).join(": ") };
    },
    { isPaced: true },
  );
}

/** Why a cluster that should have come up did not. Being stopped by someone is no failure. */
export function failureOf(cluster: ClusterDetails): Error | undefined {
  const { code, type, parameters = {} } = cluster.termination_reason ?? {};
  if (cluster.state === "RUNNING" || (isStopped(cluster) && type === "SUCCESS")) return undefined;
  const details = Object.entries(parameters)
    .filter(([, value]) => value !== cluster.state_message)
    .map(([name, value]) => `${name}: ${String(value)}`);
  const reason = [code, cluster.state_message, ...details].filter(Boolean).join("; ");
  return new Error(
    `The cluster ${cluster.cluster_id} did not come up, and is ${cluster.state} (${reason}). Mend that and deploy again.`,
  );
}

/** Autoscaling changes the state unprompted, so any write can lose a race with it. Then the update starts over. */
export function staleIfWrongState(error: unknown): never {
  throw isWrongState(error) ? new Stale(error.message) : error;
}
