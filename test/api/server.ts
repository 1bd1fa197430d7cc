import dns from "node:dns";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const running = [];

// No name is ever looked up: those under `.test` are this machine, and no other exists.
beforeEach(() => {
  const { lookup } = dns;
  jest.spyOn(dns, "lookup").mockImplementation((name, options, done) => {
    if (name === "127.0.0.1" || name.endsWith(".test")) return lookup("127.0.0.1", options, done);
    process.nextTick(done, Object.assign(new Error(`getaddrinfo ENOTFOUND ${name}`), { code: "ENOTFOUND" }));
  });
});

afterEach(() => {
  jest.restoreAllMocks();
  return Promise.all(running.splice(0).map((server) => server.close()));
});

/** An answer. A body that is not text or bytes is sent as JSON. */
export const reply =
  (status, body = {}, headers = {}) =>
  (response) =>
    response
      .writeHead(status, headers)
      .end(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
export const ok = (body = {}) => reply(200, body);
export const reset = (response) => response.destroy();
export const hang = () => {};
export const cutOff = (response) =>
  response.writeHead(200, { "content-length": 99 }).write('{"id":', () => response.destroy());

/** A server on loopback that gives these answers in turn, and the last from then on. As a proxy, it opens no tunnel. */
export async function serve(...answers) {
  const seen = { requests: [], tunnels: [], connections: 0 };
  const server = createServer(async (incoming, response) => {
    const { method, url, headers } = incoming;
    const request = { method, url, headers, body: await text(incoming) };
    const count = seen.requests.push(request);
    (answers[count - 1] ?? answers.at(-1) ?? ok())(response, request);
  });
  server.on("connection", () => seen.connections++);
  server.on("connect", ({ url, headers }, socket) => {
    seen.tunnels.push({ url, headers });
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  running.push({ close });
  return Object.assign(seen, { url: `http://127.0.0.1:${port}`, port, close });
}
