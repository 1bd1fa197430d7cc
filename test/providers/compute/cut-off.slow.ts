import { DirectStack, emulated } from "../../direct/index.js";
import { cutOff } from "../cut-off.js";
import { EDIT, etl } from "./setting.js";

const MINUTE = 60_000;
const service = emulated({ durations: { clusterStart: 2 * MINUTE, libraryInstall: MINUTE } });
const START = "POST /api/2.1/clusters/start";
const SCRIPT = { initScripts: [{ workspace: { destination: "/Shared/setup.sh" } }] };
const LIBRARY = { libraries: [{ pypi: { package: "nonesuch" } }] };
const FAILURE = { errors: [expect.stringContaining("INIT_SCRIPT_FAILURE")], writes: [] };

let stack: DirectStack;
beforeEach(() => void (stack = new DirectStack(service)));

/** Deploys a change, and is killed in the wait for it. */
async function killedIn(change: object, base: object = {}) {
  await stack.up(etl(base));
  await cutOff(service, stack, etl({ ...base, ...change, noWait: true }));
}

describe.each([false, true])("after a kill during a restart, the next deploy (refresh: %s)", (refresh) => {
  test("waits for it, and does not repeat it", async () => {
    await killedIn(SCRIPT);
    expect((await stack.up(etl(SCRIPT), { refresh })).writes).toEqual([]);
    expect(service.cluster("etl")).toMatchObject({ state: "RUNNING", restarts: 1 });
    await stack.expectQuiet(etl(SCRIPT));
  });

  test.each([0, 10 * MINUTE])(
    "reports its failure %i ms later, and the one after starts the cluster",
    async (later) => {
      const undo = service.failInitScript("/Shared/setup.sh");
      await killedIn(SCRIPT, { initScripts: [], sparkConf: { a: "1" } });
      service.clock.advance(later);
      const program = etl({ ...SCRIPT, sparkConf: { a: "1" } });
      expect(await stack.failing.up(program, { refresh })).toMatchObject(FAILURE);
      undo();
      expect((await stack.up(program)).writes).toEqual([START]);
      expect(service.cluster("etl")).toMatchObject({ state: "RUNNING", restarts: 1 });
    },
  );

  test("reports the failure of one for a changed value", async () => {
    await stack.up(etl({ ...SCRIPT, sparkConf: { a: "1" } }));
    service.failInitScript("/Shared/setup.sh");
    await cutOff(service, stack, etl({ ...SCRIPT, sparkConf: { a: "2" } }));
    expect(await stack.failing.up(etl({ ...SCRIPT, sparkConf: { a: "2" } }), { refresh })).toMatchObject(FAILURE);
  });
});

describe("a restart that failed after a kill", () => {
  async function failed(change: object) {
    await stack.up(etl({ ...SCRIPT, restartOn: "old" }));
    const undo = service.failInitScript("/Shared/setup.sh");
    const args = { ...SCRIPT, restartOn: "old", ...change };
    await cutOff(service, stack, etl(args));
    return { args, undo };
  }
  const CONF = { sparkConf: { a: "1" } };

  test("is only a warning if restartOn asked for it, as it looks like one by hand", async () => {
    const { args } = await failed({ restartOn: "new" });
    const { writes, warnings } = await stack.up(etl(args));
    expect([writes, warnings.at(-1)]).toEqual([[], expect.stringMatching(/INIT_SCRIPT_FAILURE.*stays stopped/)]);
    await stack.expectQuiet(etl(args));
  });

  test("starts nothing after a refresh, when preview does not announce it", async () => {
    const { args } = await failed({ sparkVersion: "15.4.x-scala2.12" });
    const { writes, warnings } = await stack.up(etl({ ...args, initScripts: [] }), { refresh: true });
    expect([writes, warnings.at(-1)]).toEqual([[EDIT], expect.stringContaining("stays stopped")]);
  });

  test("is still reported after a deploy that could not read the events", async () => {
    const { args } = await failed(CONF);
    service.inject({ path: /events$/, fault: { status: 403 } });
    await stack.failing.up(etl(args));
    expect(await stack.failing.up(etl(args))).toMatchObject(FAILURE);
  });

  test("is a warning to a deploy that edits the cluster again, which then starts it", async () => {
    const { args } = await failed(CONF);
    const { writes, warnings } = await stack.up(etl({ ...args, initScripts: [] }));
    expect([writes, warnings.at(-1)]).toEqual([[EDIT, START], expect.stringContaining("INIT_SCRIPT_FAILURE")]);
  });

  test.each(["defer", "refuse"])("is someone else's under restartPolicy %s", async (restartPolicy) => {
    const { args } = await failed(CONF);
    expect((await stack.up(etl({ ...args, restartPolicy }))).writes).toEqual([]);
    await stack.expectQuiet(etl({ ...args, restartPolicy }));
  });
});

describe("a cluster whose restart by hand failed stays stopped", () => {
  const base = { ...SCRIPT, restartOn: "old" };

  test.each([
    ["restartOn changes", { restartOn: "new" }, []],
    ["restartOn and sparkConf change", { restartOn: "new", sparkConf: { b: "1" } }, [EDIT]],
    ["a default is declared", { enableLocalDiskEncryption: false }, []],
    ["a value that it has is declared", { sparkConf: { a: "1" } }, []],
  ])("when %s", async (_name, change, writes) => {
    await new DirectStack(service).up(etl({ ...base, sparkConf: { a: "1" } }));
    await stack.up(etl({ ...base, ifExists: "adopt" }));
    const undo = service.failInitScript("/Shared/setup.sh");
    service.cluster("etl").restart();
    service.clock.advance(3 * 24 * 60 * MINUTE);
    undo();
    const program = etl({ ...base, ...change });
    expect([(await stack.up(program)).writes, service.cluster("etl").state]).toEqual([writes, "TERMINATED"]);
    await stack.expectQuiet(program);
  });
});

test("a cluster that had failed before the killed deploy edited it stays stopped", async () => {
  await stack.up(etl(SCRIPT));
  service.failInitScript("/Shared/setup.sh");
  service.cluster("etl").restart();
  service.clock.advance(10 * MINUTE);
  const program = etl({ ...SCRIPT, sparkConf: { a: "1" } });
  await cutOff(service, stack, program);
  expect((await stack.up(program)).writes).toEqual([]);
  await stack.expectQuiet(program);
});

test("a cluster that someone stopped during the restart stays stopped", async () => {
  await killedIn(SCRIPT);
  service.cluster("etl").stop();
  expect((await stack.up(etl(SCRIPT))).writes).toEqual([]);
  await stack.expectQuiet(etl(SCRIPT));
});

test("a library that was being installed at the kill is awaited, and its failure reported", async () => {
  service.failLibrary("nonesuch");
  await killedIn(LIBRARY);
  expect(await stack.failing.up(etl(LIBRARY))).toMatchObject({
    errors: [expect.stringContaining("Could not install")],
    writes: [],
  });
});

test("a resize that was under way at the kill is awaited", async () => {
  await killedIn({ numWorkers: 5 });
  expect([(await stack.up(etl({ numWorkers: 5 }))).writes, service.cluster("etl").state]).toEqual([[], "RUNNING"]);
});

test.each([
  ["create", () => Promise.resolve()],
  ["restart", () => stack.up(etl())],
])("a call that fails after a %s does not lose the wait for the start", async (_name, prepare) => {
  await prepare();
  service.failInitScript("/Shared/setup.sh");
  service.inject({ path: /clusters\/pin$/, fault: { status: 403 } });
  await stack.failing.up(etl({ ...SCRIPT, isPinned: true }));
  expect((await stack.failing.up(etl({ ...SCRIPT, isPinned: true }))).errors).toEqual(FAILURE.errors);
});
