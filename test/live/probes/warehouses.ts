import _ from "lodash";
import { LiveWarehouse, SMALLEST, WAREHOUSES } from "../warehouses.js";
import { type Bench, cannotTell, either, isRefused, listIn, type Probes, refusalOf, refused } from "./probe.js";

async function addWarehouse(bench: Bench, fields: object = {}) {
  const sent = { name: bench.newName(), ...SMALLEST, ...fields };
  const { id } = await bench.workspace.post<{ id: string }>(WAREHOUSES, sent);
  return { sent, warehouse: new LiveWarehouse(bench.workspace, id) };
}

/** Makes a warehouse and stops it at once. */
async function addStopped(bench: Bench, fields?: object) {
  const made = await addWarehouse(bench, fields);
  return { ...made, shown: await made.warehouse.stop() };
}

const TAGS = ["b", "a", "c"].map((key) => ({ key, value: "x" }));

const plain = (bench: Bench) => addStopped(bench, { tags: { custom_tags: TAGS } });
const serverless = (bench: Bench) =>
  addStopped(bench, {
    enable_serverless_compute: true,
    warehouse_type: "PRO",
    auto_stop_mins: undefined,
    spot_instance_policy: "RELIABILITY_OPTIMIZED",
  });

export const warehouseProbes: Probes = {
  warehousesServerlessByDefault: async (bench) => (await bench.once(plain)).shown.enable_serverless_compute === true,
  warehouseChannelAbsent: async (bench) => (await bench.once(plain)).shown.channel === undefined,
  warehouseTagsReordered: async (bench) =>
    !_.isEqual(listIn((await bench.once(plain)).shown.tags, "custom_tags"), TAGS),
  async warehouseNameTakenIs409(bench) {
    const { sent } = await bench.once(plain);
    return either((await refused(bench.workspace.post(WAREHOUSES, sent))).status, { on: 409, off: 400 });
  },
  serverlessWarehouseStopsSooner: async (bench) =>
    either((await bench.once(serverless)).shown.auto_stop_mins, { on: 10, off: 120 }),
  serverlessWarehouseIgnoresTuning: async (bench) =>
    (await bench.once(serverless)).shown.spot_instance_policy !== "RELIABILITY_OPTIMIZED",
  async warehouseEditResets(bench) {
    const { warehouse, sent } = await addStopped(bench, { auto_stop_mins: 15 });
    await warehouse.call("edit", _.omit(sent, "auto_stop_mins"));
    return (await warehouse.stop()).auto_stop_mins !== 15;
  },
  async busyWarehouseRefuses(bench) {
    const { warehouse, sent } = await addWarehouse(bench);
    const isEditRefused = await isRefused(warehouse.call("edit", sent));
    await warehouse.stop();
    return isEditRefused;
  },
  async warehouseScalingSparesRestart(bench) {
    const { warehouse, sent } = await addWarehouse(bench);
    if ((await warehouse.atRest()).state !== "RUNNING") cannotTell("The warehouse did not come up.");
    await warehouse.call("edit", { ...sent, max_num_clusters: 2 });
    const { state } = await warehouse.read();
    await warehouse.stop();
    return state === "RUNNING";
  },
  async deletedWarehousesAreMissing(bench) {
    const { warehouse } = await addWarehouse(bench);
    await warehouse.delete();
    await bench.workspace.settle();
    return (await refusalOf(warehouse.read(), [404])) !== undefined;
  },
};
