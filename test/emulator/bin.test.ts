import { once } from "node:events";
import { resolve } from "node:path";
import execa from "execa";
import { bin } from "../../package.json";
import { SWITCHES } from "../../src/emulator";
import { emulated, SPEC } from "./client";

const BINARY = resolve(__dirname, "../..", bin["plumbline-emulator"]);
const run = (...flags) => execa(process.execPath, [BINARY, ...flags], { reject: false });

test("it prints the variables that reach it, follows its flags, and ends cleanly on a signal", async () => {
  const child = run("--cloud", "azure", "--switch", "missingIs404", "--latency", "1");
  try {
    const printed = await Promise.race([
      once(child.stdout, "data"),
      child.then(({ stderr }) => Promise.reject(new Error(stderr))),
    ]);
    const env = Object.fromEntries(
      [...String(printed).matchAll(/^export (\w+)=(.*)$/gm)].map((match) => match.slice(1)),
    );
    expect(env.DATABRICKS_HOST).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    const statusOf = async (name, body) => {
      const headers = { authorization: `Bearer ${env.DATABRICKS_TOKEN}`, "content-type": "application/json" };
      const url = `${env.DATABRICKS_HOST}/api/2.1/clusters/${name}`;
      return (await fetch(url, { method: "POST", headers, body: JSON.stringify(body) })).status;
    };
    expect(await statusOf("create", { ...SPEC, node_type_id: "Standard_DS3_v2" })).toBe(200);
    expect(await statusOf("start", { cluster_id: "none" })).toBe(404);
  } finally {
    child.kill();
  }
  expect(await child).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("Listening on") });
});

test("it describes every switch", async () => {
  const { stdout } = await run("--list-switches");
  expect(stdout.split("\n").map((line) => line.trim())).toEqual(Object.entries(SWITCHES).flat());
});

test("a bad flag or a port in use gets one line that says what to do", async () => {
  const { port } = new URL((await emulated()).emulator.url);
  for (const [flags, message] of [
    [["--port", port], `Port ${port} is in use. Give another`],
    [["--port", "65536"], "Give a whole number, 0 to 65535"],
    [["--switch", "odd"], 'no switch "odd". It has: '],
  ]) {
    const { exitCode, stdout, stderr } = await run(...flags);
    expect([exitCode, stdout, stderr.split("\n")]).toEqual([1, "", [expect.stringContaining(message)]]);
  }
});
