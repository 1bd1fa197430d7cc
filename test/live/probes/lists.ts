// Many objects share one list, and an edit sends back what was read. So a list must show all that a single read does.
import _ from "lodash";
import { clustersOf } from "../../../src/api/compute/clusters.js";
import type { Wire } from "../workspace.js";
import { addPolicy } from "./policies.js";
import { addPool } from "./pools.js";
import { type Bench, cannotTell, listIn } from "./probe.js";
import { specOf, stopped } from "./shared-cluster.js";

function pathsIn(value: unknown): string[] {
  if (!_.isObject(value)) return [];
  return Object.entries(value).flatMap(([key, part]) => [key, ...pathsIn(part).map((path) => `${key}.${path}`)]);
}

function omitted(list: readonly Wire[], single: Wire, idField: string): string[] {
  const listed = _.find(list, { [idField]: single[idField] }) ?? cannotTell("The list does not hold the object yet.");
  return _.difference(pathsIn(single), pathsIn(listed));
}

/** Each gives the fields that a single read has and the list lacks. It throws if it cannot tell. */
export const LIST_PROBES: Record<string, (bench: Bench) => Promise<string[]>> = {
  async clusters(bench) {
    const cluster = await stopped(bench);
    const fields = {
      spark_conf: { "spark.speculation": "true" },
      spark_env_vars: { PROBE: "1" },
      custom_tags: { plumbline: "probe" },
      workload_type: { clients: { jobs: false, notebooks: true } },
    };
    await cluster.call("edit", specOf(bench, fields));
    const list = await clustersOf(bench.workspace.http).cache.all();
    // No list is meant to have `spec`.
    return omitted(list, _.omit(await cluster.details(), "spec"), "cluster_id");
  },
  async pools(bench) {
    const preloaded_spark_versions = [bench.offerings.sparkVersion];
    const pool = await addPool(bench, {
      max_capacity: 3,
      custom_tags: { plumbline: "probe" },
      preloaded_spark_versions,
    });
    const list = listIn(await bench.workspace.get("2.0/instance-pools/list", {}), "instance_pools");
    return omitted(list, await pool.read(), "instance_pool_id");
  },
  async policies(bench) {
    const fields = { description: "A probe", max_clusters_per_user: 1, libraries: [{ pypi: { package: "six" } }] };
    const policy_id = await addPolicy(bench, {}, fields);
    const list = listIn(await bench.workspace.get("2.0/policies/clusters/list", {}), "policies");
    return omitted(list, await bench.workspace.get("2.0/policies/clusters/get", { policy_id }), "policy_id");
  },
};
