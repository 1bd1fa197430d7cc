import type { Kernel } from "../kernel/kernel";
import { unlessEmpty } from "../kernel/wire";
import { poolId, routesUnder } from "./route";

export function addPoolRoutes(kernel: Kernel): void {
  const route = routesUnder(kernel, "/api/2.0/instance-pools");
  route("POST create", ({ compute, sent, principal }) => ({
    instance_pool_id: compute.pools.create(sent, principal).id,
  }));
  route("POST edit", (call) => call.compute.pools.edit(call.compute.pools.get(poolId(call)), call.sent));
  route("POST delete", (call) => {
    call.compute.pools.get(poolId(call)).deleted = true;
  });
  route("GET get", (call) => {
    const { pools, clusters, switches } = call.compute;
    return pools.view(pools.get(poolId(call), switches.deletedPoolReadable), clusters.machinesByPool());
  });
  route("GET list", ({ compute: { pools, clusters } }) => {
    const machines = clusters.machinesByPool();
    return { instance_pools: unlessEmpty(pools.all().map((pool) => pools.view(pool, machines))) };
  });
}
