import { startEmulator } from "../../src/emulator";

const running = [];
afterEach(() => Promise.all(running.splice(0).map((emulator) => emulator.close())));

export const SPEC = {
  cluster_name: "etl",
  spark_version: "15.4.x-scala2.12",
  node_type_id: "i3.xlarge",
  num_workers: 2,
};
export const MINUTE = 60_000;

/** An emulator on a manual clock, closed after the test, and plain HTTP calls to it. */
export async function emulated(options = {}) {
  const emulator = await startEmulator({ clock: "manual", ...options });
  running.push(emulator);
  const send = (path, { headers = {}, ...init } = {}) =>
    fetch(emulator.url + path, { ...init, headers: { authorization: `Bearer ${emulator.token}`, ...headers } });
  const call = async (path, init = {}) => {
    const response = await send(path, init);
    return { status: response.status, body: JSON.parse(await response.text()) };
  };
  const api = (name) => `/api/${name.startsWith("clusters/") ? "2.1" : "2.0"}/${name}`;
  const get = (name, query = {}) => call(`${api(name)}?${new URLSearchParams(query)}`);
  const post = (name, body) =>
    call(api(name), { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });
  const settle = () => emulator.clock.advance(MINUTE);
  const read = async (cluster_id) => (await get("clusters/get", { cluster_id })).body;
  /** Creates a cluster, lets it start, and gives its id. */
  const launch = async (fields = {}) => {
    const { status, body } = await post("clusters/create", { ...SPEC, ...fields });
    if (status !== 200) throw new Error(body.message);
    settle();
    return body.cluster_id;
  };
  return { emulator, send, call, get, post, settle, read, launch };
}

export const refused = (error_code, message = "", status = 400) => ({
  status,
  body: { error_code, message: expect.stringContaining(message) },
});
export const invalid = (message) => refused("INVALID_PARAMETER_VALUE", message);
export const OK = { status: 200, body: {} };
