import type * as pulumi from "@pulumi/pulumi";
import compactList from "lodash/compact";
import { z } from "zod";
import { clusterDefinition, type ClusterDeclaration } from "../compute/cluster";
import { CLUSTER_SPEC_SECRETS, type ClusterSpec } from "../compute/cluster-spec";
import { workspaceField } from "../connections";
import { exactlyOneOf, fromWire, type Inputs, modelled, text } from "../core";
import { type Lookup, type LookupOptions, lookUp, lookUpOutput, theOnly, withoutSecrets } from "./lookup";

const schema = z.strictObject({
  ...workspaceField,
  /** The cluster's id. Give this or `clusterName`. */
  clusterId: text.optional(),
  /** The name of an all-purpose cluster, which must be the only one of that name. */
  clusterName: text.optional(),
});

export type GetClusterArgs = z.infer<typeof schema>;

export interface GetClusterResult {
  /** The cluster's id. */
  readonly id: string;
  /** The same as `id`. */
  readonly clusterId: string;
  /** Its name in the workspace. */
  readonly clusterName: string;
  /** The settings as the service reports them, with what it filled in and without passwords. */
  readonly clusterInfo: ClusterSpec &
    Pick<ClusterDeclaration, "clusterName" | "autoterminationMinutes" | "workloadType"> & {
      readonly state: string;
      readonly defaultTags: Record<string, string>;
    };
}

const lookup: Lookup<GetClusterArgs, GetClusterResult> = {
  name: "getCluster",
  schema,
  checks: [(args, report) => exactlyOneOf(args, ["clusterId", "clusterName"], report)],
  async find({ workspace, clusterId, clusterName }, runtime) {
    const [{ workspaceClient }, { clustersOf }] = await Promise.all([
      import("../../api/databricks.js"),
      import("../../api/compute/clusters.js"),
    ]);
    const { cache } = clustersOf(workspaceClient(runtime, workspace));
    const found = clusterId
      ? compactList([await cache.fresh(clusterId)])
      : (await cache.all()).filter((each) => each.cluster_name === clusterName);
    const cluster = theOnly(found, `cluster of that ${clusterId ? "id" : "name"}`, (each) => each.cluster_id);
    const spec = withoutSecrets(
      modelled(clusterDefinition.schema, fromWire(clusterDefinition.schema, cluster), {}),
      CLUSTER_SPEC_SECRETS,
    );
    return {
      id: cluster.cluster_id,
      clusterId: cluster.cluster_id,
      clusterName: cluster.cluster_name ?? "",
      clusterInfo: { ...spec, state: cluster.state, defaultTags: cluster.default_tags ?? {} },
    };
  },
};

/**
 * Finds a cluster by its name or id.
 *
 * @example
 * const { clusterId } = getClusterOutput({ clusterName: "shared" });
 */
export function getCluster(args: GetClusterArgs): Promise<GetClusterResult> {
  return lookUp(lookup, args);
}

/** {@link getCluster}, for arguments that may be outputs. */
export function getClusterOutput(args: Inputs<GetClusterArgs>, opts?: LookupOptions): pulumi.Output<GetClusterResult> {
  return lookUpOutput(lookup, args, opts);
}
