import type * as pulumi from "@pulumi/pulumi";
import { sortBy } from "lodash";
import { z } from "zod";
import type { NodeType } from "../api/compute/offerings";
import { workspaceField } from "../resources/connections";
import { count, type Inputs } from "../resources/core";
import { type Lookup, type LookupOptions, lookUp, lookUpOutput } from "./lookup";

const schema = z.strictObject({
  ...workspaceField,
  /** The least memory, in GB. */
  minMemoryGb: count.optional(),
  /** The least memory for each core, in GB. */
  gbPerCore: count.optional(),
  /** The fewest cores. */
  minCores: count.optional(),
  /** The fewest GPUs. Default: node types with none. */
  minGpus: count.optional(),
  /** Only node types with a local disk. Default: `false`. */
  localDisk: z.boolean().optional(),
  /** The least local storage, in GB. */
  localDiskMinSize: count.optional(),
  /** The category, such as `"Memory Optimized"`. Default: any. */
  category: z.string().optional(),
  /** Node types with ARM processors. Default: `false`. */
  arm: z.boolean().optional(),
  /** The older name of `arm`. */
  graviton: z.boolean().optional(),
  /** AWS fleet types. Default: `false`. */
  fleet: z.boolean().optional(),
  /** Only node types with the disk cache. Default: `false`. */
  isIoCacheEnabled: z.boolean().optional(),
  /** Only node types that can be a Photon driver. Default: `false`. */
  photonDriverCapable: z.boolean().optional(),
  /** Only node types that can be a Photon worker. Default: `false`. */
  photonWorkerCapable: z.boolean().optional(),
  /** Only node types that support port forwarding. Default: `false`. */
  supportPortForwarding: z.boolean().optional(),
});

export type GetNodeTypeArgs = z.infer<typeof schema>;

export interface GetNodeTypeResult {
  /** The value for a cluster's `nodeTypeId`. */
  readonly id: string;
  /** Such as `"General Purpose"`. */
  readonly category: string;
  /** How many cores a node has. */
  readonly numCores: number;
  /** A node's memory, in MB. */
  readonly memoryMb: number;
  /** How many GPUs a node has. */
  readonly numGpus: number;
}

function localStorageOf({ node_instance_type: disks }: NodeType): number {
  return disks.local_disks * disks.local_disk_size_gb + disks.local_nvme_disks * disks.local_nvme_disk_size_gb;
}

function matches(args: GetNodeTypeArgs, type: NodeType): boolean {
  const gb = type.memory_mb / 1024;
  const demands: [wanted: boolean | undefined, offered: boolean][] = [
    [args.localDisk, localStorageOf(type) > 0],
    [args.isIoCacheEnabled, type.is_io_cache_enabled],
    [args.photonDriverCapable, type.photon_driver_capable],
    [args.photonWorkerCapable, type.photon_worker_capable],
    [args.supportPortForwarding, type.support_port_forwarding],
  ];
  return (
    !type.is_hidden &&
    type.node_info.status.length === 0 &&
    demands.every(([wanted, offered]) => !wanted || offered) &&
    gb >= Math.max(args.minMemoryGb ?? 0, (args.gbPerCore ?? 0) * type.num_cores) &&
    type.num_cores >= (args.minCores ?? 0) &&
    (args.minGpus ? type.num_gpus >= args.minGpus : type.num_gpus === 0) &&
    localStorageOf(type) >= (args.localDiskMinSize ?? 0) &&
    (!args.category || type.category.toLowerCase() === args.category.toLowerCase()) &&
    type.is_graviton === (args.arm ?? args.graviton ?? false) &&
    type.node_type_id.includes("-fleet.") === (args.fleet ?? false)
  );
}

const lookup: Lookup<GetNodeTypeArgs, GetNodeTypeResult> = {
  name: "getNodeType",
  schema,
  async find(args, runtime) {
    const [{ workspaceClient }, { nodeTypes }] = await Promise.all([
      import("../api/databricks.js"),
      import("../api/compute/offerings.js"),
    ]);
    const found = (await nodeTypes(workspaceClient(runtime, args.workspace))).filter((type) => matches(args, type));
    const [smallest] = sortBy(
      found,
      "is_deprecated",
      "num_cores",
      "memory_mb",
      localStorageOf,
      "num_gpus",
      "node_type_id",
    );
    if (!smallest) throw new Error("No node type of this workspace matches. Ask for less.");
    const { node_type_id: id, category, num_cores: numCores, memory_mb: memoryMb, num_gpus: numGpus } = smallest;
    return { id, category, numCores, memoryMb, numGpus };
  },
};

/**
 * Finds the smallest node type that fits: by cores, then memory, then local storage.
 *
 * @example
 * const nodeTypeId = getNodeTypeOutput({ localDisk: true, minMemoryGb: 32 }).id;
 */
export function getNodeType(args: GetNodeTypeArgs = {}): Promise<GetNodeTypeResult> {
  return lookUp(lookup, args);
}

/** {@link getNodeType}, for arguments that may be outputs. */
export function getNodeTypeOutput(
  args: Inputs<GetNodeTypeArgs> = {},
  opts?: LookupOptions,
): pulumi.Output<GetNodeTypeResult> {
  return lookUpOutput(lookup, args, opts);
}
