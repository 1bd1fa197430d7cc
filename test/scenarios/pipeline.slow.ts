import { Catalog, Permissions, Pipeline, Schema, WorkspaceFolder } from "../../src/index.js";
import { emulated } from "../direct/index.js";
import { newStack } from "../engine/index.js";
import { contents, tree } from "../providers/files/folder/setting.js";

const service = emulated({ clock: "real", metastore: true });
const PATH = "/Teams/etl";

test("a stopped stream follows renames and its code, stays stopped, and leaves its tables when it goes", async () => {
  service.addGroup("data");
  const source = tree({ "orders.sql": "SELECT 1" });
  const program =
    ({ catalogName = "sales", file = "orders.sql", name = "etl", hasPipeline = true } = {}) =>
    () => {
      const options = name === "etl" ? {} : { aliases: [{ name: "etl" }] };
      const schema = new Schema("clean", { catalog: new Catalog("sales", { name: catalogName }) });
      const code = new WorkspaceFolder(name, { path: PATH, source }, options);
      const accessControls = [{ groupName: "data", permissionLevel: "CAN_READ" as const }];
      new Permissions("code", { directory: code, accessControls });
      const libraries = [{ file: { path: code.pathOf(file) } }];
      if (hasPipeline) new Pipeline(name, { schema, serverless: true, continuous: true, libraries }, options);
    };
  const stack = await newStack(service);
  await stack.up(program());
  const pipeline = service.pipelines.get("etl");
  expect(pipeline).toMatchObject({ state: "RUNNING", settings: { catalog: "sales", schema: "clean" } });
  pipeline.publish("orders");
  pipeline.stop();

  tree({ "orders.sql": null, "daily.sql": "SELECT 2" }, source);
  const renamed = { catalogName: "shop", file: "daily.sql", name: "stream" };
  const { warnings } = await stack.up(program(renamed));
  expect(warnings).toContainEqual(expect.stringMatching(/"stream" restarts if it is running: .*catalog/));
  expect(service.pipelines.list()).toMatchObject([{ id: pipeline.id, state: "IDLE", tables: ["shop.clean.orders"] }]);
  expect(contents(service, PATH)).toEqual(["daily.sql"]);
  await stack.expectQuiet(program(renamed));

  const refused = await stack.failing.up(program(renamed), { replace: "Pipeline:stream" });
  expect(refused).toMatchObject({ writes: [], errors: [expect.stringContaining("allowReplace: true")] });

  await stack.up(program({ ...renamed, hasPipeline: false }), { replace: "WorkspaceFolder:stream" });
  expect([service.pipelines.list(), service.lostData()]).toEqual([[], []]);
  expect(contents(service, PATH)).toEqual(["daily.sql"]);
  expect(service.grantsAt(PATH).levels).toMatchObject({ data: "CAN_READ" });
});
