import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import execa from "execa";
import _ from "lodash";
import { type ClusterHandle, type Emulator, startEmulator } from "../../src/emulator/index.js";
import { addObjects, inventory } from "./estate.js";

// Runs `npm run test:live` against an emulator, and checks from the emulator's side what it left and what it cost.

/** Creates and restarts too. The manual gives this number. */
const STARTS = 14;
const ANOTHER_RUN = "plumbline-live-00000000-";
const home = mkdtempSync(join(tmpdir(), "plumbline-live-"));

/** In a process group of its own, as in a terminal, and with nothing of the developer's that could lead elsewhere. */
function testLive(env: object, ...args: string[]) {
  return execa("npm", ["run", "--silent", "test:live", "--", ...args], {
    env: { PATH: process.env.PATH, HOME: home, npm_config_update_notifier: "false", ...env },
    extendEnv: false,
    detached: true,
    reject: false,
    all: true,
  });
}

async function rehearse(service: Emulator): Promise<void> {
  const env = { DATABRICKS_HOST: service.url, DATABRICKS_TOKEN: service.token, DATABRICKS_RATE_LIMIT: "1000" };
  for (const name of ["etl", "plumbline-live-11111111-etl", `copy-of-${ANOTHER_RUN}etl`]) addObjects(service, name);
  const before = inventory(service);
  const check = async (what: string, ending: ReturnType<typeof testLive>, isSuccess: boolean, said: RegExp) => {
    const { failed, all = "" } = await ending;
    assert.equal(!failed, isSuccess, `${what}:\n${all}`);
    assert.match(all, said);
    assert.deepEqual(inventory(service), before);
    console.log(`Rehearsed: ${what}`);
  };

  await check("no credentials", testLive({}), false, /No credentials are set/);
  await check("a wrong token", testLive({ ...env, DATABRICKS_TOKEN: "wrong" }), false, /DATABRICKS_TOKEN/);
  await check("half a prefix", testLive(env, "--clean", "plumbline-live-"), false, /not the prefix of a run/);

  addObjects(service, `${ANOTHER_RUN}etl`);
  await check("cleaning after a kill", testLive(env, "--clean", ANOTHER_RUN), true, /Nothing of that name is left/);

  service.inject({ path: "/api/2.0/policies/clusters/edit", fault: { status: 400 } });
  await check("a failure", testLive(env, "--only", "ClusterPolicy"), false, /FAIL {2}only what you declared is yours/);

  const interrupted = testLive(env, "--only", "Cluster");
  const pressCtrlC = () => void process.kill(-Number(interrupted.pid), "SIGINT");
  service.inject({ path: "/api/2.1/clusters/create", fault: { before: pressCtrlC } });
  await check("Ctrl-C inside a create", interrupted, false, /Interrupted[^]*Nothing of that name is left/);

  const clusters = new Map<string, ClusterHandle>();
  const noteClusters = () => service.clusters().forEach((cluster) => clusters.set(cluster.id, cluster));
  service.inject({ path: "/api/2.1/clusters/create", times: Infinity, fault: { after: noteClusters } });
  const others = _.map(service.clusters(), "id");
  const whole = testLive(env);
  whole.all?.pipe(process.stdout);
  await check("a whole run", whole, true, /The closest emulator: plumbline-emulator --cloud aws\n/);
  assert.ok(!(await whole).all?.includes(service.token));
  const made = [...clusters.values()].filter(({ id }) => !others.includes(id));
  assert.equal(
    _.sumBy(made, ({ starts, restarts }) => 1 + starts + restarts),
    STARTS,
  );
}

async function main(): Promise<void> {
  // Slow enough for a probe to find a cluster between two states.
  const service = await startEmulator({ durations: { clusterStart: 1000, clusterTerminate: 1000 } });
  try {
    await rehearse(service);
  } finally {
    await service.close();
    rmSync(home, { recursive: true });
  }
}

void main();
