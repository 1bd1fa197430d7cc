import { z } from "zod";
import { isMissing, isShutOut, workspaceClient } from "../../src/api/databricks";
import { LostAnswer } from "../../src/api/errors";
import { path } from "../../src/api/http";
import { cutOff, hang, ok, reply, reset, serve } from "./server";
import { failureOf, instantClock, runtimeWith } from "./setting";

const READ = { method: "GET", path: "/api/read" };
const CREATE = { method: "POST", path: "/api/create", body: {}, once: true };

async function clientOf(answers, config = {}) {
  const server = await serve(...answers);
  const clock = instantClock();
  const runtime = runtimeWith({ DATABRICKS_TOKEN: "dapi-1" }, config, clock);
  return { server, clock, runtime, http: workspaceClient(runtime, { host: server.url }) };
}

const NOT_CARRIED_OUT = [
  ["429", reply(429)],
  ["a throttling code", reply(400, { error_code: "RESOURCE_EXHAUSTED" })],
  ["a workspace that is not ready", reply(400, { message: "There is no worker environment with id 7" })],
  ["the same in HTML", reply(400, "<html><pre>UnknownWorkerEnvironmentException</pre></html>")],
];
const TRANSIENT = [
  ...[408, 500, 502, 503, 504].map((status) => [String(status), reply(status)]),
  ["a timeout inside the service", reply(400, { message: "Timed out after 60 seconds" })],
  ["a dropped connection", reset],
  ["an answer that breaks off", cutOff],
  ["half of the JSON", ok('{"cluster_id": "07')],
];

describe("a read", () => {
  test.each([...NOT_CARRIED_OUT, ...TRANSIENT])("is repeated after %s", async (_what, answer) => {
    const { http, server } = await clientOf([answer, ok({ done: true })]);
    expect((await http.send(READ)).body).toEqual({ done: true });
    expect(server.requests).toHaveLength(2);
  });

  test("is repeated after a timeout", async () => {
    const { http } = await clientOf([hang, ok({ done: true })], { "plumbline:httpTimeoutSeconds": "0.2" });
    expect((await http.send(READ)).body).toEqual({ done: true });
  });

  test.each([400, 403, 404, 409, 501])("is not repeated after %i", async (status) => {
    const { http, server } = await clientOf([reply(status)]);
    await expect(http.send(READ)).rejects.toMatchObject({ status });
    expect(server.requests).toHaveLength(1);
  });
});

describe("a 500", () => {
  test("on a write that is safe to repeat is retried", async () => {
    const { http } = await clientOf([reply(500), ok({ done: true })]);
    expect((await http.send({ ...CREATE, once: false })).body).toEqual({ done: true });
  });

  test("that lasts fails after about a minute, in the service's words", async () => {
    const { http, clock } = await clientOf([reply(500, { message: "no such column" })]);
    const start = clock.now();
    await expect(http.send(READ)).rejects.toThrow("500: no such column");
    expect(clock.now() - start).toBeGreaterThan(60_000);
    expect(clock.now() - start).toBeLessThan(75_000);
  });

  test("is retried after a long time of throttling too", async () => {
    const { http } = await clientOf([...Array(15).fill(reply(429)), reply(500), ok({ done: true })]);
    expect((await http.send(READ)).body).toEqual({ done: true });
  });
});

describe("a create", () => {
  test.each(NOT_CARRIED_OUT)("is repeated after %s", async (_what, answer) => {
    const { http, server } = await clientOf([answer, ok()]);
    await http.send(CREATE);
    expect(server.requests).toHaveLength(2);
  });

  test.each([
    ...TRANSIENT,
    ["501", reply(501)],
    ["an empty 504", reply(504, "")],
    ["a web page", ok("<html>")],
    ["an answer without the id", ok()],
  ])("is not repeated after %s, and says that it may have happened", async (_what, answer) => {
    const { http, server } = await clientOf([answer, ok({ id: "1" })]);
    await expect(http.json(CREATE, z.object({ id: z.string() }))).rejects.toBeInstanceOf(LostAnswer);
    expect(server.requests).toHaveLength(1);
  });

  test("is not repeated after a timeout", async () => {
    const { http, clock } = await clientOf([hang, ok()], { "plumbline:httpTimeoutSeconds": "0.2" });
    await expect(http.send(CREATE)).rejects.toThrow("It is not known whether the call was carried out.");
    expect(clock.sleeps).toEqual([]);
  });

  test("that finds no one listening is tried four times, and surely did not happen", async () => {
    const { http, server, clock } = await clientOf([]);
    await server.close();
    await expect(http.send(CREATE)).rejects.toMatchObject({ code: "ECONNREFUSED" });
    expect(clock.sleeps).toHaveLength(3);
  });

  test("for a host that does not exist fails at once", async () => {
    const { runtime, clock } = await clientOf([]);
    const error = await failureOf(workspaceClient(runtime, { host: "typo.invalid" }).send(CREATE));
    expect([error.code, isShutOut(error), clock.sleeps]).toEqual(["ENOTFOUND", true, []]);
  });
});

describe("pauses", () => {
  test("grow by a second up to ten, and end within five minutes", async () => {
    const { http, clock } = await clientOf([reply(503, { message: "down" })]);
    const start = clock.now();
    await expect(http.send(READ)).rejects.toThrow("503: down");
    expect(clock.sleeps.slice(0, 12).map((pause) => Math.floor(pause / 1000))).toEqual([
      1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10,
    ]);
    expect(clock.now() - start).toBeGreaterThan(289_000);
    expect(clock.now() - start).toBeLessThanOrEqual(300_000);
  });

  test.each([
    [429, { "retry-after": "7" }, 7000],
    [503, { "retry-after": "Tue, 01 Jan 2030 00:00:42 GMT" }, 42_000],
    [429, { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "30" }, 30_000],
  ])("follow a %i with %j", async (status, headers, pause) => {
    const { http, clock } = await clientOf([reply(status, {}, headers), ok()]);
    await http.send(READ);
    expect(clock.sleeps).toEqual([pause]);
  });

  test.each(["soon", "-5"])("are the usual ones after Retry-After: %s", async (value) => {
    const { http, clock } = await clientOf([reply(429, {}, { "retry-after": value }), ok()]);
    await http.send(READ);
    expect(clock.sleeps.map((pause) => Math.floor(pause / 1000))).toEqual([1]);
  });

  test("are not begun if they would outlast the time for retries", async () => {
    const { http, clock } = await clientOf([reply(429, {}, { "retry-after": "3600" })]);
    await expect(http.send(READ)).rejects.toMatchObject({ status: 429 });
    expect(clock.sleeps).toEqual([]);
  });

  test("come to an end though the service always says 0", async () => {
    const { http, server } = await clientOf([reply(429, {}, { "retry-after": "0" })], {
      "plumbline:retryTimeoutSeconds": "1",
    });
    await expect(http.send(READ)).rejects.toMatchObject({ status: 429 });
    expect(server.requests).toHaveLength(15);
  });

  test("for a call's own 'not yet' end at its own deadline", async () => {
    const { http, server } = await clientOf([reply(400, { message: "role" })]);
    const retry = { when: ({ detail }) => detail === "role", forSeconds: 5 };
    await expect(http.send({ ...CREATE, retry })).rejects.toThrow("400: role");
    expect(server.requests).toHaveLength(3);
  });
});

describe("the rate limit", () => {
  test("is shared by the clients of one host, and spares other hosts", async () => {
    const { http, runtime, server, clock } = await clientOf([], { "databricks:rateLimit": "2" });
    await http.send(READ);
    await http.send(READ);
    await workspaceClient(runtime, { host: (await serve()).url }).send(READ);
    expect(clock.sleeps).toEqual([]);

    await workspaceClient(runtime, { host: server.url, auth: { token: "dapi-2" } }).send(READ);
    expect(clock.sleeps).toEqual([1000]);
  });

  test("of one kind of call holds back that kind alone", async () => {
    const { http, clock } = await clientOf([]);
    const quota = { name: "jobs", calls: 1, perSeconds: 60 };
    await http.send({ ...READ, quota });
    await http.send(READ);
    expect(clock.sleeps).toEqual([]);
    await http.send({ ...READ, quota });
    expect(clock.sleeps).toEqual([60_000]);
  });

  test("can hold a call back for longer than it would be retried, and it is retried all the same", async () => {
    const { http } = await clientOf([reply(429), reply(429), ok({ done: true })]);
    const quota = { name: "slow", calls: 1, perSeconds: 600 };
    expect((await http.send({ ...READ, quota })).body).toEqual({ done: true });
  });

  test.each([
    ["plumbline:scimPatchPerMinute", { name: "SCIM patch", calls: 10, perSeconds: 60, isSuspected: true }, 60_000],
    ["plumbline:jobsCreatePerSecond", { name: "jobs/create", calls: 1, perSeconds: 1 }, 1000],
  ])("of one kind of call is set by %s", async (key, quota, window) => {
    const { http, clock } = await clientOf([], { [key]: "2" });
    for (let call = 0; call < 3; call++) await http.send({ ...READ, quota });
    expect(clock.sleeps).toEqual([window]);
  });

  test.each(["0", "-1", "fast", "Infinity"])("cannot be %s", async (value) => {
    const { http } = await clientOf([], { "plumbline:rateLimit": value });
    await expect(http.send(READ)).rejects.toThrow("plumbline:rateLimit must be a number above 0.");
  });
});

test("users' text stays text in a path and in a query", async () => {
  const { http, server } = await clientOf([]);
  const query = { name: "a&b=c #", ids: ["1", "2"], zero: 0, absent: undefined };
  await http.send({ method: "GET", path: path`/api/${"../a?b#c"}`, query });
  expect(server.requests[0].url).toBe("/api/..%2Fa%3Fb%23c?name=a%26b%3Dc+%23&ids=1&ids=2&zero=0");
  for (const name of ["", ".", ".."]) expect(() => path`/api/${name}`).toThrow("cannot be used as an id");
});

test("a link to another host is not followed", async () => {
  const { http, server } = await clientOf([]);
  expect(http.pathOf(`${server.url}/next?page=2`)).toBe("/next?page=2");
  expect(() => http.pathOf("//other.test/next")).toThrow("gave a link to http://other.test, which is not followed");
});

test("a target has one client, and another identity has another", async () => {
  const { http, runtime, server } = await clientOf([]);
  expect(workspaceClient(runtime, { host: `${server.url}/` })).toBe(http);
  expect(workspaceClient(runtime, { host: server.url, auth: { profile: "ci" } })).not.toBe(http);
});

test.each([
  [reply(400, { error_code: "RESOURCE_DOES_NOT_EXIST" }), true],
  [reply(404, { detail: "User not found" }), true],
  [reply(404, { error_code: "ENDPOINT_NOT_FOUND" }), false],
  [reply(404, "<html>nginx</html>"), false],
  [reply(404, ""), false],
])("only the API's own word means that an object is missing (%#)", async (answer, expected) => {
  const { http } = await clientOf([answer]);
  expect(isMissing(await failureOf(http.send(READ)))).toBe(expected);
});
