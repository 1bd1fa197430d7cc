import _ from "lodash";
import type { KernelEnvironment } from "../kernel/environment";
import { invalidParameter } from "../kernel/reply";
import type { Wire } from "../kernel/wire";
import type { Cloud, Workspace } from "../kernel/workspace";

type Trait = "deprecated" | "hidden" | "graviton" | "photon" | "ioCache" | "gpu" | "nvme" | "unavailable";
type Row = [id: string, category: string, cores: number, memoryGb: number, diskGb: number, ...traits: Trait[]];

const GENERAL = "General Purpose";
const MEMORY = "Memory Optimized";
const COMPUTE = "Compute Optimized";
const STORAGE = "Storage Optimized";
const GPU = "GPU Accelerated";

const ROWS: Record<Cloud, Row[]> = {
  aws: [
    ["r3.xlarge", MEMORY, 4, 30.5, 80, "deprecated"],
    ["i3.2xlarge", STORAGE, 8, 61, 1900, "photon", "ioCache", "nvme"],
    ["m5d.xlarge", GENERAL, 4, 16, 150, "photon", "nvme"],
    ["g4dn.xlarge", GPU, 4, 16, 125, "gpu", "nvme"],
    ["m6gd.large", GENERAL, 2, 8, 118, "graviton", "photon", "nvme"],
    ["i3.xlarge", STORAGE, 4, 30.5, 950, "photon", "ioCache", "nvme"],
    ["md-fleet.xlarge", GENERAL, 4, 16, 150, "photon", "nvme"],
    ["c3.large", COMPUTE, 2, 3.75, 32, "deprecated", "hidden"],
    ["m5.xlarge", GENERAL, 4, 16, 0],
    ["r5d.xlarge", MEMORY, 4, 32, 150, "photon", "ioCache", "nvme"],
    ["m5d.large", GENERAL, 2, 8, 75, "nvme"],
    ["c5d.2xlarge", COMPUTE, 8, 16, 200, "nvme"],
    ["m6g.xlarge", GENERAL, 4, 16, 0, "graviton"],
    ["m5.large", GENERAL, 2, 8, 0],
    ["i3.4xlarge", STORAGE, 16, 122, 3800, "photon", "ioCache", "nvme"],
    ["rd-fleet.2xlarge", MEMORY, 8, 64, 300, "photon", "ioCache", "nvme"],
    ["c5d.xlarge", COMPUTE, 4, 8, 100, "nvme"],
    ["dev-tier-node", GENERAL, 2, 6, 30, "hidden"],
    ["m5d.2xlarge", GENERAL, 8, 32, 300, "photon", "nvme"],
    ["r5d.large", MEMORY, 2, 16, 75, "ioCache", "nvme"],
    ["i4i.xlarge", STORAGE, 4, 32, 937, "photon", "ioCache", "nvme"],
    ["g5.xlarge", GPU, 4, 16, 250, "gpu", "nvme"],
  ],
  azure: [
    ["Standard_DS4_v2", GENERAL, 8, 28, 56, "photon"],
    ["Standard_D3_v2", GENERAL, 4, 14, 200, "deprecated"],
    ["Standard_L8s_v3", STORAGE, 8, 64, 1920, "photon", "ioCache", "nvme"],
    ["Standard_NC4as_T4_v3", GPU, 4, 28, 176, "gpu"],
    ["Standard_DS3_v2", GENERAL, 4, 14, 28, "photon"],
    ["Standard_F4s_v2", COMPUTE, 4, 8, 32, "unavailable"],
    ["Standard_E8ds_v5", MEMORY, 8, 64, 300, "photon", "ioCache"],
    ["Standard_F4s", COMPUTE, 4, 8, 16],
    ["Standard_D4pds_v6", GENERAL, 4, 16, 220, "graviton", "photon", "nvme"],
    ["Standard_D2_v2", GENERAL, 2, 7, 100, "hidden"],
    ["Standard_D4ds_v5", GENERAL, 4, 16, 150, "photon", "ioCache"],
    ["Standard_DS5_v2", GENERAL, 16, 56, 112, "photon"],
    ["Standard_D8ds_v5", GENERAL, 8, 32, 300, "photon", "ioCache"],
    ["Standard_D4s_v3", GENERAL, 4, 16, 32],
  ],
  gcp: [
    ["n2-highmem-4", MEMORY, 4, 32, 375, "photon", "ioCache"],
    ["n1-standard-4", GENERAL, 4, 15, 375],
    ["g2-standard-4", GPU, 4, 16, 375, "gpu"],
    ["n2-standard-8", GENERAL, 8, 32, 750, "photon"],
    ["n1-highcpu-4", COMPUTE, 4, 3.5, 375, "deprecated"],
    ["e2-standard-4", GENERAL, 4, 16, 0],
    ["n2-standard-4", GENERAL, 4, 16, 375, "photon"],
    ["e2-standard-2", GENERAL, 2, 8, 0, "hidden"],
    ["c4a-standard-4-lssd", GENERAL, 4, 16, 375, "graviton", "nvme"],
    ["c2-standard-8", COMPUTE, 8, 32, 375],
  ],
};

export const ZONES: Record<Cloud, [string, ...string[]]> = {
  aws: ["us-east-1a", "us-east-1b", "us-east-1c"],
  azure: ["1", "2", "3"],
  gcp: ["us-central1-a", "us-central1-b", "us-central1-c"],
};

export interface NodeType {
  cores: number;
  memoryMb: number;
  hasLocalDisk: boolean;
  dbusPerHour: number;
}

/** What a user may say of a node type that the samples lack. */
export interface NodeTypeOptions {
  /** Default: 4. */
  cores?: number;
  /** Default: 16. */
  memoryGb?: number;
  /** 0 for a type with no local disk. Default: 150. */
  localDiskGb?: number;
  /** Default: `General Purpose`. */
  category?: string;
  /** Whether it has a GPU. Default: `false`. */
  gpu?: boolean;
}

/** Node types belong to a cloud, not to a workspace, so workspaces that are made later have the added ones too. */
const added = new WeakMap<KernelEnvironment, Row[]>();

export function addNodeType({ kernel }: Workspace, id: string, options: NodeTypeOptions = {}): void {
  const { cores = 4, memoryGb = 16, localDiskGb = 150, category = GENERAL, gpu = false } = options;
  const row: Row = [id, category, cores, memoryGb, localDiskGb, ...(gpu ? ["gpu" as const] : [])];
  added.set(kernel, [row, ...(added.get(kernel) ?? [])]);
}

function rowsOf({ kernel, cloud }: Workspace): Row[] {
  return _.uniqBy([...(added.get(kernel) ?? []), ...ROWS[cloud]], ([id]) => id);
}

export function nodeType(workspace: Workspace, id: string): NodeType {
  const rows = rowsOf(workspace);
  const row = rows.find(([candidate]) => candidate === id);
  if (!row) {
    const supported = rows.map(([candidate]) => candidate).join(", ");
    throw invalidParameter(
      `Node type ${id} is not supported. Supported node types: ${supported}. ` +
        `The emulator takes another through addNodeType or --node-type.`,
    );
  }
  const [, , cores, memoryGb, diskGb] = row;
  return { cores, memoryMb: memoryGb * 1024, hasLocalDisk: diskGb > 0, dbusPerHour: cores / 4 };
}

export function listNodeTypes(workspace: Workspace): Wire[] {
  return rowsOf(workspace).map(([id, category, cores, memoryGb, diskGb, ...traits]) => {
    const nvmeGb = traits.includes("nvme") ? diskGb : 0;
    return {
      node_type_id: id,
      instance_type_id: id,
      description: id,
      category,
      num_cores: cores,
      memory_mb: memoryGb * 1024,
      num_gpus: Number(traits.includes("gpu")),
      is_deprecated: traits.includes("deprecated"),
      is_hidden: traits.includes("hidden"),
      is_graviton: traits.includes("graviton"),
      is_io_cache_enabled: traits.includes("ioCache"),
      photon_driver_capable: traits.includes("photon"),
      photon_worker_capable: traits.includes("photon"),
      support_cluster_tags: true,
      support_ebs_volumes: true,
      support_port_forwarding: true,
      node_instance_type: {
        instance_type_id: id,
        local_disks: Number(diskGb > nvmeGb),
        local_disk_size_gb: diskGb - nvmeGb,
        local_nvme_disks: Number(nvmeGb > 0),
        local_nvme_disk_size_gb: nvmeGb,
      },
      node_info: traits.includes("unavailable") ? { status: ["NotEnabledOnSubscription"] } : undefined,
    };
  });
}
