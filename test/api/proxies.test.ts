import { exchange } from "../../src/api/exchange";
import { serve } from "./server";
import { failureOf, runtimeWith } from "./setting";

const get = (env, url, more = {}) =>
  exchange(runtimeWith(env), {
    method: "GET",
    url: new URL(url),
    headers: { authorization: "Bearer dapi-1" },
    ...more,
  });

test.each([
  ["HTTPS_PROXY", "http://"],
  ["https_proxy", "http://"],
  ["HTTPS_PROXY", ""],
])("%s=%s… is asked for a tunnel, with its own password and without the token", async (name, scheme) => {
  const proxy = await serve();
  const env = { [name]: `${scheme}ada:p%40ss@127.0.0.1:${proxy.port}` };

  const { message } = await failureOf(get(env, "https://etl.corp.test/api"));

  expect(proxy.tunnels).toMatchObject([
    { url: "etl.corp.test:443", headers: { "proxy-authorization": `Basic ${btoa("ada:p@ss")}` } },
  ]);
  expect(JSON.stringify(proxy.tunnels)).not.toContain("dapi");
  expect(message).toMatch(/Proxy response \(403\)/);
  expect(message).not.toMatch(/p(%40|@)ss/);
});

test.each([
  ["etl.corp.test", true],
  [".corp.test", true],
  ["other.test, *.CORP.test", true],
  ["*", true],
  ["orp.test", false],
  ["etl.corp.test:1", false],
])("with NO_PROXY=%s, going direct is %s", async (NO_PROXY, isDirect) => {
  const [proxy, server] = [await serve(), await serve()];
  // The server speaks no TLS, so the call fails either way. What counts is who is called.
  await failureOf(get({ HTTPS_PROXY: proxy.url, NO_PROXY }, `https://etl.corp.test:${server.port}`));
  expect([server.connections, proxy.connections]).toEqual(isDirect ? [1, 0] : [0, 1]);
});

test("loopback, and an address that only this machine can reach, skip the proxy", async () => {
  const [proxy, server] = [await serve(), await serve()];
  const env = { HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url };
  await get(env, server.url);
  await get(env, `http://identity.test:${server.port}`, { noProxy: true });
  expect([server.requests.length, proxy.connections]).toEqual([2, 0]);
});

test.each(["http://ada:hunter2#@127.0.0.1", "ftp://ada:hunter2@127.0.0.1"])(
  "the proxy %s is refused by name, and not quoted",
  async (HTTPS_PROXY) => {
    const { message } = await failureOf(get({ HTTPS_PROXY }, "https://etl.corp.test"));
    expect(message).toMatch(/^HTTPS_PROXY is not an address such as/);
    expect(message).not.toContain("hunter2");
  },
);
