import { DirectStack, emulated } from "../../direct/index.js";
import { cutOff } from "../cut-off.js";
import { actionsOf, PATH, REPORTS, reports } from "./setting.js";

const service = emulated();
let stack: DirectStack;
beforeEach(() => void (stack = new DirectStack(service)));

const live = () => service.warehouses.get("reports");
const LARGE = { clusterSize: "Large" };

describe("a new warehouse", () => {
  test("is waited for, with its status on the row", async () => {
    const { statuses } = await stack.up(reports());
    expect(statuses).toEqual(["STARTING, 0 s"]);
    expect(stack.resource("reports").outputs.state).toBe("RUNNING");
  });

  test.each([
    [{ noWait: true }, ["create"], "STARTING"],
    [{ stopAfterCreate: true }, ["create", "stop"], "STOPPED"],
    [{ stopAfterCreate: true, noWait: true }, ["create", "stop"], "STOPPING"],
  ])("with %j", async (args, actions, state) => {
    expect(actionsOf(await stack.up(reports(args)))).toEqual(actions);
    expect([live().state, stack.resource("reports").outputs.state]).toEqual([state, state]);
  });

  test("that fails to start is kept, and the next deploy starts it and honours stopAfterCreate", async () => {
    const program = reports({ stopAfterCreate: true });
    const fix = service.warehouses.failStarts("The quota of cores is used up");
    const { errors } = await stack.failing.up(program);
    expect(errors).toEqual([expect.stringMatching(/did not come up \(.*quota of cores is used up\)\. Fix that/)]);

    fix();
    expect(actionsOf(await stack.up(program))).toEqual(["start", "stop"]);
    await stack.expectQuiet(program);
  });

  test("that failed to start is left running by the edit that fixes it", async () => {
    const fix = service.warehouses.failStarts("No spot capacity");
    await stack.failing.up(reports());
    fix();
    expect(actionsOf(await stack.up(reports({ spotInstancePolicy: "RELIABILITY_OPTIMIZED" })))).toEqual(["edit"]);
    expect(live().state).toBe("RUNNING");
  });

  test("is not stopped once stopAfterCreate is taken back", async () => {
    service.inject({ path: /stop$/, fault: { status: 403 } });
    await stack.failing.up(reports({ stopAfterCreate: true }));
    expect((await stack.up(reports())).writes).toEqual([]);
  });

  test("that someone stops during the wait stays stopped", async () => {
    service.inject({ method: "POST", path: PATH, fault: { after: () => live().stop() } });
    const { warnings } = await stack.up(reports());
    expect(warnings).toEqual([expect.stringContaining("was stopped before it came up")]);
    await stack.expectQuiet(reports());
  });

  test("that someone deletes during the wait says so", async () => {
    service.inject({ method: "POST", path: PATH, fault: { after: () => live().delete() } });
    expect((await stack.failing.up(reports())).errors).toEqual([expect.stringContaining("was deleted meanwhile")]);
  });

  test("whose wait timed out is waited for again, and not started if it has idled since", async () => {
    service.durations.warehouseStart = 5_000;
    const { errors } = await stack.failing.up(reports({}, { customTimeouts: { create: "1s" } }));
    expect(errors).toEqual([expect.stringContaining("Gave up waiting (STARTING")]);
    service.clock.advance(3 * 60 * 60_000);
    expect((await stack.up(reports())).writes).toEqual([]);
    await stack.expectQuiet(reports());
  });
});

describe.each([false, true])("a stopped warehouse, with busyWarehouseRefuses %s,", (refuses) => {
  beforeEach(async () => {
    service.switches.busyWarehouseRefuses = refuses;
    await stack.up(reports());
    live().stop();
  });
  const EDITED_AND_STOPPED = { state: "STOPPED", fields: { cluster_size: "Large" } };

  test("is edited under any policy, and ends stopped", async () => {
    expect(actionsOf(await stack.up(reports({ ...LARGE, restartPolicy: "refuse" })))).toEqual(["edit", "stop"]);
    expect(live()).toMatchObject({ ...EDITED_AND_STOPPED, starts: 1 });
    expect(stack.resource("reports").outputs).toMatchObject({ state: "STOPPED", drift: [] });
  });

  test.each([
    ["edit", "lostAnswer", ["edit", "stop"]],
    ["edit", "reset", ["edit", "edit", "stop"]],
    ["stop", "lostAnswer", ["edit", "stop", "stop"]],
  ] as const)("ends stopped if its %s meets %s", async (call, fault, actions) => {
    service.durations.warehouseStop = 5_000;
    service.inject({ path: new RegExp(`${call}$`), fault });
    expect(actionsOf(await stack.up(reports(LARGE)))).toEqual(actions);
    expect(live()).toMatchObject({ ...EDITED_AND_STOPPED, starts: 1 });
  });

  test("is stopped by the same deploy if nobody can tell what became of the edit", async () => {
    service.inject({ path: /edit$/, fault: "lostAnswer" });
    service.inject({ path: /warehouses/, write: false, skip: 1, fault: { status: 403 } });
    expect(actionsOf(await stack.failing.up(reports(LARGE)))).toEqual(["edit", "stop"]);
    service.clock.advance(1_000);
    expect(live()).toMatchObject(EDITED_AND_STOPPED);
  });

  test("is stopped by the next deploy if the stop fails, also after a refresh", async () => {
    service.inject({ path: /stop$/, fault: { status: 403 } });
    const { errors } = await stack.failing.up(reports(LARGE));
    expect(errors).toEqual([expect.stringMatching(/started by its edit, and could not be stopped .* next deploy/)]);
    service.clock.advance(60_000);

    const next = await stack.up(reports(LARGE), { refresh: true });
    expect(next.warnings).toEqual([expect.stringContaining("which this one takes up: stop")]);
    expect(actionsOf(next)).toEqual(["stop"]);
    await stack.expectQuiet(reports(LARGE));
  });

  test("that still owes its stop takes another edit first, under any policy", async () => {
    service.inject({ path: /stop$/, fault: { status: 403 } });
    await stack.failing.up(reports(LARGE));
    await stack.up(reports({ ...LARGE, autoStopMins: 15, restartPolicy: "refuse" }));
    expect(live()).toMatchObject({ state: "STOPPED", fields: { auto_stop_mins: 15 } });
  });

  test("owes no stop for an edit that was refused", async () => {
    service.warehouses.add({ ...REPORTS, name: "taken" });
    expect(actionsOf(await stack.failing.up(reports({ name: "taken" })))).toEqual(["edit"]);
    live().start();
    expect((await stack.up(reports())).writes).toEqual([]);
    expect(live().state).toBe("RUNNING");
  });

  test("is left running by a kill between the edit and the stop, which nothing records", async () => {
    await cutOff(service, stack, reports(LARGE), { path: /stop$/ });
    expect((await stack.up(reports(LARGE))).writes).toEqual([]);
    expect(live().state).toBe("RUNNING");
  });
});

test("a warehouse that is still stopping ends stopped, also if it refuses the edit until then", async () => {
  service.switches.busyWarehouseRefuses = true;
  await stack.up(reports({ stopAfterCreate: true, noWait: true }));
  expect(actionsOf(await stack.up(reports(LARGE)))).toEqual(["edit", "edit", "stop"]);
  expect(live()).toMatchObject({ state: "STOPPED", starts: 1 });
});

test("an adopted warehouse that was stopped ends stopped, or the error says that nothing will stop it", async () => {
  service.warehouses.add(REPORTS).stop();
  service.inject({ path: /stop$/, fault: { status: 403 } });
  const { errors } = await stack.failing.up(reports({ ...LARGE, ifExists: "adopt" }));
  expect(errors).toEqual([expect.stringContaining("Stop it in the workspace.")]);

  live().stop();
  expect(actionsOf(await stack.up(reports({ clusterSize: "Medium", ifExists: "adopt" })))).toEqual(["edit", "stop"]);
});

describe("a running warehouse", () => {
  beforeEach(() => stack.up(reports()));

  test("restarts once for many changes, which preview names", async () => {
    const program = reports({ ...LARGE, tags: { team: "data" } });
    expect((await stack.preview(program)).warnings).toEqual([
      'SqlWarehouse "reports" restarts if it is running: clusterSize and tags.team changed. ' +
        'Set restartPolicy: "defer" to wait until it stops.',
    ]);
    expect(actionsOf(await stack.up(program))).toEqual(["edit"]);
    expect(live()).toMatchObject({ state: "RUNNING", restarts: 1 });
  });

  test('is not written to under "refuse"', async () => {
    const { errors, writes } = await stack.failing.up(reports({ ...LARGE, restartPolicy: "refuse" }));
    expect({ errors, writes }).toEqual({ errors: [expect.stringContaining("clusterSize would restart")], writes: [] });
  });

  test('gets its change under "defer" once it has stopped by itself, and stays stopped', async () => {
    const program = reports({ ...LARGE, restartPolicy: "defer" });
    expect((await stack.up(program)).writes).toEqual([]);
    service.clock.advance(3 * 60 * 60_000);
    expect(actionsOf(await stack.up(program))).toEqual(["edit", "stop"]);
    await stack.expectQuiet(program);
  });

  test("that fails in its restart is brought back by undoing the change", async () => {
    const fix = service.warehouses.failStarts("The quota of cores is used up");
    await stack.failing.up(reports(LARGE));
    fix();
    expect(actionsOf(await stack.up(reports()))).toEqual(["edit"]);
    expect(live()).toMatchObject({ state: "RUNNING", fields: { cluster_size: "Small" } });
  });

  test("is not restarted again after a kill, and the next deploy waits for it", async () => {
    await cutOff(service, stack, reports(LARGE), { path: /warehouses/, write: false, skip: 1 });
    expect((await stack.up(reports(LARGE))).writes).toEqual([]);
    expect(live()).toMatchObject({ state: "RUNNING", restarts: 1 });
  });

  test("whose restart failed after a kill is reported", async () => {
    service.warehouses.failStarts("No spot capacity");
    await cutOff(service, stack, reports(LARGE));
    const { warnings, writes } = await stack.up(reports(LARGE));
    expect(warnings).toContainEqual(expect.stringMatching(/stopped with a failure .*No spot capacity/));
    expect(writes).toEqual([]);
  });
});

describe("a deleted warehouse that still reads", () => {
  test("is gone, to a refresh and to a destroy", async () => {
    await stack.up(reports());
    live().delete();
    expect((await stack.up(reports(), { refresh: true })).changes).toEqual({ reports: "create" });
    live().delete();
    await stack.destroy();
    expect(stack.state).toEqual([]);
  });

  test("is waited for while it holds its name", async () => {
    service.durations.warehouseDelete = 15_000;
    await stack.up(reports());
    const replaced = await stack.up(reports(), { replace: "reports" });
    expect(actionsOf(replaced)).toEqual(["delete", "create", "create"]);
    expect(replaced.statuses).toContain("its namesake is DELETING, 0 s");
    expect(live().state).toBe("RUNNING");
  });
});

test("a name that a warehouse out of sight holds is refused with the way out", async () => {
  const message = "SQL warehouse with name `reports` already exists";
  service.inject({ method: "POST", path: PATH, times: Infinity, fault: { status: 400, message } });
  const { errors } = await stack.failing.up(reports());
  expect(errors).toEqual([expect.stringMatching(/already exists.*that you may see.*another name/)]);
  expect(stack.state).toEqual([]);
});

test("many warehouses share their polls, and an unchanged deploy shares one list", async () => {
  const names = Array.from({ length: 20 }, (_none, index) => `team-${index}`);
  const program = (declare) => Promise.all(names.map((name) => declare("SqlWarehouse", name, LARGE)));
  const readsOf = ({ requests }) => requests.filter(({ write, path }) => !write && path.startsWith(PATH));
  service.durations.warehouseStart = 10_000;

  expect(readsOf(await stack.up(program)).length).toBeLessThan(20);
  const reads = readsOf(await stack.expectQuiet(program));
  expect(reads.map(({ path }) => path)).toEqual([PATH]);
});
