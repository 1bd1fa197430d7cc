import type { Kernel } from "../kernel/kernel";
import type { Cluster } from "./cluster";
import { listClusters, listEvents } from "./cluster-listing";
import { clusterDetails } from "./cluster-view";
import { listNodeTypes, ZONES } from "./node-types";
import { clusterId, type ComputeCall, ownerName, requireAdmin, routesUnder } from "./route";

const clusterOf = (call: ComputeCall): Cluster => call.compute.clusters.get(clusterId(call));

export function addClusterRoutes(kernel: Kernel): void {
  const route = routesUnder(kernel, "/api/2.1/clusters");
  const write = (name: string, act: (cluster: Cluster, call: ComputeCall) => void): void =>
    route(`POST ${name}`, (call) => act(clusterOf(call), call));

  route("GET get", (call) => clusterDetails(call.compute, call.compute.clusters.read(clusterId(call))));
  route("GET list", ({ compute, sent }) => listClusters(compute, sent));
  route("POST events", (call) => listEvents(clusterOf(call), call.sent), { write: false });
  route("GET spark-versions", ({ compute }) => ({ versions: compute.runtimes }));
  route("GET list-node-types", ({ workspace }) => ({ node_types: listNodeTypes(workspace) }));
  route("GET list-zones", ({ workspace: { cloud } }) => ({ zones: ZONES[cloud], default_zone: ZONES[cloud][0] }));

  route("POST create", ({ compute, sent, caller }) => ({ cluster_id: compute.clusters.create(sent, caller).id }));
  write("edit", (cluster, { compute, sent, caller }) => compute.clusters.edit(cluster, sent, caller));
  write("update", (cluster, { compute, sent, caller }) => compute.clusters.update(cluster, sent, caller));
  write("resize", (cluster, { compute, sent, caller }) => compute.clusters.resize(cluster, sent, caller));
  write("start", (cluster, { compute, caller }) => compute.clusters.start(cluster, caller));
  write("restart", (cluster, { compute, caller }) => {
    if (cluster.state === "RUNNING" || !compute.switches.restartIgnoredUnlessRunning) cluster.restart(caller);
  });
  write("delete", (cluster, { caller }) => cluster.terminate(caller));
  write("permanent-delete", (cluster, { compute }) => compute.clusters.delete(cluster));
  for (const name of ["pin", "unpin"]) {
    write(name, (cluster, call) => {
      requireAdmin(call);
      call.compute.clusters.setPinned(cluster, name === "pin", call.caller);
    });
  }
  write("change-owner", (cluster, call) => {
    requireAdmin(call);
    cluster.requireState("TERMINATED");
    cluster.creator = ownerName(call);
  });
}
