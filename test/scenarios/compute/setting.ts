import type { Emulator, LoggedRequest } from "../../../src/emulator/index.js";
import { Cluster, type ClusterArgs } from "../../../src/index.js";
import type * as pulumi from "@pulumi/pulumi";
import { SMALL_CLUSTER } from "../../contract/subjects/compute.js";

export const pypi = (name: string) => ({ pypi: { package: name } });

export const cluster = (name: string, args: ClusterArgs = {}, options?: pulumi.CustomResourceOptions) =>
  new Cluster(name, { ...SMALL_CLUSTER, ...args }, options);

/** The writes of a deploy that concern one cluster, by the last word of their path. */
export function writesTo(service: Emulator, name: string, { requests }: { requests: readonly LoggedRequest[] }) {
  const { id } = service.cluster(name);
  return requests
    .map((request) => ({ ...request, body: request.body as Record<string, unknown> }))
    .filter(({ write, body }) => write && (body.cluster_id ?? body.cluster_name) === (body.cluster_id ? id : name))
    .map(({ path, body }) => ({ action: path.split("/").at(-1), body }));
}
