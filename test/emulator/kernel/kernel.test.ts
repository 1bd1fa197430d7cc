import { Server } from "node:http";
import { startEmulator } from "../../../src/emulator";
import { emulated, invalid, refused, SPEC } from "../client";

test("it listens on loopback only", async () => {
  const listen = jest.spyOn(Server.prototype, "listen");
  const { emulator } = await emulated();
  const addresses = listen.mock.contexts.map((server) => server.address());
  listen.mockRestore();
  expect(addresses).toEqual([{ address: "127.0.0.1", family: "IPv4", port: Number(new URL(emulator.url).port) }]);
});

test("the log has every request, and refused writes are writes", async () => {
  const { emulator, get, post } = await emulated();
  await get("clusters/list", { page_size: 1 });
  await post("clusters/start", { cluster_id: "none" });
  const common = { workspace: emulator.workspaceId, time: emulator.clock.now() };
  expect(emulator.requests).toMatchObject([
    { ...common, method: "GET", path: "/api/2.1/clusters/list", query: { page_size: "1" }, status: 200 },
    { ...common, method: "POST", body: { cluster_id: "none" }, status: 400 },
  ]);
  expect(emulator.writes()).toEqual(["POST /api/2.1/clusters/start"]);
  emulator.clearLog();
  expect(emulator.requests).toEqual([]);
});

test("bad requests get the service's errors", async () => {
  const { call, get, post } = await emulated();
  const cutShort = { method: "POST", headers: { "content-type": "application/json" }, body: '{"a":' };
  expect(await call("/api/2.1/clusters/create", cutShort)).toEqual(refused("MALFORMED_REQUEST"));
  expect(await post("clusters/create", [])).toEqual(invalid("Invalid request"));
  expect(await post("clusters/start", { cluster_id: null })).toEqual(invalid("Missing required field: cluster_id"));
  expect(await get("clusters/create")).toEqual(refused("ENDPOINT_NOT_FOUND", "GET /api/2.1/clusters/create", 404));
  expect(await get("policy-families/%zz")).toEqual(invalid("Malformed path"));
});

test("integers beyond 2^53 travel exactly", async () => {
  const { emulator, send } = await emulated();
  const body = JSON.stringify(SPEC).replace("{", '{"big":9007199254740993,');
  await send("/api/2.1/clusters/create", { method: "POST", headers: { "content-type": "application/json" }, body });
  expect(emulator.requests[0].body.big).toBe(9007199254740993n);
  expect(await (await send("/api/2.1/clusters/list")).text()).toContain('"big":9007199254740993,');
});

test("workspaces keep their own objects", async () => {
  const { emulator } = await emulated();
  const other = emulator.addWorkspace("gcp");
  other.addCluster({ ...SPEC, node_type_id: "n2-standard-4" });
  expect([emulator.clusters().length, emulator.workspace(other.workspaceId).clusters().length]).toEqual([0, 1]);
});

test("a reset drops objects, faults, log and later settings, and keeps address, credentials and the order of ids", async () => {
  const { emulator, get } = await emulated({ switches: { specAbsent: true } });
  const { env } = emulator;
  const { id } = emulator.addPolicy({ name: "team" });
  await get("clusters/list");
  emulator.inject({ path: /./, fault: { status: 500 } });
  emulator.switches.specAbsent = false;

  emulator.reset();
  expect([emulator.env, emulator.policies(), emulator.requests, emulator.switches.specAbsent]).toEqual([
    env,
    [],
    [],
    true,
  ]);
  expect(emulator.addPolicy({ name: "other" }).id).toBe(id);
  expect((await get("clusters/list")).status).toBe(200);
});

test("a manual clock moves only when told to, and a real one also by itself", async () => {
  const [manual, real] = [(await emulated()).emulator.clock, (await emulated({ clock: "real" })).emulator.clock];
  const now = jest.spyOn(Date, "now").mockReturnValue(0);
  for (const clock of [manual, real]) {
    clock.set(1000);
    clock.advance(10);
  }
  now.mockReturnValue(5);
  const times = [manual.now(), real.now()];
  now.mockRestore();
  expect(times).toEqual([1010, 1015]);
  expect(() => manual.advance(-1)).toThrow("0 or more");
  expect(() => manual.set("soon")).toThrow("not a date");
});

test.each([
  [{ switches: { specAbsnt: true } }, /no switch "specAbsnt".*specAbsent/],
  [{ durations: { start: 1 } }, /no duration "start".*clusterStart/],
  [{ cloud: "AWS" }, 'no cloud "AWS". It has: aws, azure, gcp.'],
  [{ clock: "fake" }, 'no clock "fake". It has: real, manual.'],
])("the option %j is refused with the choices", async (options, message) => {
  await expect(startEmulator(options)).rejects.toThrow(message);
});
