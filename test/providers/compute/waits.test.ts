import { DirectStack, emulated } from "../../direct/index.js";
import { etl } from "./setting.js";

const MINUTE = 60_000;
const service = emulated({ durations: { clusterStart: 2 * MINUTE, libraryInstall: MINUTE } });
let stack: DirectStack;
beforeEach(() => void (stack = new DirectStack(service)));

const SCRIPT = { initScripts: [{ workspace: { destination: "/Shared/setup.sh" } }] };
const LIBRARY = { libraries: [{ pypi: { package: "nonesuch" } }] };
const runOut = async (args: object, create = "30s") => {
  const { errors } = await stack.failing.up(etl(args, { customTimeouts: { create } }));
  expect(errors).toEqual([expect.stringContaining("Gave up waiting")]);
};

describe("after a wait has run out, the next deploy", () => {
  test("waits on until the cluster is up", async () => {
    await runOut({});
    expect((await stack.up(etl())).writes).toEqual([]);
    expect(service.cluster("etl").state).toBe("RUNNING");
    await stack.expectQuiet(etl());
  });

  test("reports a library that then fails, and does not call it loaded once it is removed", async () => {
    service.failLibrary("nonesuch");
    await runOut(LIBRARY, "150s");
    expect((await stack.failing.up(etl(LIBRARY))).errors).toEqual([expect.stringContaining("Could not install")]);
    expect((await stack.up(etl())).warnings).toEqual([]);
  });

  test("starts a cluster that has since failed to come up", async () => {
    const fix = service.failInitScript("/Shared/setup.sh");
    await runOut(SCRIPT);
    service.clock.advance(10 * MINUTE);
    fix();
    expect((await stack.up(etl(SCRIPT))).writes).toEqual(["POST /api/2.1/clusters/start"]);
  });

  test("leaves stopped a cluster that someone has since stopped", async () => {
    await runOut({});
    service.cluster("etl").stop();
    expect((await stack.up(etl())).writes).toEqual([]);
    await stack.expectQuiet(etl());
  });
});
