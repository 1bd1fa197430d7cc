import _ from "lodash";
import { computeOf } from "../compute/compute";
import { inject } from "../compute/policy-rules";
import { resolveSpec } from "../compute/spec";
import type { Wire } from "../kernel/wire";
import type { Workspace } from "../kernel/workspace";
import type { Cluster, Spec } from "./fields";
import { switches } from "./settings";

const NODE_TYPES = { aws: "m5d.large", azure: "Standard_DS3_v2", gcp: "n2-standard-4" };

/** What a policy can put into a pipeline's cluster. It has no field for the rest, such as the runtime. */
const FROM_POLICY = `autoscale aws_attributes azure_attributes cluster_log_conf custom_tags driver_instance_pool_id
  gcp_attributes init_scripts instance_pool_id num_workers spark_conf spark_env_vars ssh_public_keys`.split(/\s+/);

const FILLED = ["node_type_id", "driver_node_type_id", "enable_local_disk_encryption"];

/** The cluster is judged as any other is, with the service's own choices for what it leaves open. */
function expandCluster(workspace: Workspace, sent: Cluster, caller: string): Cluster {
  const compute = computeOf(workspace);
  const rules = sent.policy_id === undefined ? {} : compute.policies.rules(sent.policy_id);
  const supplied = inject(rules, sent, sent.apply_policy_default_values === true);
  const choices: Wire = {
    spark_version: supplied.spark_version ?? "16.4.x-scala2.12",
    ...((supplied.node_type_id ?? supplied.instance_pool_id) === undefined && {
      node_type_id: NODE_TYPES[workspace.cloud],
    }),
    ...((supplied.num_workers ?? supplied.autoscale) === undefined && {
      autoscale: { min_workers: 1, max_workers: 5 },
    }),
  };
  const { effective } = resolveSpec(compute, { ...choices, ...sent }, { caller, clusterType: "dlt" });
  if (!workspace.kernel.switches(switches).pipelineClustersFilled) return sent;
  return { ...sent, ..._.pick(supplied, FROM_POLICY), ..._.pick(effective, FILLED) };
}

/** The `spec` as it is stored, with all that the service puts in. */
export function expand(workspace: Workspace, id: string, sent: Spec, caller: string): Spec {
  const spec: Spec = { ..._.cloneDeep(sent), id };
  if (spec.catalog === undefined) spec.storage ??= `dbfs:/pipelines/${id}`;
  spec.clusters &&= spec.clusters.map((cluster) => expandCluster(workspace, cluster, caller));
  if (workspace.kernel.switches(switches).pipelineDefaultsFilled) {
    _.defaults(spec, { edition: "ADVANCED", channel: "CURRENT" });
    if (spec.event_log) _.defaults(spec.event_log, { catalog: spec.catalog, schema: spec.schema ?? spec.target });
  }
  return spec;
}
