import { DirectStack, emulated, UNKNOWN } from "../../direct/index.js";
import { actionsOf, firstBodyOf, reports } from "./setting.js";

const service = emulated();
let stack: DirectStack;
beforeEach(() => void (stack = new DirectStack(service)));

const live = () => service.warehouses.get("reports");
const counts = () => [live().fields.min_num_clusters, live().fields.max_num_clusters];

test.each([
  ["small", "Small"],
  ["2x-small", "2X-Small"],
  ["X-LARGE", "X-Large"],
])("the size %s is sent as %s, and respelling it writes nothing", async (typed, sent) => {
  const made = await stack.up(reports({ clusterSize: typed }));
  expect(firstBodyOf(made)).toEqual({ name: "reports", cluster_size: sent, max_num_clusters: 1 });
  expect(await stack.up(reports({ clusterSize: sent }))).toMatchObject({ writes: [], warnings: [] });
});

test.each([
  [{ minNumClusters: 3, maxNumClusters: 2 }, "minNumClusters is above maxNumClusters. Lower it, or raise"],
  [{ enableServerlessCompute: true, warehouseType: "CLASSIC" }, 'cannot be "CLASSIC" on serverless compute. Set it to'],
  [{ warehouseType: "REALTIME" }, "only on serverless compute. Set enableServerlessCompute: true"],
  [{ warehouseType: "REALTIME", enableServerlessCompute: true, enablePhoton: false }, "enablePhoton cannot be false"],
  [{ autoStopMins: 5 }, "autoStopMins must be 0, for never, or at least 10. For less, set enableServerlessCompute"],
  [{ minNumClusters: 0 }, "minNumClusters must be at least 1"],
  [{ clusterSize: "2xsmall" }, 'clusterSize looks misspelt. Did you mean "2X-Small"?'],
  [{ clusterSize: undefined }, "clusterSize is required"],
  [{ channel: { name: "CHANNEL_NAME_CUSTOM" } }, "channel.dbsqlVersion goes with the name"],
  [{ tags: { customTags: [{ key: "team", value: "data" }] } }, "tags.customTags is a list. Give tags as a map"],
  [{ tags: { team: 1 } }, "tags.team must be text"],
  [{ sqlEndpointId: "0123456789abcdef" }, "use the import option"],
])("%j fails at preview", async (args, message) => {
  const { errors, requests } = await stack.failing.preview(reports(args));
  expect({ errors, requests }).toEqual({ errors: [expect.stringContaining(message)], requests: [] });
});

test("a value that is not known yet is no fault, and hides no other", async () => {
  await stack.preview(reports({ minNumClusters: 3, maxNumClusters: UNKNOWN }));
  const { errors } = await stack.failing.preview(reports({ minNumClusters: UNKNOWN, autoStopMins: 5 }));
  expect(errors).toEqual([expect.stringContaining("autoStopMins")]);
});

test("a size that this version does not know is sent with a warning", async () => {
  const { warnings } = await stack.preview(reports({ clusterSize: "6X-Large" }));
  expect(warnings).toEqual([expect.stringContaining("clusterSize, which is a word that this version does not know")]);
});

test("a maximum that is not declared follows the minimum, unless someone has set it higher", async () => {
  await stack.up(reports({ minNumClusters: 3 }));
  expect(counts()).toEqual([3, 3]);
  await stack.up(reports({ minNumClusters: 2 }));
  expect(counts()).toEqual([2, 2]);
  live().edit({ max_num_clusters: 5 });
  await stack.up(reports({ minNumClusters: 4 }));
  expect(counts()).toEqual([4, 5]);
  await stack.up(reports({ minNumClusters: 6 }));
  expect(counts()).toEqual([6, 6]);
});

test("a maximum below someone else's minimum is refused before any write", async () => {
  await stack.up(reports({ maxNumClusters: 5 }));
  live().edit({ min_num_clusters: 4 });
  const { errors, writes } = await stack.failing.up(reports({ maxNumClusters: 2 }));
  expect({ errors, writes }).toEqual({ errors: [expect.stringContaining("Declare both.")], writes: [] });
});

test("an edit sends every setting and nothing that only a read shows, so others' survive a reset", async () => {
  service.switches.warehouseEditResets = true;
  await stack.up(reports({ tags: { team: "data", costCentre: "" } }));
  live().edit({ auto_stop_mins: 0, enable_photon: false, reyden_cluster_size_multiplier: 2 });

  expect(firstBodyOf(await stack.up(reports({ clusterSize: "large" })))).toEqual({
    name: "reports",
    cluster_size: "Large",
    min_num_clusters: 1,
    max_num_clusters: 1,
    auto_stop_mins: 0,
    enable_photon: false,
    enable_serverless_compute: false,
    warehouse_type: "CLASSIC",
    spot_instance_policy: "COST_OPTIMIZED",
    channel: { name: "CHANNEL_NAME_CURRENT" },
    tags: { custom_tags: [] },
    reyden_cluster_size_multiplier: 2,
  });
});

test("dropping settings at their defaults restarts nothing", async () => {
  const usual = { autoStopMins: 120, enableServerlessCompute: false, minNumClusters: 1, enablePhoton: true };
  await stack.up(reports({ ...usual, channel: { name: "CHANNEL_NAME_CURRENT" } }));
  expect(await stack.up(reports({ restartPolicy: "refuse" }))).toMatchObject({ writes: [], warnings: [] });
});

test("a setting that is dropped at its default beside a real change draws no warning of its own", async () => {
  await stack.up(reports({ autoStopMins: 120, warehouseType: "CLASSIC", maxNumClusters: 1 }));
  const { warnings } = await stack.up(reports({ clusterSize: "Large" }));
  expect(warnings).toEqual([expect.stringContaining("restarts if it is running")]);
});

test("a pinned version is owned, and goes with its channel", async () => {
  const pinned = reports({ channel: { name: "CHANNEL_NAME_CUSTOM", dbsqlVersion: "2025.20" } });
  await stack.up(pinned);
  await stack.expectQuiet(pinned);
  const result = await stack.up(reports({ channel: { name: "CHANNEL_NAME_PREVIEW" } }));
  expect(firstBodyOf(result)).toHaveProperty("channel", { name: "CHANNEL_NAME_PREVIEW" });
});

describe("serverless compute", () => {
  const SERVERLESS = { enableServerlessCompute: true };

  test("makes a classic warehouse PRO, and takes a short idle time", async () => {
    await stack.up(reports());
    await stack.up(reports({ ...SERVERLESS, autoStopMins: 1 }));
    expect(live().fields).toMatchObject({ warehouse_type: "PRO", auto_stop_mins: 1 });
    await stack.up(reports());
    expect(live().fields).toMatchObject({ enable_serverless_compute: false, auto_stop_mins: 120 });
  });

  test("is declined for a classic warehouse in a workspace that defaults to it", async () => {
    service.switches.warehousesServerlessByDefault = true;
    await stack.up(reports({ warehouseType: "CLASSIC" }));
    expect(live().fields).toMatchObject({ warehouse_type: "CLASSIC", enable_serverless_compute: false });
  });

  test("is kept under ignoreChanges on the type", async () => {
    const options = { ignoreChanges: ["warehouseType"] };
    await stack.up(reports({ warehouseType: "CLASSIC" }, options));
    live().edit({ warehouse_type: "PRO", enable_serverless_compute: true });
    await stack.up(reports({ warehouseType: "CLASSIC", clusterSize: "Large" }, options));
    expect(live().fields).toMatchObject({ cluster_size: "Large", enable_serverless_compute: true });
  });

  test("gives way at once to the documented defaults, where a workspace gave it others", async () => {
    service.switches.warehousesServerlessByDefault = service.switches.serverlessWarehouseStopsSooner = true;
    await stack.up(reports());
    await stack.up(reports({ autoStopMins: 120, enableServerlessCompute: false }));
    expect(live().fields).toMatchObject({ auto_stop_mins: 120, enable_serverless_compute: false });
  });

  test("may show its own Photon and spot settings, which are put back once it is switched off", async () => {
    service.switches.serverlessWarehouseIgnoresTuning = true;
    const tuning = { enablePhoton: false, spotInstancePolicy: "RELIABILITY_OPTIMIZED" };
    await stack.up(reports(SERVERLESS));
    service.inject({ path: /edit$/, fault: "lostAnswer" });
    service.durations.warehouseStart = 5_000;
    expect(actionsOf(await stack.up(reports({ ...SERVERLESS, ...tuning })))).toEqual(["edit"]);
    await stack.expectQuiet(reports({ ...SERVERLESS, ...tuning }));

    await stack.up(reports(tuning));
    expect(live().fields).toMatchObject({ enable_photon: false, spot_instance_policy: "RELIABILITY_OPTIMIZED" });
  });
});

test("Permissions grant on a warehouse, whose creator owns it", async () => {
  service.addGroup("analysts");
  service.clock.advance(60_000);
  await stack.up(async (declare) => {
    const { id } = await declare("SqlWarehouse", "reports", { clusterSize: "Small" });
    const accessControls = [{ groupName: "analysts", permissionLevel: "CAN_USE" }];
    await declare("Permissions", "reports-use", { objectType: "sql/warehouses", objectId: id, accessControls });
  });
  expect(service.grantsOn("sql/warehouses", live().id).levels).toEqual({
    "deployer@example.com": "IS_OWNER",
    analysts: "CAN_USE",
  });
});
