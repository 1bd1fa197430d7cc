import type { Cloud } from "../../src/emulator/index.js";
import { getNodeType, type GetNodeTypeArgs } from "../../src/lookups/node-type.js";
import { getSparkVersion } from "../../src/lookups/spark-version.js";

/** What a workspace has to build clusters from. */
export interface Offerings {
  readonly cloud: Cloud;
  readonly sparkVersion: string;
  /** The smallest with a disk, and the only one of which machines are started. */
  readonly nodeTypeId: string;
  readonly largerNodeTypeId: string;
  readonly fleetNodeTypeId?: string;
}

export async function lookUpOfferings(place: Pick<GetNodeTypeArgs, "workspace"> = {}): Promise<Offerings> {
  const nodeType = (args: GetNodeTypeArgs) => getNodeType({ ...place, localDisk: true, ...args });
  const { id, numCores } = await nodeType({ minMemoryGb: 8 });
  const cloud = id.startsWith("Standard_") ? "azure" : id.includes(".") ? "aws" : "gcp";
  return {
    cloud,
    sparkVersion: (await getSparkVersion({ ...place, longTermSupport: true })).id,
    nodeTypeId: id,
    largerNodeTypeId: (await nodeType({ minCores: Math.max(8, numCores + 1) })).id,
    fleetNodeTypeId: (await nodeType({ fleet: true }).catch(() => undefined))?.id,
  };
}
