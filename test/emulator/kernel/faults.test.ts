import { emulated, OK, refused, SPEC } from "../client";

const CREATE = "/api/2.1/clusters/create";
const ZONES = "/api/2.1/clusters/list-zones";

test.each([
  ["reset", 0, undefined],
  ["lostAnswer", 1, undefined],
  ["cutOff", 1, 200],
])("%s breaks the connection and leaves %i clusters", async (fault, made, status) => {
  const { emulator, post } = await emulated();
  emulator.inject({ path: CREATE, fault });
  await expect(post("clusters/create", SPEC)).rejects.toThrow(/fetch failed|terminated/);
  expect([emulator.clusters().length, emulator.requests[0].status]).toEqual([made, status]);
});

test.each([
  ["hangBefore", 0],
  ["hangAfter", 1],
])("%s never answers, leaves %i clusters, and does not hold up closing", async (fault, made) => {
  const { emulator, get, post } = await emulated();
  emulator.inject({ path: CREATE, fault });
  const outcome = post("clusters/create", SPEC).catch(() => "dropped");
  while (emulator.writes().length === 0) await get("clusters/list-zones");
  expect(emulator.clusters()).toHaveLength(made);
  await emulator.close();
  expect(await outcome).toBe("dropped");
});

test("a status fault has its usual code, and is carried out only if asked", async () => {
  const { emulator, post } = await emulated();
  emulator.inject({ path: CREATE, fault: { status: 429 } });
  emulator.inject({ path: CREATE, fault: { status: 504, carriedOut: true } });
  expect(await post("clusters/create", SPEC)).toEqual(refused("REQUEST_LIMIT_EXCEEDED", "Too Many Requests", 429));
  expect(emulator.clusters()).toHaveLength(0);
  expect((await post("clusters/create", SPEC)).status).toBe(504);
  expect(emulator.clusters()).toHaveLength(1);
});

test.each([
  ["standard", '{"error_code":"BUSY","message":"a < b"}'],
  ["numericCode", '{"error_code":503,"message":"a < b"}'],
  ["noCode", '{"message":"a < b"}'],
  ["legacy", '{"error":"a < b"}'],
  ["scim", '{"detail":"a < b","status":"503","scimType":"BUSY"}'],
  ["text", "BUSY: a < b"],
  ["html", expect.stringContaining("<pre>a &lt; b</pre>")],
  ["empty", ""],
])("an error comes in the form %s", async (form, body) => {
  const { emulator, send } = await emulated();
  emulator.inject({ path: ZONES, fault: { status: 503, code: "BUSY", message: "a < b", form, retryAfter: 0 } });
  const response = await send(ZONES);
  expect([response.status, response.headers.get("retry-after"), await response.text()]).toEqual([503, "0", body]);
});

test("a sign-in page and a redirect stand in for the answer", async () => {
  const { emulator, send } = await emulated();
  emulator.inject({ path: CREATE, fault: "htmlPage" });
  emulator.inject({ path: CREATE, fault: { redirect: "/login.html" } });
  const answer = async (header) => {
    const { status, headers } = await send(CREATE, { method: "POST", body: JSON.stringify(SPEC), redirect: "manual" });
    return [status, headers.get(header)];
  };
  expect(await answer("content-type")).toEqual([200, "text/html"]);
  expect(await answer("location")).toEqual([302, "/login.html"]);
  expect(emulator.clusters()).toEqual([]);
});

test("a fault strikes by method, path and count, until it is cleared", async () => {
  const { emulator, send } = await emulated();
  emulator.inject({ method: "post", path: ZONES, times: Infinity, fault: { status: 400 } });
  emulator.inject({ method: "get", path: /list-z/g, skip: 1, times: 2, fault: { status: 500 } });
  const statuses = [];
  for (let i = 0; i < 4; i++) statuses.push((await send(`${ZONES}?a=1`)).status);
  expect(statuses).toEqual([200, 500, 500, 200]);

  emulator.inject({ path: ZONES, times: Infinity, fault: "reset" });
  emulator.clearFaults();
  expect((await send(ZONES)).status).toBe(200);
});

test("callbacks stage a race around a request", async () => {
  const { emulator, post } = await emulated();
  const cluster = emulator.addCluster(SPEC);
  const resize = () => post("clusters/resize", { cluster_id: cluster.id, num_workers: 1 });
  emulator.inject({ path: /resize/, fault: { before: () => cluster.stop(), after: () => cluster.start() } });
  expect(await resize()).toEqual(refused("INVALID_STATE", "Terminated"));
  expect(await resize()).toEqual(OK);
});

test.each([
  [{ path: "clusters/create", fault: "reset" }, "matches no request"],
  [{ path: `${ZONES}?a=1`, fault: "reset" }, "without its query"],
  [{ path: ZONES, fault: "lost" }, 'no fault "lost". It has: reset, lostAnswer'],
  [{ path: ZONES, fault: { code: "BUSY" } }, "does nothing"],
])("%j could never strike, and is refused", async (injection, message) => {
  const { emulator } = await emulated();
  expect(() => emulator.inject(injection)).toThrow(message);
});
