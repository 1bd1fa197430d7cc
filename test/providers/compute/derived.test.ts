import { DirectStack, emulated } from "../../direct/index.js";
import { EDIT, etl } from "./setting.js";

const service = emulated();
let stack: DirectStack;
beforeEach(() => void (stack = new DirectStack(service)));

const SINGLE = { isSingleNode: true, numWorkers: undefined };
const SPELT_OUT = {
  isSingleNode: true,
  numWorkers: 0,
  sparkConf: { "spark.master": "local[*]", "spark.databricks.cluster.profile": "singleNode" },
  customTags: { ResourceClass: "SingleNode" },
};

test("a single node is quiet though the service overrides its declared master", async () => {
  await stack.up(etl(SPELT_OUT));
  await stack.expectQuiet(etl(SPELT_OUT));
});

describe("on Azure", () => {
  const azure = emulated({ cloud: "azure", switches: { azureForcesElasticDisk: true } });

  test("a cluster is quiet though the service keeps elastic disks on", async () => {
    const program = etl({ nodeTypeId: "Standard_DS3_v2", enableElasticDisk: false });
    const stack = new DirectStack(azure);
    await stack.up(program);
    await stack.expectQuiet(program);
  });
});

test.each([
  ["a driver type equal to the workers'", { driverNodeTypeId: "m5d.large" }, {}],
  ["what a single node gets anyway", SPELT_OUT, SINGLE],
])("no longer declaring %s restarts nothing", async (_name, before, after) => {
  await stack.up(etl(before));
  expect((await stack.up(etl(after))).writes).toEqual([]);
  await stack.expectQuiet(etl(after));
});

test.each([
  ["to", {}, { isSingleNode: true, numWorkers: 0 }, 0],
  ["from", SINGLE, {}, 2],
])("a deferred change %s a single node takes the size with it", async (_name, before, after, workers) => {
  await stack.up(etl(before));
  const program = etl({ ...after, restartPolicy: "defer" });
  expect((await stack.up(program)).writes).toEqual([]);

  service.cluster("etl").stop();
  expect((await stack.up(program)).writes).toEqual([EDIT]);
  expect(service.cluster("etl").details.num_workers).toBe(workers);
  await stack.expectQuiet(program);
});
