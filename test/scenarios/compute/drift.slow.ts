import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { cluster, writesTo } from "./setting.js";

const service = emulated({ clock: "real" });
const SETTING = "spark.speculation";
const FIELD = `sparkConf["${SETTING}"]`;
const sparkConf = { [SETTING]: "true" };

test("a hand edit is left by a resize, named by the next preview and refresh, and then put back", async () => {
  const etl = (numWorkers: number) => () => void cluster("etl", { numWorkers, sparkConf });
  const stack = await newStack(service);
  await stack.up(etl(2));
  service.cluster("etl").edit({ spark_conf: { [SETTING]: "false" } });

  expect((await stack.up(etl(3))).writes).toEqual(["POST /api/2.1/clusters/resize"]);
  expect(service.cluster("etl")).toMatchObject({ restarts: 1, details: { spark_conf: { [SETTING]: "false" } } });

  const preview = await stack.preview(etl(3));
  expect(preview.requests).toEqual([]);
  expect(preview.warnings).toContainEqual(expect.stringContaining(`restarts if it is running: ${FIELD} drifted`));
  expect((await stack.refresh()).warnings).toEqual([expect.stringContaining(`Cluster "etl" has drifted: ${FIELD}.`)]);

  expect((await stack.up(etl(3))).writes).toEqual(["POST /api/2.1/clusters/edit"]);
  expect(service.cluster("etl").details).toMatchObject({ spark_conf: sparkConf });
});

test("a hand edit of an ignored setting is quiet, and outlives later edits", async () => {
  const etl = (autoterminationMinutes: number) => () =>
    void cluster("etl", { autoterminationMinutes, sparkConf }, { ignoreChanges: [FIELD] });
  const stack = await newStack(service);
  await stack.up(etl(30));
  service.cluster("etl").edit({ spark_conf: { [SETTING]: "false" } });
  await stack.expectQuiet(etl(30));

  expect(writesTo(service, "etl", await stack.up(etl(45)))).toMatchObject([
    { action: "edit", body: { autotermination_minutes: 45, spark_conf: { [SETTING]: "false" } } },
  ]);
});

test("a new size waits until autoscaling has done", async () => {
  const etl = (maxWorkers: number) => () =>
    void cluster("etl", { numWorkers: undefined, autoscale: { minWorkers: 1, maxWorkers } });
  const stack = await newStack(service);
  await stack.up(etl(4));
  service.cluster("etl").autoscale(600_000);
  service.inject({ path: /clusters\/get/, skip: 2, fault: { before: () => service.clock.advance(600_000) } });

  const { requests, statuses } = await stack.up(etl(8));

  expect(requests.filter(({ write }) => write)).toMatchObject([{ path: "/api/2.1/clusters/resize", status: 200 }]);
  expect(statuses).toContainEqual(expect.stringMatching(/^RESIZING/));
  expect(service.cluster("etl")).toMatchObject({ restarts: 0, details: { autoscale: { max_workers: 8 } } });
});
