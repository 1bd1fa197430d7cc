import _ from "lodash";
import { z } from "zod";
import { readFields } from "../kernel/fields";
import type { Kernel } from "../kernel/kernel";
import { invalidParameter, refusal } from "../kernel/reply";
import { unlessEmpty, type Wire } from "../kernel/wire";
import type { Cluster } from "./cluster";
import { Library } from "./library";
import { clusterId, type ComputeCall, routesUnder } from "./route";

/** The service has a limit, but does not say what it is. */
const MAX_STATUSES = 5000;

const ChangeFields = z.object({ libraries: z.array(Library).default([]) });

function readChange(call: ComputeCall): { cluster: Cluster; libraries: Library[] } {
  const { clusters, policies } = call.compute;
  const cluster = clusters.get(clusterId(call));
  clusters.refuseIfTerminating(cluster);
  if (policies.find(cluster.spec.effective.policy_id)?.fields.libraries?.length) {
    throw invalidParameter(
      `Libraries cannot be changed on cluster ${cluster.id}, because its policy defines libraries.`,
    );
  }
  return { cluster, ...readFields(ChangeFields, call.sent) };
}

const statusOf = ({ id, libraries }: Cluster): Wire => ({
  cluster_id: id,
  library_statuses: unlessEmpty(libraries.statuses()),
});

export function addLibraryRoutes(kernel: Kernel): void {
  const route = routesUnder(kernel, "/api/2.0/libraries");
  route("POST install", (call) => {
    const { cluster, libraries } = readChange(call);
    for (const library of libraries) cluster.libraries.install(library);
  });
  route("POST uninstall", (call) => {
    const { cluster, libraries } = readChange(call);
    if (libraries.length === 0) throw refusal(500, "INTERNAL_ERROR", "No libraries were given to uninstall.");
    for (const library of libraries) cluster.libraries.uninstall(library);
  });
  route("GET cluster-status", (call) => statusOf(call.compute.clusters.read(clusterId(call))));
  route("GET all-cluster-statuses", ({ compute }) => {
    const statuses = compute.clusters
      .all()
      .map(statusOf)
      .filter((status) => status.library_statuses);
    if (_.sumBy(statuses, (status) => _.size(status.library_statuses as unknown[])) > MAX_STATUSES) {
      const message = "The workspace has too many library statuses for one response.";
      throw compute.switches.tooManyStatusesIs500 ? refusal(500, "INTERNAL_ERROR", message) : invalidParameter(message);
    }
    return { statuses: unlessEmpty(statuses) };
  });
}
