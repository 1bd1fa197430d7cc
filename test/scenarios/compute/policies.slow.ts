import { Cluster, ClusterPolicy, getClusterOutput } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";

const service = emulated({ clock: "real" });

const definition = {
  spark_version: { type: "fixed", value: "16.4.x-scala2.12" },
  node_type_id: { type: "fixed", value: "m5d.large" },
  num_workers: { type: "fixed", value: 3 },
} as const;

test("a policy may supply the runtime and the size, however its definition is written", async () => {
  const program = (written: string | typeof definition) => () => {
    const etl = new Cluster("etl", { policy: new ClusterPolicy("standard", { definition: written }) });
    return { found: getClusterOutput({ clusterId: etl.clusterId }).clusterName };
  };
  const stack = await newStack(service);
  const { writes, warnings, outputs } = await stack.up(program(definition));
  expect(writes).toEqual(["POST /api/2.0/policies/clusters/create", "POST /api/2.1/clusters/create"]);
  expect({ warnings, outputs }).toEqual({ warnings: [], outputs: { found: "etl" } });
  expect(service.cluster("etl").details).toMatchObject({ spark_version: "16.4.x-scala2.12", num_workers: 3 });

  const reversed = Object.fromEntries(Object.entries(definition).reverse());
  service.policy("standard").edit({ definition: JSON.stringify(reversed, undefined, 4) });
  await stack.expectQuiet(program(JSON.stringify(reversed, undefined, "\t")));
});
