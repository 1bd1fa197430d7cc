import { DirectStack, emulated } from "../../direct/index.js";
import { callsOf, deployed, etl, ONE_PIPELINE } from "./setting.js";

const service = emulated();
const STREAM = { continuous: true };
const CHANGED = { ...STREAM, photon: true };

/** The pipeline's state once all that was under way is over. */
function settled(pipeline) {
  service.clock.advance(10_000);
  return pipeline.state;
}

describe.each([false, true])("with runs that show late: %s", (isLate) => {
  beforeEach(() => void (service.switches.pipelineStartsLate = isLate));

  test("preview names the restart and the field, and the deploy waits for the new run", async () => {
    const { stack, pipeline } = await deployed(service, STREAM);
    expect(pipeline.state).toBe("RUNNING");

    const { warnings } = await stack.preview(etl(CHANGED));
    const result = await stack.up(etl(CHANGED));

    expect(warnings).toEqual([expect.stringContaining("restarts if it is running: photon changed")]);
    expect([callsOf(result), pipeline.restarts]).toEqual([["PUT"], 1]);
    expect(pipeline.fields.latest_updates).toMatchObject([{ state: "RUNNING" }, { state: "CANCELED" }]);
  });

  test.each([undefined, "lostAnswer", { status: 500, carriedOut: true }] as const)(
    "a stopped one ends stopped, with the fault %j in its edit",
    async (fault) => {
      const { stack, pipeline } = await deployed(service, STREAM);
      pipeline.stop();
      if (fault) service.inject({ method: "PUT", path: ONE_PIPELINE, fault });

      const result = await stack.up(etl({ ...CHANGED, restartPolicy: "refuse", noWait: true }));

      expect([callsOf(result), settled(pipeline), pipeline.settings.photon]).toEqual([["PUT", "stop"], "IDLE", true]);
    },
  );
});

describe("a stopped pipeline", () => {
  async function stopped(options?) {
    const made = await deployed(service, STREAM);
    made.pipeline.stop(options);
    return made;
  }

  test("is quiet", async () => {
    const { stack } = await stopped();
    await stack.expectQuiet(etl(STREAM));
  });

  test("gets no stop if the edit does not start it", async () => {
    service.switches.editLeavesPipelineStopped = true;
    const { stack, pipeline } = await stopped();
    expect([callsOf(await stack.up(etl(CHANGED))), settled(pipeline)]).toEqual([["PUT"], "IDLE"]);
  });

  test("ends stopped if it was still stopping", async () => {
    const { stack, pipeline } = await stopped({ wait: false });
    expect([callsOf(await stack.up(etl(CHANGED))), settled(pipeline)]).toEqual([["PUT", "stop"], "IDLE"]);
  });

  test.each([undefined, "lostAnswer"] as const)("is stopped though reads fail after its edit (%s)", async (fault) => {
    const { stack, pipeline } = await stopped();
    service.inject({ method: "GET", path: ONE_PIPELINE, skip: 1, times: Infinity, fault: { status: 403 } });
    if (fault) service.inject({ method: "PUT", path: ONE_PIPELINE, fault });

    await stack.failing.up(etl(CHANGED));

    expect([settled(pipeline), pipeline.settings.photon]).toEqual(["IDLE", true]);
  });

  test("is stopped by the next deploy if the stop fails", async () => {
    const { stack, pipeline } = await stopped();
    const program = etl({ ...CHANGED, restartPolicy: "refuse" });
    service.inject({ path: /\/stop$/, fault: { status: 400 } });
    await stack.failing.up(program);

    const result = await stack.up(program, { refresh: true });

    expect(result.warnings).toEqual([expect.stringContaining("which this one takes up: stop")]);
    expect([callsOf(result), settled(pipeline)]).toEqual([["stop"], "IDLE"]);
    await stack.expectQuiet(program);
  });

  test("that still owes its stop gets it, though the next edit is refused", async () => {
    const { stack, pipeline } = await stopped();
    service.inject({ path: /\/stop$/, fault: { status: 400 } });
    const { errors } = await stack.failing.up(etl(CHANGED));
    expect(errors).toEqual([expect.stringMatching(/started by its edit, and could not be stopped .* next deploy/)]);

    service.inject({ method: "PUT", path: ONE_PIPELINE, fault: { status: 400 } });
    const result = await stack.failing.up(etl({ ...CHANGED, development: true }));

    expect([callsOf(result), settled(pipeline)]).toEqual([["PUT", "stop"], "IDLE"]);
  });

  test("that is adopted and cannot be stopped again says that nothing will stop it", async () => {
    service.pipelines.add({ name: "etl", ...STREAM }).stop();
    service.inject({ path: /\/stop$/, fault: { status: 400 } });
    const { errors } = await new DirectStack(service).failing.up(etl({ ...CHANGED, ifExists: "adopt" }));
    expect(errors).toEqual([expect.stringContaining("Stop it in the workspace.")]);
  });

  test("owes no stop after a refused edit", async () => {
    const { stack, pipeline } = await stopped();
    service.inject({ method: "PUT", path: ONE_PIPELINE, fault: { status: 400 } });
    await stack.failing.up(etl(CHANGED));
    pipeline.start();

    expect([callsOf(await stack.up(etl(CHANGED))), settled(pipeline)]).toEqual([["PUT"], "RUNNING"]);
  });
});

describe.each([
  ["a change", CHANGED],
  ["a change that also ends continuous mode", { photon: true }],
])("restartPolicy holds for %s", (_name, change) => {
  test("refuse writes nothing", async () => {
    const { stack } = await deployed(service, STREAM);
    const { errors, writes } = await stack.failing.up(etl({ ...change, restartPolicy: "refuse" }));
    expect({ errors, writes }).toEqual({ errors: [expect.stringContaining("would restart it")], writes: [] });
  });

  test("defer leaves all of it to a deploy that finds the pipeline stopped", async () => {
    const { stack, pipeline } = await deployed(service, { ...STREAM, tags: { old: "1" } });
    const program = etl({ ...change, restartPolicy: "defer" });
    expect((await stack.up(program)).writes).toEqual([]);
    expect((await stack.up(program, { refresh: true })).writes).toEqual([]);

    pipeline.stop();
    await stack.up(program);

    expect([pipeline.settings.photon, pipeline.settings.tags, pipeline.restarts]).toEqual([true, undefined, 0]);
    expect(settled(pipeline)).toBe("IDLE");
  });
});

test.each([false, true])(
  "one that someone else made continuous restarts only once preview has said so (refresh: %s)",
  async (refresh) => {
    const { stack, pipeline } = await deployed(service);
    pipeline.edit(STREAM);

    const first = await stack.up(etl({ photon: true }), { refresh });
    const second = await stack.up(etl({ photon: true }), { refresh });

    expect([first.writes, first.warnings]).toEqual([[], [expect.stringContaining("left to the next deploy")]]);
    expect(second.warnings).toContainEqual(expect.stringContaining("restarts if it is running: photon"));
    expect([pipeline.restarts, pipeline.state, pipeline.settings.continuous]).toEqual([1, "RUNNING", true]);
  },
);

test("the run of a triggered pipeline holds up no edit", async () => {
  const { stack, pipeline } = await deployed(service);
  pipeline.start();

  const result = await stack.up(etl({ photon: true, restartPolicy: "refuse" }));

  expect([callsOf(result), result.warnings, pipeline.state]).toEqual([["PUT"], [], "RUNNING"]);
});

test.each([false, true])("one that becomes continuous runs (an edit starts nothing: %s)", async (isLeft) => {
  service.switches.editLeavesPipelineStopped = isLeft;
  const { stack, pipeline } = await deployed(service);

  const { warnings } = await stack.preview(etl(STREAM));
  const result = await stack.up(etl(STREAM));

  expect(warnings).toContainEqual(expect.stringContaining("starts, and runs until someone stops it"));
  expect([callsOf(result), pipeline.state]).toEqual([isLeft ? ["PUT", "updates"] : ["PUT"], "RUNNING"]);
});

test("with noWait, a create and an edit return while it starts", async () => {
  const { stack, pipeline } = await deployed(service, { ...STREAM, noWait: true });
  expect([pipeline.state, settled(pipeline)]).toEqual(["STARTING", "RUNNING"]);

  await stack.up(etl({ ...CHANGED, noWait: true }));

  expect(pipeline.state).toBe("STARTING");
});

describe("a new pipeline that fails to start", () => {
  async function failed() {
    const fix = service.pipelines.failRuns("etl", "No such notebook.");
    const stack = new DirectStack(service);
    const { errors } = await stack.failing.up(etl(STREAM));
    expect(errors).toEqual([expect.stringContaining("failed to start: No such notebook. It is kept")]);
    fix();
    return { stack, pipeline: service.pipelines.get("etl") };
  }

  test.each([undefined, "lostAnswer"] as const)("is started by the next deploy (%s)", async (fault) => {
    const { stack, pipeline } = await failed();
    if (fault) service.inject({ path: /\/updates$/, fault });

    expect([callsOf(await stack.up(etl(STREAM))), pipeline.state]).toEqual([["updates"], "RUNNING"]);
    await stack.expectQuiet(etl(STREAM));
  });

  test("runs after the edit that fixes it", async () => {
    const { stack, pipeline } = await failed();
    expect([callsOf(await stack.up(etl(CHANGED))), pipeline.state]).toEqual([["PUT"], "RUNNING"]);
  });

  test("stays stopped if someone has stopped it since", async () => {
    const { stack, pipeline } = await failed();
    pipeline.start();
    pipeline.stop();
    expect([callsOf(await stack.up(etl(STREAM))), pipeline.state]).toEqual([[], "IDLE"]);
  });
});

test("an edit that a killed deploy wrote is not written again, and its failed restart is reported", async () => {
  const { stack, pipeline } = await deployed(service, STREAM);
  service.pipelines.failRuns("etl");
  pipeline.edit({ photon: true });

  const { writes, warnings } = await stack.up(etl(CHANGED));

  expect(writes).toEqual([]);
  expect(warnings).toContainEqual(expect.stringContaining("has failed, perhaps in the restart"));
});

test("the edit of one that had failed says that it may run again", async () => {
  const { stack, pipeline } = await deployed(service, STREAM);
  const fix = service.pipelines.failRuns("etl");
  pipeline.edit({ development: true });
  fix();

  const { warnings } = await stack.up(etl(CHANGED));

  expect(warnings).toContainEqual(expect.stringContaining("had failed, and its edit may start it again"));
});
