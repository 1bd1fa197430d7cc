import { getInstancePool, getJob } from "../../src/index.js";
import { emulated } from "../direct/index.js";

const service = emulated();
const here = () => ({ workspace: { host: service.url, auth: { token: service.token } } });
const docker_image = { url: "etl:1", basic_auth: { username: "ci", password: "hunter2" } };

test("getJob finds a job by its name or its id, and shows no password", async () => {
  service.switches.longJobIds = true;
  const new_cluster = { spark_version: "16.4.x-scala2.12", node_type_id: "m5d.large", num_workers: 1, docker_image };
  const { id } = service.addJob({ name: "load & sum", job_clusters: [{ job_cluster_key: "main", new_cluster }] });
  const found = await getJob({ ...here(), jobName: "load & sum" });
  expect(found).toMatchObject({ id, jobSettings: { settings: { jobClusters: [{ jobClusterKey: "main" }] } } });
  expect(JSON.stringify(found)).not.toContain("hunter2");
  expect(await getJob({ ...here(), jobId: id })).toEqual(found);
});

test("getJob says when there is no such job, and does not choose among namesakes", async () => {
  await expect(getJob({ ...here(), name: "etl" })).rejects.toThrow("There is no job of that name");
  await expect(getJob({ ...here(), id: 7 })).rejects.toThrow("There is no job of that id");
  service.addJob({ name: "etl" });
  service.addJob({ name: "etl" });
  await expect(getJob({ ...here(), name: "etl" })).rejects.toThrow("more than one");
});

test("getInstancePool finds a pool by its name, and shows no password", async () => {
  const fields = { instance_pool_name: "workers", node_type_id: "m5d.large", preloaded_docker_images: [docker_image] };
  const { id } = service.addPool(fields);
  const found = await getInstancePool({ ...here(), name: "workers" });
  expect(found).toMatchObject({ id, poolInfo: { nodeTypeId: "m5d.large", state: "ACTIVE", stats: { usedCount: 0 } } });
  expect(JSON.stringify(found)).not.toContain("hunter2");
  await expect(getInstancePool({ ...here(), name: "other" })).rejects.toThrow("There is no instance pool");
});
