import { addPrincipal, pathOf } from "../fixtures.js";
import type { Wire } from "../workspace.js";
import { type Bench, cannotTell, either, listIn, type Probes, refusalOf, refused } from "./probe.js";

const PIPELINES = "2.0/pipelines";

type Read = Wire & { spec: Wire; last_modified: number };

/** It is not continuous, so it never runs. */
async function addPipeline(bench: Bench, more: object = {}) {
  const { workspace } = bench;
  const sent = { name: bench.newName(), libraries: [{ notebook: { path: await pathOf(workspace, "code") } }], ...more };
  const path = `${PIPELINES}/${(await workspace.post<{ pipeline_id: string }>(PIPELINES, sent)).pipeline_id}`;
  return { sent, path, read: await workspace.get<Read>(path) };
}

const plain = (bench: Bench) => addPipeline(bench, { clusters: [{ num_workers: 1 }] });

export const pipelineProbes: Probes = {
  pipelineDefaultsFilled: async (bench) => (await bench.once(plain)).read.spec.edition !== undefined,
  async pipelineClustersFilled(bench) {
    const [cluster = {}] = listIn((await bench.once(plain)).read.spec, "clusters");
    return cluster.node_type_id !== undefined || cluster.enable_local_disk_encryption !== undefined;
  },
  async pipelineRunAsHidden(bench) {
    const me = await bench.workspace.me();
    const run_as = me.includes("@") ? { user_name: me } : { service_principal_name: me };
    return (await addPipeline(bench, { run_as })).read.run_as === undefined;
  },
  async pipelineEditKeepsRunAs(bench) {
    const { workspace } = bench;
    const id = await addPrincipal(workspace, "ServicePrincipals", { displayName: bench.newName() });
    const { applicationId } = await workspace.get(`2.0/preview/scim/v2/ServicePrincipals/${id}`);
    const { path, read } = await addPipeline(bench, { run_as: { service_principal_name: applicationId } });
    if (read.run_as_user_name !== applicationId) cannotTell("The pipeline did not take the identity.");
    await workspace.send("PUT", path, read.spec);
    return (await workspace.get(path)).run_as_user_name === applicationId;
  },
  async pipelineConflictIs400(bench) {
    const { path, read } = await bench.once(plain);
    const edit = bench.workspace.send("PUT", path, { ...read.spec, expected_last_modified: read.last_modified - 1000 });
    return either((await refused(edit)).status, { on: 400, off: 409 });
  },
  async takenPipelineNameIs409(bench) {
    const { sent } = await bench.once(plain);
    return either((await refused(bench.workspace.post(PIPELINES, sent))).status, { on: 409, off: 400 });
  },
  async deletedPipelineIsRead(bench) {
    const { workspace } = bench;
    const { path } = await addPipeline(bench);
    await workspace.http.send({ method: "DELETE", path: `/api/${path}` });
    await workspace.settle();
    const read = workspace.get(path);
    return either((await refusalOf(read))?.status ?? (await read).state, { on: "DELETED", off: 404 });
  },
};
