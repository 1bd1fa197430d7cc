import { Session } from "node:inspector/promises";
import _ from "lodash";
import { DirectStack, emulated } from "../../direct/index.js";
import { etl, manyTasks, RESET, SPEC, task, tasksIn } from "./setting.js";

const service = emulated();

/** How many calls the work makes to functions of the library and of lodash. The emulator's own do not count. */
async function callsOf(work: () => Promise<unknown>): Promise<number> {
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.startPreciseCoverage", { callCount: true });
  await work();
  const { result } = await session.post("Profiler.takePreciseCoverage");
  session.disconnect();
  const ours = result.filter(({ url }) => /\/src\/(diff|resources|providers)\/|\/lodash\/\w+(?<!lodash)\.js/.test(url));
  return _.sumBy(_.flatMap(ours, "functions"), "ranges.0.count");
}

test("a job of 1,000 tasks deploys in one write, and is quiet though its lists come back in another order", async () => {
  service.switches.jobListsReordered = true;
  const program = etl({ tasks: manyTasks(1000) });
  const stack = new DirectStack(service);
  expect((await stack.up(program)).writes).toEqual(["POST /api/2.2/jobs/create"]);
  expect(service.job("etl").settings.tasks).toHaveLength(1000);
  await stack.expectQuiet(program);
});

test("checking, comparing and writing a job take work in proportion to its tasks", async () => {
  const workFor = async (count: number) => {
    const stack = new DirectStack(service);
    await stack.up(etl({ tasks: manyTasks(count) }));
    const changed = etl({ tasks: manyTasks(count, { maxRetries: 1 }).reverse() });
    const preview = await callsOf(() => stack.preview(changed));
    const deploy = await callsOf(() => stack.up(changed, { refresh: true }));
    expect(_.filter(service.job("etl").settings.tasks, { max_retries: 1 })).toHaveLength(count - 1);
    await stack.destroy();
    return { preview, deploy };
  };
  const [small, large] = [await workFor(250), await workFor(1000)];
  for (const step of ["preview", "deploy"]) {
    expect(large[step] / small[step]).toBeGreaterThan(3.5);
    expect(large[step] / small[step]).toBeLessThan(4.1);
  }
});

test("all pages of a long job are read, so an edit keeps what others added to any of them", async () => {
  const policyId = service.addPolicy({ name: "jobs", definition: {} }).id;
  const tasks = manyTasks(250, { newCluster: { ...SPEC, policyId } });
  const stack = new DirectStack(service);
  await stack.up(etl({ tasks }));
  const parameters = _.times(320, (index) => ({ name: `p${index}`, default: "" }));
  service.job("etl").edit({ parameters });

  const { requests, writes } = await stack.up(etl({ tasks: [...tasks, task("new")] }));
  expect(writes).toEqual(RESET);
  // Its four pages are read before the write, and again to see that the write took.
  expect(_.countBy(requests, "path")).toMatchObject({ "/api/2.2/jobs/get": 8, "/api/2.0/policies/clusters/get": 1 });
  expect(_.size(tasksIn(service.job("etl").settings))).toBe(251);
  expect(service.job("etl").settings.parameters).toEqual(parameters);
});

describe("100 jobs at once", () => {
  const program = (declare) =>
    Promise.all(_.times(100, (index) => declare("Job", `job-${index}`, { tasks: [task("load")] })));
  const throttled = ({ requests }) => _.filter(requests, { status: 429 }).length;

  test("keep within the service's limits, whatever the limit for the host", async () => {
    service.switches.jobCallsLimited = true;
    const stack = new DirectStack(service, { config: { "plumbline:rateLimit": 1000 } });
    expect(throttled(await stack.up(program))).toBe(0);
    expect(service.jobs()).toHaveLength(100);
    expect(throttled(await stack.destroy())).toBe(0);
    expect(service.jobs()).toEqual([]);
  });

  test("are all made once, and all destroyed, while others use up those limits", async () => {
    const stack = new DirectStack(service);
    for (const call of ["list", "create", "delete"]) {
      service.inject({ path: `/api/2.2/jobs/${call}`, skip: 10, times: 30, fault: { status: 429, retryAfter: 2 } });
      service.inject({ path: `/api/2.2/jobs/${call}`, skip: 40, times: 30, fault: { status: 429 } });
    }
    expect(throttled(await stack.up(program))).toBe(120);
    expect(_.map(service.jobs(), "name").sort()).toEqual(_.times(100, (index) => `job-${index}`).sort());
    expect(throttled(await stack.destroy())).toBe(60);
    expect(service.jobs()).toEqual([]);
  });
});
