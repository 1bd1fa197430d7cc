import { gzipSync } from "node:zlib";
import { version } from "../../package.json";
import { exchange, fetchOf } from "../../src/api/exchange";
import { MAX_ANSWER_BYTES } from "../../src/api/limits";
import { hang, ok, reply, serve } from "./server";
import { failureOf, runtimeWith } from "./setting";

const SIGNED = { authorization: "Bearer dapi-0123456789" };
const call = (server, more = {}, runtime = runtimeWith()) =>
  exchange(runtime, { method: "GET", url: new URL("/api/x?sig=hidden", server.url), headers: SIGNED, ...more });

test("calls in a row share their connections", async () => {
  const server = await serve();
  const runtime = runtimeWith();
  for (let count = 0; count < 20; count++) await call(server, {}, runtime);
  // The next call may start a moment before the last one's connection is free.
  expect(server.connections).toBeLessThanOrEqual(2);
  expect(server.requests).toHaveLength(20);
});

test("the user agent names the library first, in the form that Databricks parses", async () => {
  const server = await serve();
  await call(server);
  const words = server.requests[0].headers["user-agent"].split(" ");
  expect(words[0]).toBe(`pulumi-plumbline/${version}`);
  expect(words.filter((word) => !/^[\w.+-]+\/[\w.+-]+$/.test(word))).toEqual([]);
});

test("an int64 keeps every digit, both ways", async () => {
  const server = await serve(
    ok('{"id":9007199254740993,"low":-9223372036854775808,"safe":9007199254740991,"part":0.1}'),
  );
  const { body } = await call(server, { method: "POST", body: { id: 9223372036854775807n } });
  expect(body).toEqual({ id: "9007199254740993", low: "-9223372036854775808", safe: 9007199254740991, part: 0.1 });
  expect(server.requests[0].body).toBe('{"id":9223372036854775807}');
});

test("digits in text, fractions and exponents are not taken for an int64", async () => {
  const big = "12345678901234567890";
  const json = String.raw`{"${big}":"a\" ${big} \\","list":[${big},"\\\"",-${big}],"part":0.${big},"far":${big}e2}`;
  expect((await call(await serve(ok(json)))).body).toEqual({
    [big]: `a" ${big} \\`,
    list: [big, '\\"', `-${big}`],
    part: Number(`0.${big}`),
    far: Number(`${big}e2`),
  });
  await expect(call(await serve(ok(`{"id":${big},"name":"cut`)))).rejects.toThrow("cut off");
});

test('0, false and "" reach the wire, and undefined does not', async () => {
  const server = await serve();
  await call(server, { method: "POST", body: { a: 0, b: false, c: "", d: undefined, e: "žluť 🐎" } });
  expect(server.requests[0]).toMatchObject({
    body: '{"a":0,"b":false,"c":"","e":"žluť 🐎"}',
    headers: { "content-type": "application/json" },
  });
});

test("an empty answer is an empty object, and bytes come as they are", async () => {
  const server = await serve(reply(204, ""), ok(Buffer.from([0, 255, 60])));
  expect((await call(server)).body).toEqual({});
  expect([...(await call(server, { expect: "bytes" })).body]).toEqual([0, 255, 60]);
});

describe("an error gives its status, code and message", () => {
  const spot = { response: { status: { code: 400 }, errors: [{ code: "BAD", message: "too low", field: "min" }] } };
  const arm = { error: { code: "Conflict", message: "busy", details: [{ code: "Locked", message: "a lock" }] } };
  test.each([
    ["the usual form", { error_code: "INVALID_STATE", message: "no", details: [{}] }, "400 INVALID_STATE: no", false],
    ["a numeric code", { error_code: 17, message: "no" }, "400 17: no", false],
    ["no code", { message: "no" }, "400: no", false],
    ["API 1.2", { error: "no" }, "400: no", false],
    ["SCIM", { detail: "taken", status: "409", scimType: "uniqueness" }, "400 uniqueness: taken", false],
    ["OAuth", { error: "invalid_client", error_description: "no" }, "400 invalid_client: no", false],
    ["ARM", arm, "400 Conflict: busy; a lock", false],
    ["Spot", spot, "400 BAD: min: too low", false],
    ["plain text with a code", "MALFORMED_REQUEST: no name\n", "400 MALFORMED_REQUEST: no name", false],
    ["HTML with <pre>", "<html><title>Error</title><pre>  not ready</pre></html>", "400: not ready", true],
    ["HTML with a title", "<html><title>Bad Gateway</title></html>", "400: Bad Gateway", true],
    ["other HTML", "<p>oops</p>", "400: an HTML page", true],
    ["bare text", "upstream connect error", "400: upstream connect error", true],
    ["nothing", "", "400: no reason given", true],
    ["a flood", { message: "x".repeat(30_000) }, "400: a message of 30000 characters", false],
  ])("in %s", async (_form, body, said, isFromGateway) => {
    const server = await serve(reply(400, body));
    expect(await failureOf(call(server))).toMatchObject({
      message: `GET ${server.url}/api/x answered ${said}`,
      status: 400,
      isFromGateway,
    });
  });

  test("less the token that it echoes", async () => {
    const server = await serve(reply(403, { message: "Bearer dapi-0123456789 is no good" }));
    await expect(call(server)).rejects.toThrow("403: Bearer [secret] is no good");
  });
});

test("a sign-in page with status 200 is an error", async () => {
  await expect(call(await serve(ok("<!doctype html>")))).rejects.toThrow("a web page came instead of JSON");
});

test.each([301, 302, 303, 307, 308])("a %i redirect takes nothing to the other host", async (status) => {
  const other = await serve();
  const server = await serve(reply(status, "", { location: `${other.url}/in?code=hidden` }));
  await expect(call(server, { method: "POST", body: {} })).rejects.toThrow(
    `a redirect to ${other.url}/in, which is not followed`,
  );
  expect(other.connections).toBe(0);
});

test("Private Link's redirect is explained", async () => {
  const server = await serve(reply(302, "", { location: "/login.html?error=private-link-validation-error:1" }));
  await expect(call(server)).rejects.toThrow("only over Private Link");
});

test.each([
  ["never starts", hang],
  ["never ends", (response) => response.writeHead(200).write("{")],
])("an answer that %s times out", async (_what, answer) => {
  const server = await serve(answer);
  const runtime = runtimeWith({}, { "databricks:httpTimeoutSeconds": "0.1" });
  expect(await failureOf(call(server, {}, runtime))).toMatchObject({
    code: "ETIMEDOUT",
    message: `GET ${server.url}/api/x got no answer in 0.1 s.`,
  });
});

test("an answer over the limit is refused, however small it is packed", async () => {
  const packed = gzipSync(Buffer.alloc(MAX_ANSWER_BYTES + 1), { level: 1 });
  const server = await serve(reply(200, packed, { "content-encoding": "gzip" }));
  await expect(call(server)).rejects.toThrow("the answer is over the limit of 64 MiB");
});

describe("the fetch that a sign-in library is given", () => {
  const post = (server) => fetchOf(runtimeWith())(server.url, { method: "POST", body: "refresh_token=hidden" });

  test("takes no credential to where a redirect points", async () => {
    const other = await serve();
    const server = await serve(reply(307, "", { location: other.url }));
    await expect(post(server)).rejects.toThrow(`a redirect to ${other.url}, which is not followed`);
    expect(other.connections).toBe(0);
  });

  test("refuses an answer over the limit", async () => {
    const packed = gzipSync(Buffer.alloc(MAX_ANSWER_BYTES + 1), { level: 1 });
    await expect(post(await serve(reply(200, packed, { "content-encoding": "gzip" })))).rejects.toThrow("64 MiB");
  });
});

test("a token with a line break is refused without being quoted", async () => {
  const server = await serve();
  const { message } = await failureOf(call(server, { headers: { authorization: "Bearer dapi-01\n23" } }));
  expect(message).toMatch(/^The authorization header would hold a line break/);
  expect(message).not.toContain("dapi");
  expect(server.connections).toBe(0);
});

describe("an upload", () => {
  const uploading = { method: "PUT", upload: { size: 5, chunks: () => [Buffer.from("bytes")] } };

  test("follows no redirect, so its token stays with the host", async () => {
    const elsewhere = await serve();
    const server = await serve(reply(307, "", { location: `${elsewhere.url}/store?sig=hidden` }));
    const { message } = await failureOf(call(server, uploading));
    expect(message).toContain(`a redirect to ${elsewhere.url}/store, which is not followed`);
    expect(elsewhere.requests).toEqual([]);
  });

  test("is signed, and a refusal keeps its pause and loses the token that it quotes", async () => {
    const server = await serve(reply(429, '{"message":"dapi-0123456789 is busy"}', { "retry-after": "7" }));
    const error = await failureOf(call(server, uploading));
    expect(server.requests).toMatchObject([{ headers: SIGNED, body: "bytes" }]);
    expect(error).toMatchObject({ status: 429, retryAfter: 7000, message: expect.not.stringContaining("dapi-") });
  });
});
