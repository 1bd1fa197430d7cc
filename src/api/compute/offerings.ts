import { z } from "zod";
import type { Http } from "../http";

const SparkVersion = z.object({ key: z.string(), name: z.string() });

export type SparkVersion = z.infer<typeof SparkVersion>;

const amount = z.number().default(0);
const flag = z.boolean().default(false);

const NodeType = z.object({
  node_type_id: z.string(),
  category: z.string().default(""),
  memory_mb: amount,
  num_cores: amount,
  num_gpus: amount,
  is_deprecated: flag,
  is_hidden: flag,
  is_graviton: flag,
  is_io_cache_enabled: flag,
  photon_driver_capable: flag,
  photon_worker_capable: flag,
  support_port_forwarding: flag,
  node_instance_type: z
    .object({
      local_disks: amount,
      local_disk_size_gb: amount,
      local_nvme_disks: amount,
      local_nvme_disk_size_gb: amount,
    })
    .prefault({}),
  /** Any status is a reason why this workspace cannot have the node type. */
  node_info: z.object({ status: z.array(z.string()).default([]) }).prefault({}),
});

export type NodeType = z.infer<typeof NodeType>;

export async function sparkVersions(http: Http): Promise<SparkVersion[]> {
  const List = z.object({ versions: z.array(SparkVersion).default([]) });
  return (await http.json({ method: "GET", path: "/api/2.1/clusters/spark-versions" }, List)).versions;
}

export async function nodeTypes(http: Http): Promise<NodeType[]> {
  const List = z.object({ node_types: z.array(NodeType).default([]) });
  return (await http.json({ method: "GET", path: "/api/2.1/clusters/list-node-types" }, List)).node_types;
}
