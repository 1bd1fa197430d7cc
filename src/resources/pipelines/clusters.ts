import { pickBy } from "lodash";
import { z } from "zod";
import { ignoringCase, type Json, member, type RuleTable, writeOnly } from "../../diff";
import { clusterSpec } from "../compute/cluster-spec";
import { partialSpecChecks } from "../compute/cluster-spec-checks";
import { clusterSpecRules } from "../compute/cluster-spec-rules";
import { anyCaseOf, count, eachKnown, type Report, reportUnder, text, whenKnown } from "../core";
import { eachRepeat } from "./distinct";
import type { EditRule } from "./edit";

const DEFAULT_LABEL = "default";

/** The part of a cluster's specification that a pipeline takes. The service picks the runtime and the access mode. */
export const pipelineCluster = clusterSpec
  .pick({
    driverNodeTypeId: true,
    instancePoolId: true,
    driverInstancePoolId: true,
    sparkConf: true,
    sparkEnvVars: true,
    customTags: true,
    sshPublicKeys: true,
    initScripts: true,
    clusterLogConf: true,
    enableLocalDiskEncryption: true,
    policyId: true,
    applyPolicyDefaultValues: true,
    awsAttributes: true,
    azureAttributes: true,
    gcpAttributes: true,
    extra: true,
  })
  .extend({
    /** Which of the pipeline's clusters this is, such as `"default"` or `"maintenance"`. Default: `"default"`. */
    label: text.optional(),
    /** The workers' kind of machine: see `getNodeType`. Default: that of the pool or the policy, or else the service's choice. */
    nodeTypeId: text.optional(),
    /** A fixed number of workers, or 0 for the driver alone. With neither this nor `autoscale`, the cluster autoscales. */
    numWorkers: count.optional(),
    /** The bounds within which the number of workers follows the load. */
    autoscale: z
      .strictObject({
        /** The fewest workers. */
        minWorkers: count.optional(),
        /** The most workers. */
        maxWorkers: count.optional(),
        /** How the load is measured. `"ENHANCED"` suits streams. */
        mode: anyCaseOf("ENHANCED", "LEGACY").optional(),
      })
      .optional(),
  });

export type PipelineCluster = z.infer<typeof pipelineCluster>;

export function labelOf(cluster: Json): string {
  const label = member(cluster, "label");
  return typeof label === "string" ? label.toLowerCase() : DEFAULT_LABEL;
}

export function clusterRules(edit: EditRule): RuleTable {
  const isTaken = (path: string): boolean => Object.hasOwn(pipelineCluster.shape, path.replace(/\..*/, ""));
  return {
    ...pickBy(clusterSpecRules(edit), (_rule, path) => isTaken(path)),
    label: edit({ as: ignoringCase, absent: DEFAULT_LABEL }),
    // A pipeline's cluster has no resize of its own.
    numWorkers: edit(),
    autoscale: edit(),
    "autoscale.mode": edit({ as: ignoringCase }),
    // The service may keep the flag for later runs, so dropping it takes a write, though reads may not show it.
    applyPolicyDefaultValues: edit({ as: writeOnly }),
  };
}

export function checkClusters(clusters: readonly PipelineCluster[] | undefined, report: Report): void {
  eachRepeat(clusters, labelOf, (index) =>
    report(["clusters", index], "has the label of an earlier cluster. Merge the two, or give it another label."),
  );
  eachKnown(clusters, (cluster, index) => {
    for (const check of partialSpecChecks) whenKnown(() => check(cluster, reportUnder(report, "clusters", index)));
  });
}
