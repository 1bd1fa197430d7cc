import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import type { ClusterDetails } from "../api/compute/clusters";
import type { RawCluster } from "../providers/compute/cluster-read";
import { clusterDefinition, type ClusterDeclaration } from "../resources/compute/cluster";
import { CLUSTER_SPEC_SECRETS, type ClusterSpec } from "../resources/compute/cluster-spec";
import { workspaceField } from "../resources/connections";
import { exactlyOneOf, fromWire, type Inputs, modelled, text } from "../resources/core";
import { findObject } from "./find";
import { type Lookup, type LookupOptions, lookUp, lookUpOutput, withoutSecrets } from "./lookup";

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
  async find({ workspace, clusterId, clusterName = "" }, runtime) {
    const { details: cluster } = await findObject<Pick<RawCluster, "details">>(runtime, {
      type: "Cluster",
      noun: "cluster",
      place: { workspace },
      by: clusterId === undefined ? { name: clusterName } : { id: clusterId },
      fromSummary: (summary) => ({ details: summary as ClusterDetails }),
    });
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
