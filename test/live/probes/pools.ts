import _ from "lodash";
import { poolsOf } from "../../../src/api/compute/pools.js";
import { type Bench, cannotTell, either, isRefused, type Probes } from "./probe.js";

/** A pool that holds no machine. */
export async function addPool(bench: Bench, fields: object = {}) {
  const { workspace, offerings } = bench;
  const pools = poolsOf(workspace.http);
  const required = { instance_pool_name: bench.newName(), node_type_id: offerings.nodeTypeId };
  const id = await pools.create({ ...required, min_idle_instances: 0, ...fields });
  return {
    id,
    read: () => workspace.get("2.0/instance-pools/get", { instance_pool_id: id }),
    edit: (edited: object) => pools.edit(id, { ...required, ...edited }),
    remove: () => pools.remove(id),
  };
}

export const poolProbes: Probes = {
  async poolEditKeepsOmitted(bench) {
    const pool = await addPool(bench, { max_capacity: 3 });
    await pool.edit({});
    return (await pool.read()).max_capacity === 3;
  },
  async poolCloudAttributesEditable(bench) {
    const { cloud } = bench.offerings;
    if (cloud === "gcp") cannotTell("It bears on aws and azure alone.");
    const [before, after] = cloud === "aws" ? ["SPOT", "ON_DEMAND"] : ["SPOT_AZURE", "ON_DEMAND_AZURE"];
    const block = `${cloud}_attributes`;
    const pool = await addPool(bench, { [block]: { availability: before } });
    if (await isRefused(pool.edit({ [block]: { availability: after } }))) return false;
    return either(_.get(await pool.read(), [block, "availability"]), { on: after, off: before });
  },
  async poolNodeTypeEditIgnored(bench) {
    const { nodeTypeId, largerNodeTypeId } = bench.offerings;
    const pool = await addPool(bench);
    if (await isRefused(pool.edit({ node_type_id: largerNodeTypeId }))) return false;
    return (await pool.read()).node_type_id === nodeTypeId || cannotTell("The edit changed the node type.");
  },
  async fleetPoolShowsMember(bench) {
    const node_type_id = bench.offerings.fleetNodeTypeId ?? cannotTell("The workspace has no fleet types.");
    return (await (await addPool(bench, { node_type_id })).read()).node_type_id !== node_type_id;
  },
  async deletedPoolReadable(bench) {
    const pool = await addPool(bench);
    await pool.remove();
    return !(await isRefused(pool.read())) && either((await pool.read()).state, { on: "DELETED", off: undefined });
  },
};
