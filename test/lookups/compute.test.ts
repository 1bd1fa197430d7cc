import { getCluster, getClusterPolicy, getNodeType, getSparkVersion } from "../../src/index.js";
import { emulated } from "../direct/index.js";
import { ETL } from "../providers/compute/setting.js";

const service = emulated();
const here = () => ({ workspace: { host: service.url, auth: { token: service.token } } });

test.each([
  [{}, "19.x-scala2.13"],
  [{ sparkVersion: "4.1" }, "18.x-scala2.13"],
  [{ sparkVersion: "4.0" }, "17.3.x-scala2.13"],
  [{ longTermSupport: true }, "18.x-scala2.13"],
  [{ longTermSupport: true, scala: "2.12" }, "16.4.x-scala2.12"],
  [{ longTermSupport: true, ml: true }, "18.x-cpu-ml-scala2.13"],
  [{ longTermSupport: true, ml: true, gpu: true }, "18.x-gpu-ml-scala2.13"],
])("getSparkVersion(%j) is %s", async (args, id) => {
  expect(await getSparkVersion({ ...here(), ...args })).toMatchObject({ id });
});

test("getNodeType gives the smallest type that matches, or says that none does", async () => {
  expect(await getNodeType({ ...here(), localDisk: true })).toMatchObject({ id: "m5d.large", numCores: 2 });
  expect((await getNodeType({ ...here(), minGpus: 1 })).numGpus).toBe(1);
  await expect(getNodeType({ ...here(), minCores: 9999 })).rejects.toThrow("No node type of this workspace matches");
});

test("getClusterPolicy finds a policy by name, whatever its case, or by id", async () => {
  const { id } = service.addPolicy({ name: "Data & AI", definition: {} });
  expect(await getClusterPolicy({ ...here(), name: "data & ai" })).toMatchObject({ id, name: "Data & AI" });
  expect(await getClusterPolicy({ ...here(), id })).toMatchObject({ name: "Data & AI" });
  await expect(getClusterPolicy({ ...here(), name: "other" })).rejects.toThrow("There is no cluster policy");
});

test("getCluster does not choose among namesakes", async () => {
  const { id } = service.addCluster(ETL);
  expect(await getCluster({ ...here(), clusterName: "etl" })).toMatchObject({ clusterId: id });
  service.addCluster(ETL);
  await expect(getCluster({ ...here(), clusterName: "etl" })).rejects.toThrow("more than one");
});

test("a misspelt argument is refused before any call", async () => {
  await expect(getNodeType({ ...here(), minCore: 4 } as object)).rejects.toThrow("Did you mean minCores?");
  expect(service.requests).toEqual([]);
});

test("getCluster passes over the clusters of jobs in one call", async () => {
  service.addJobClusters(300);
  const { id } = service.addCluster(ETL);
  expect(await getCluster({ ...here(), clusterName: "etl" })).toMatchObject({ clusterId: id });
  expect(service.requests).toHaveLength(1);
});

test("an added node type is found, and runs clusters in every workspace", async () => {
  service.addNodeType("x9.huge", { cores: 512 });
  expect(await getNodeType({ ...here(), minCores: 500 })).toMatchObject({ id: "x9.huge", numCores: 512 });
  expect(service.addWorkspace().addCluster({ ...ETL, node_type_id: "x9.huge" }).details.cluster_cores).toBe(1536);
});
