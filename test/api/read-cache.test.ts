import { setImmediate } from "node:timers/promises";
import _ from "lodash";
import { ReadCache } from "../../src/api/read-cache";
import { librariesOf } from "../../src/api/compute/libraries";
import { workspaceClient } from "../../src/api/databricks";
import { allPages } from "../../src/api/pages";
import { ok, reply, reset, serve } from "./server";
import { instantClock, runtimeWith } from "./setting";

const IDS = _.times(8, String);
const REFRESH = { phase: "read" };

describe.each([
  ["403", reply(403), 5],
  ["a lasting 500", reply(500), 5],
  ["a lasting 503", reply(503), 5],
  ["dropped connections", reset, 5],
  ["an answer of another shape", ok({ statuses: 1 }), 5],
  ["lasting throttling", reply(429), 65],
])("when the list of all library statuses fails with %s", (_what, failure, seconds) => {
  test.each([
    ["a refresh", (cache, id) => cache.read(id, REFRESH)],
    ["fresh reads", (cache, id) => cache.fresh(id)],
    ["polls", (cache, id) => cache.poll(id)],
  ])("single reads are used for %s soon, and for the rest of the run", async (_use, read) => {
    const isList = ({ url }) => url.includes("all-cluster-statuses");
    const server = await serve((response, request) =>
      (isList(request) ? failure : ok({ cluster_id: request.url.split("=")[1] }))(response),
    );
    const clock = instantClock();
    const start = clock.now();
    const runtime = runtimeWith({ DATABRICKS_TOKEN: "dapi-1" }, { "plumbline:rateLimit": "1000" }, clock);
    const { cache } = librariesOf(workspaceClient(runtime, { host: server.url }));
    const readAll = async () => _.map(await Promise.all(IDS.map((id) => read(cache, id))), "cluster_id");

    expect(await readAll()).toEqual(IDS);
    expect(clock.now() - start).toBeLessThanOrEqual(seconds * 1000);
    expect(server.requests.splice(0).some(isList)).toBe(true);

    expect(await readAll()).toEqual(IDS);
    expect(server.requests.filter(isList)).toEqual([]);
  });
});

describe("with a list that fails", () => {
  const fail = () => Promise.reject(new Error("no list"));
  const cacheOf = (source = {}) =>
    new ReadCache(runtimeWith(), { one: async (id) => ({ id }), all: fail, idOf: ({ id }) => id, ...source });
  const isFirst = ({ id }) => id === "0";

  test("of busy objects, polls go on", async () => {
    const busy = jest.fn(fail);
    const cache = cacheOf({ busy, pageSize: 100 });
    const pollAll = async () => _.map(await Promise.all(IDS.map((id) => cache.poll(id))), "id");
    expect([await pollAll(), await pollAll()]).toEqual([IDS, IDS]);
    expect(busy).toHaveBeenCalledTimes(1);
  });

  test("a find falls back to its search", async () => {
    const all = jest.fn(fail);
    const cache = cacheOf({ all });
    const find = () => cache.find(isFirst, { skipCache: false, search: async () => [{ id: "0" }, { id: "1" }] });
    expect([...(await Promise.all(IDS.map(find))), await find()]).toEqual(_.times(9, () => ["0"]));
    expect(all).toHaveBeenCalledTimes(1);
  });

  test("whatever has no other way to its answer fails", async () => {
    const cache = cacheOf();
    await Promise.all(IDS.map((id) => cache.read(id, REFRESH)));
    await expect(cache.find(isFirst, { skipCache: false })).rejects.toThrow("no list");
    await expect(cache.find(isFirst, { skipCache: true })).rejects.toThrow("no list");
    await expect(cache.all()).rejects.toThrow("no list");
  });

  test("only when it is given up on early, a find that was waiting for it lists again", async () => {
    const cache = cacheOf({ all: async ({ isOptional }) => (isOptional ? fail() : [{ id: "0" }]) });
    const reads = IDS.map((id) => cache.read(id, REFRESH));
    expect(await cache.find(isFirst, { skipCache: false })).toEqual(["0"]);
    expect(_.map(await Promise.all(reads), "id")).toEqual(IDS);
  });
});

test("a refresh shares its single read of an object, until a deploy works on that object", async () => {
  let version = 0;
  const cache = new ReadCache(runtimeWith({}), { one: (id) => Promise.resolve({ id, version }), idOf: ({ id }) => id });
  await cache.read("a", REFRESH);
  version = 1;
  expect(await cache.read("a", REFRESH)).toMatchObject({ version: 0 });

  await cache.read("a", { phase: "update" });
  version = 2;
  expect(await cache.read("a", REFRESH)).toMatchObject({ version: 2 });
});

describe("a refresh of many objects", () => {
  const one = jest.fn(async (id) => ({ id, from: "a single read" }));
  const listed = (ids) => ids.map((id) => ({ id, from: "the list" }));
  afterEach(() => one.mockClear());

  /** A list whose first page holds half of the objects, and whose second comes as the test says. */
  function pagedCache(secondPage) {
    const fetchPage = async (token) =>
      token ? { items: await secondPage } : { items: listed(IDS.slice(0, 4)), next: "2" };
    const all = (_options, onPage) => allPages("things", fetchPage, onPage);
    return new ReadCache(runtimeWith(), { one, all, idOf: ({ id }) => id, pageSize: 4 });
  }

  test("makes no single read, though its reads are asked for one after another", async () => {
    const cache = pagedCache(listed(IDS.slice(4)));
    const reads = [];
    for (const id of IDS) {
      reads.push(cache.read(id, REFRESH));
      await new Promise((resolve) => process.nextTick(resolve));
    }
    expect(await Promise.all(reads)).toEqual(listed(IDS));
    expect(one).not.toHaveBeenCalled();
  });

  test("answers from the first page while the second is under way, and looks for what no page has", async () => {
    let send;
    const cache = pagedCache(new Promise((resolve) => (send = resolve)));
    const reads = IDS.map((id) => cache.read(id, REFRESH));
    expect(await Promise.all(reads.slice(1, 4))).toEqual(listed(IDS.slice(1, 4)));
    expect(one).not.toHaveBeenCalled();
    // The refresh must not end before its list does.
    expect(await Promise.race([reads[0], setImmediate("waiting")])).toBe("waiting");

    const again = cache.read("4", REFRESH);
    send(listed(["4", "5", "6"]));
    expect(await Promise.all([...reads, again])).toEqual([
      ...listed(IDS.slice(0, 7)),
      { id: "7", from: "a single read" },
      ...listed(["4"]),
    ]);
  });

  test("reads singly once a page has failed", async () => {
    const cache = pagedCache({ then: (_resolve, reject) => setImmediate(new Error("no second page")).then(reject) });
    expect(_.map(await Promise.all(IDS.map((id) => cache.read(id, REFRESH))), "id")).toEqual(IDS);
    expect(_.map(one.mock.calls, 0).sort()).toEqual(["0", "4", "5", "6", "7"]);
    expect(await cache.read("1", REFRESH)).toEqual({ id: "1", from: "a single read" });
  });

  test("does not go by the list for an object that a deploy has worked on since", async () => {
    const cache = pagedCache(listed(IDS.slice(4)));
    await Promise.all(IDS.map((id) => cache.read(id, REFRESH)));
    await cache.fresh("1");
    const found = await Promise.all(["1", "2"].map((id) => cache.read(id, REFRESH)));
    expect(_.map(found, "from")).toEqual(["a single read", "the list"]);
  });
});
