import _ from "lodash";
import { emulated } from "../../direct/index.js";
import { callsOf, deployed, etl, IN_CATALOG, ONE_PIPELINE } from "./setting.js";

const service = emulated({ metastore: true });
const TABLE = "main.default.orders";
const tables = () => _.map(service.tables.list(), "name").filter((name) => name === TABLE);

async function withTable(args = {}) {
  const made = await deployed(service, { ...IN_CATALOG, ...args });
  made.pipeline.publish("orders");
  return made;
}

test("a removal keeps the tables, and says so", async () => {
  const { stack } = await withTable();

  const { infos } = await stack.destroy();

  expect([service.pipelines.list(), tables(), service.lostData()]).toEqual([[], [TABLE], []]);
  expect(infos).toEqual([expect.stringContaining("tables that it published stay")]);
});

test("forceDestroy drops them", async () => {
  const { stack } = await withTable({ forceDestroy: true });

  await stack.destroy();

  expect([tables(), _.map(service.lostData(), "name")]).toEqual([[], [TABLE]]);
});

test("a refusal to keep the tables never leads to a delete that drops them", async () => {
  const { stack } = await withTable();
  service.inject({ method: "DELETE", path: ONE_PIPELINE, fault: { status: 400 } });

  const result = await stack.failing.destroy();

  expect([callsOf(result), tables()]).toEqual([["DELETE"], [TABLE]]);
  expect(result.errors).toEqual([expect.stringContaining("forceDestroy: true")]);
});

test.each([false, true])("one that someone deleted is gone, and is made again (still read: %s)", async (isRead) => {
  service.switches.deletedPipelineIsRead = isRead;
  const { stack, pipeline } = await deployed(service);
  pipeline.delete();

  expect((await stack.up(etl(), { refresh: true })).changes).toEqual({ etl: "create" });
});

const source = (connectionName) => ({ libraries: undefined, ingestionDefinition: { connectionName } });

test.each([
  ["catalog", {}, IN_CATALOG],
  ["storage", IN_CATALOG, { storage: "s3://lake/etl" }],
  ["ingestionDefinition.connectionName", source("crm"), source("erp")],
])("a change of %s needs allowReplace", async (field, before, after) => {
  const { stack, pipeline } = await deployed(service, before);

  const { errors } = await stack.failing.preview(etl(after));
  const result = await stack.up(etl({ ...after, allowReplace: true }));

  expect(errors).toEqual([expect.stringMatching(`because .*${field}.* changed .*set allowReplace: true`)]);
  expect(callsOf(result)).toEqual(["DELETE", "POST"]);
  expect(service.pipelines.get("etl").id).not.toBe(pipeline.id);
});

test.each([
  { before: false, after: false, left: [TABLE] },
  { before: false, after: true, left: [TABLE] },
  { before: true, after: false, left: [TABLE] },
  { before: true, after: true, left: [] },
])("a forced replacement with forceDestroy $before and then $after leaves $left", async ({ before, after, left }) => {
  const { stack } = await withTable({ forceDestroy: before });

  const { changes } = await stack.up(etl({ ...IN_CATALOG, forceDestroy: after, allowReplace: true }), {
    replace: "etl",
  });

  expect([changes, tables()]).toEqual([{ etl: "replace" }, left]);
});
