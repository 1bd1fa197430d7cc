import _ from "lodash";
import { SMALL_CLUSTER } from "../../contract/subjects/compute.js";
import { DirectStack, emulated } from "../../direct/index.js";
import { etl } from "./setting.js";

const service = emulated();
const callsTo = ({ requests }, name: string) => requests.filter(({ path }) => path.endsWith(name));
const many =
  (count: number, args = {}) =>
  (declare) =>
    Promise.all(_.times(count, (index) => declare("Cluster", `c${index}`, { ...SMALL_CLUSTER, ...args })));

test("10,000 job clusters add no calls to a create, to polls or to a refresh", async () => {
  service.addJobClusters(10_000);
  const created = await new DirectStack(service).up(etl());
  expect(callsTo(created, "clusters/list").length).toBeLessThanOrEqual(3);
  expect(created.requests.length).toBeLessThanOrEqual(10);

  const stack = new DirectStack(service);
  const sources = callsTo(await stack.up(many(5)), "clusters/list").map(
    ({ query }) => query["filter_by.cluster_sources"],
  );
  expect(_.uniqWith(sources, _.isEqual)).toEqual([["UI", "API"]]);
  expect((await stack.expectQuiet(many(5))).requests.length).toBeLessThanOrEqual(10);
});

test("a refresh of five clusters with libraries does without the list of all statuses", async () => {
  const program = many(5, { libraries: [{ pypi: { package: "polars" } }] });
  const stack = new DirectStack(service);
  await stack.up(program);

  const result = await stack.expectQuiet(program);

  expect(callsTo(result, "all-cluster-statuses")).toEqual([]);
  expect(result.requests).toHaveLength(6);
});

test("when the list of all library statuses fails, single reads are used for the rest of the run", async () => {
  service.addJobClusters(1001, { libraries: ["a", "b", "c", "d", "e"] });
  const program = many(6, { libraries: [{ pypi: { package: "polars" } }] });
  const stack = new DirectStack(service);
  for (const result of [await stack.up(program), await stack.expectQuiet(program)]) {
    expect(callsTo(result, "all-cluster-statuses")).toMatchObject([{ status: 400 }]);
  }
});

test.each([
  ["a resize", { numWorkers: 3 }],
  ["an edit", { sparkConf: { a: "1" } }],
  ["an install", { libraries: [{ pypi: { package: "polars" } }, { pypi: { package: "numpy" } }] }],
])("the polls after %s are used to read it back", async (_name, change) => {
  Object.assign(service.durations, { clusterStart: 0, clusterResize: 0, libraryInstall: 0 });
  const libraries = [{ pypi: { package: "polars" } }];
  const stack = new DirectStack(service);
  await stack.up(etl({ libraries }));
  const result = await stack.up(etl({ libraries, ...change }));
  expect(callsTo(result, "clusters/get")).toHaveLength(2);
  expect(callsTo(result, "cluster-status").length).toBeLessThanOrEqual(2);
});
