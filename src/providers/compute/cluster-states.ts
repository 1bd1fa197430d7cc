import { BUSY_STATES, type ClusterDetails, isStopped, isWrongState } from "../../api/compute/clusters";
import { Stale, type Step } from "../handler";
import { untilSettled } from "../starting";
import type { ComputeApi } from "./scope";

type Waiter = Pick<Step<unknown, ComputeApi>, "api" | "wait">;

/** Waits until the cluster is no longer between states. */
export function settle(step: Waiter, id: string): Promise<ClusterDetails> {
  return untilSettled(step, step.api.clusters.cache, id, {
    noun: "cluster",
    statusOf: ({ state, state_message }) =>
      BUSY_STATES.includes(state) ? [state, state_message].filter(Boolean).join(": ") : undefined,
  });
}

/** Why a cluster that should have come up did not. Being stopped by someone is not a failure. */
export function failureOf(cluster: ClusterDetails): Error | undefined {
  if (cluster.state === "RUNNING" || (isStopped(cluster) && cluster.termination_reason?.type === "SUCCESS"))
    return undefined;
  return new Error(
    `The cluster ${cluster.cluster_id} did not come up, and is ${cluster.state} (${reasonOf(cluster)}). Fix that and deploy again.`,
  );
}

/** All that the service says of why a cluster is in its state. */
export function reasonOf(cluster: ClusterDetails): string {
  const { code, parameters = {} } = cluster.termination_reason ?? {};
  const details = Object.entries(parameters)
    .filter(([, value]) => value !== cluster.state_message)
    .map(([name, value]) => `${name}: ${String(value)}`);
  return [code, cluster.state_message, ...details].filter(Boolean).join("; ");
}

/** Autoscaling changes the state unprompted, so any write can lose a race with it. Then the update starts over. */
export function staleIfWrongState(error: unknown): never {
  throw isWrongState(error) ? new Stale(error.message) : error;
}
