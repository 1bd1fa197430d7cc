import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import execa from "execa";
import { DURATIONS, type Emulator, startEmulator } from "../../src/emulator/index.js";
import { addObjects, addSecurables, inventory } from "./estate.js";

export const ANOTHER_RUN = "plumbline-live-00000000-";

/** Long enough for the system's properties to appear. With no switch on, nothing else in the emulator comes late. */
const SETTLE_SECONDS = (1.5 * DURATIONS.catalogSystemProperties) / 1000;

/** The emulator does not limit reads, and the client would otherwise wait for most of a minute. */
const PACE = ["--settle", String(SETTLE_SECONDS), "--scim-reads", "60000"];

type Running = execa.ExecaChildProcess;

/** An emulator that holds others' objects, which every run of `npm run test:live` against it must leave as they were. */
export class EmulatedWorkspace {
  readonly env: Readonly<Record<string, string>>;
  private readonly before: unknown;

  static async run(story: (emulated: EmulatedWorkspace) => Promise<unknown>): Promise<void> {
    // Slow enough for a probe to find a cluster between two states.
    const service = await startEmulator({
      metastore: true,
      durations: { clusterStart: 1000, clusterTerminate: 1000, warehouseStart: 1000 },
    });
    const home = mkdtempSync(join(tmpdir(), "plumbline-live-"));
    try {
      await story(new EmulatedWorkspace(service, home));
    } finally {
      await service.close();
      rmSync(home, { recursive: true });
    }
  }

  private constructor(
    readonly service: Emulator,
    private readonly home: string,
  ) {
    this.env = { DATABRICKS_HOST: service.url, DATABRICKS_TOKEN: service.token, DATABRICKS_RATE_LIMIT: "1000" };
    for (const name of ["etl", "plumbline-live-11111111-etl", `copy-of-${ANOTHER_RUN}etl`]) {
      addObjects(service, name);
      addSecurables(service, name);
    }
    service.externalLocations.get("etl").grant("deployer@example.com", "CREATE_MANAGED_STORAGE");
    this.before = inventory(service);
  }

  /** In a process group of its own, as in a terminal, and with nothing of the developer's that could lead elsewhere. */
  start(args: readonly string[], env = this.env): Running {
    return execa("npm", ["run", "--silent", "test:live", "--", ...PACE, ...args], {
      env: { PATH: process.env.PATH, HOME: this.home, npm_config_update_notifier: "false", ...env },
      extendEnv: false,
      detached: true,
      reject: false,
      all: true,
    });
  }

  /** Presses Ctrl-C while the run's first POST to this path is under way. */
  interrupted(args: readonly string[], path: string): Running {
    const running = this.start(args);
    const pressCtrlC = () => void process.kill(-Number(running.pid), "SIGINT");
    this.service.inject({ method: "POST", path, fault: { before: pressCtrlC } });
    return running;
  }

  passes(what: string, running: Running, said: RegExp): Promise<void> {
    return this.check(what, running, true, said);
  }

  fails(what: string, running: Running, said: RegExp): Promise<void> {
    return this.check(what, running, false, said);
  }

  private async check(what: string, running: Running, isSuccess: boolean, said: RegExp): Promise<void> {
    const { failed, all = "" } = await running;
    assert.equal(!failed, isSuccess, `${what}:\n${all}`);
    assert.match(all, said);
    assert.deepEqual(inventory(this.service), this.before);
    console.log(`Checked: ${what}`);
  }
}
