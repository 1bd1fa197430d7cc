import { Cluster, getNodeTypeOutput, getSparkVersionOutput } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";

const service = emulated({ clock: "real" });

const shared = (minWorkers: number) => () => {
  const cluster = (name: string, libraries?: { pypi: { package: string } }[]) =>
    new Cluster(name, {
      sparkVersion: getSparkVersionOutput({ longTermSupport: true }).id,
      nodeTypeId: getNodeTypeOutput({ localDisk: true }).id,
      autoscale: { minWorkers, maxWorkers: 8 },
      autoterminationMinutes: 20,
      libraries,
    });
  const { clusterId, url, state, defaultTags, connection } = cluster("bare");
  cluster("equipped", [{ pypi: { package: "polars" } }]);
  return { clusterId, url, state, defaultTags, connection };
};

test("shrinking a running cluster keeps it up and keeps others' libraries", async () => {
  const stack = await newStack(service);
  const { outputs, statuses } = await stack.up(shared(2));
  const [bare, equipped] = [service.cluster("bare"), service.cluster("equipped")];
  expect(bare.details).toMatchObject({ spark_version: "18.x-scala2.13", node_type_id: "m5d.large" });
  expect(outputs).toEqual({
    clusterId: bare.id,
    url: `${service.url}/compute/clusters/${bare.id}`,
    state: "RUNNING",
    defaultTags: expect.objectContaining({ Vendor: "Databricks" }),
    connection: { host: service.url },
  });
  expect(statuses).toContainEqual(expect.stringMatching(/^PENDING: .+, 0 s$/));
  bare.install("numpy");
  equipped.install("numpy");

  const { writes, warnings } = await stack.up(shared(1));

  expect(writes).toEqual(["POST /api/2.1/clusters/resize", "POST /api/2.1/clusters/resize"]);
  expect(warnings).toEqual([]);
  expect(bare).toMatchObject({ restarts: 0, libraries: ["numpy"], details: { autoscale: { min_workers: 1 } } });
  expect(equipped).toMatchObject({ restarts: 0, libraries: ["polars", "numpy"] });
  await stack.expectQuiet(shared(1));
});
