import { LiveCluster } from "../clusters.js";
import { addPolicy } from "./policies.js";
import { type Bench, cannotTell } from "./probe.js";

/** The least that makes a cluster. It stops by itself, should the run be killed. */
export function specOf({ workspace, offerings }: Bench, fields: object = {}): object {
  return {
    cluster_name: workspace.name("probe"),
    spark_version: offerings.sparkVersion,
    node_type_id: offerings.nodeTypeId,
    num_workers: 1,
    autotermination_minutes: 30,
    ...fields,
  };
}

export async function addCluster(bench: Bench, fields: object = {}): Promise<LiveCluster> {
  const { cluster_id } = await bench.workspace.post("2.1/clusters/create", specOf(bench, fields));
  return new LiveCluster(bench.workspace, String(cluster_id));
}

/** The policy that the shared cluster starts with. It has no rules. */
export const sharedPolicy = (bench: Bench) => addPolicy(bench);

const sharedCluster = async (bench: Bench) => addCluster(bench, { policy_id: await bench.once(sharedPolicy) });

async function inState(bench: Bench, wanted: string, action: string): Promise<LiveCluster> {
  const cluster = await bench.once(sharedCluster);
  if ((await cluster.atRest()).state === wanted) return cluster;
  await cluster.call(action);
  await bench.workspace.settle();
  const { state, state_message } = await cluster.atRest();
  return state === wanted ? cluster : cannotTell(`The cluster is ${state}: ${state_message}`);
}

export const running = (bench: Bench) => inState(bench, "RUNNING", "start");

export const stopped = (bench: Bench) => inState(bench, "TERMINATED", "delete");
