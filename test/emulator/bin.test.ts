import { once } from "node:events";
import { resolve } from "node:path";
import execa from "execa";
import { bin } from "../../package.json";
import { armClient } from "../../src/api/azure/client";
import { accountClient, workspaceClient } from "../../src/api/databricks";
import { Runtime } from "../../src/api/runtime";
import { ArmResources } from "../../src/api/azure/resources";
import { SWITCHES } from "../../src/emulator";
import { ARM_ID, BY_HAND } from "../providers/azure/setting";
import { emulated, SPEC } from "./client";

const BINARY = resolve(__dirname, "../..", bin["plumbline-emulator"]);
const CALLER = { method: "GET", path: "/api/2.0/preview/scim/v2/Me" };
const run = (...flags) => execa(process.execPath, [BINARY, ...flags], { reject: false });

/** Runs the binary while `use` works with what it printed. */
async function whileRunning(flags, use) {
  const child = run(...flags);
  try {
    const printed = await Promise.race([
      once(child.stdout, "data"),
      child.then(({ stderr }) => Promise.reject(new Error(stderr))),
    ]);
    const matching = (line) => Object.fromEntries([...String(printed).matchAll(line)].map((match) => match.slice(1)));
    await use(matching(/^export (\w+)=(.*)$/gm), matching(/^# export (\w+)=(.*)$/gm), String(printed));
  } finally {
    child.kill();
  }
  return child;
}

test("it follows its flags, and ends cleanly on a signal", async () => {
  const flags = ["--cloud", "azure", "--switch", "missingIs404", "--latency", "1", "--node-type", "Standard_X9"];
  const ended = await whileRunning(flags, async (env, optional) => {
    expect(env.DATABRICKS_HOST).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    const statusOf = async (name, body) => {
      const headers = { authorization: `Bearer ${optional.DATABRICKS_TOKEN}`, "content-type": "application/json" };
      const url = `${env.DATABRICKS_HOST}/api/2.1/clusters/${name}`;
      return (await fetch(url, { method: "POST", headers, body: JSON.stringify(body) })).status;
    };
    expect(await statusOf("create", { ...SPEC, node_type_id: "Standard_DS3_v2" })).toBe(200);
    expect(await statusOf("create", { ...SPEC, node_type_id: "Standard_X9" })).toBe(200);
    expect(await statusOf("start", { cluster_id: "none" })).toBe(404);
  });
  expect(ended).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("Listening on") });
});

test("the variables that it prints open the default workspace, the account, Azure and a workspace made there", async () => {
  await whileRunning([], async (env) => {
    const { DATABRICKS_HOST: host, DATABRICKS_ACCOUNT_ID: accountId } = env;
    expect(env).toMatchObject({
      PLUMBLINE_ARM_URL: host,
      AZURE_AUTHORITY_HOST: `${host}/entra`,
      PLUMBLINE_SPOT_URL: host,
    });
    const runtime = new Runtime({ env });
    const arm = new ArmResources(armClient(runtime, undefined));
    await arm.create(ARM_ID, BY_HAND);
    let workspaceId;
    while (!workspaceId) ({ workspaceId } = (await arm.get(ARM_ID)).properties);

    const answers = await Promise.all([
      workspaceClient(runtime, undefined).send(CALLER),
      workspaceClient(runtime, { host, workspaceId, azureResourceId: ARM_ID }).send(CALLER),
      accountClient(runtime, { accountId }).send({ method: "GET", path: `/api/2.0/accounts/${accountId}/workspaces` }),
    ]);
    const client = { userName: env.DATABRICKS_CLIENT_ID };
    expect(answers.map(({ body }) => body)).toMatchObject([client, client, [{}, {}]]);
  });
});

test("the metastore whose id it prints is the account's, and the default workspace's", async () => {
  await whileRunning([], async (env, _optional, printed) => {
    const metastore_id = /^# The id of the metastore: (\S+)$/m.exec(printed)?.[1];
    const { DATABRICKS_ACCOUNT_ID: accountId } = env;
    const runtime = new Runtime({ env });
    const answers = await Promise.all([
      workspaceClient(runtime, undefined).send({ method: "GET", path: "/api/2.1/unity-catalog/metastore_summary" }),
      accountClient(runtime, { accountId }).send({ method: "GET", path: `/api/2.0/accounts/${accountId}/metastores` }),
    ]);
    expect(answers.map(({ body }) => body)).toMatchObject([{ metastore_id }, { metastores: [{ metastore_id }] }]);
  });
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
