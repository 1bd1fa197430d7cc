import { Job } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { after, manyTasks, task } from "../../providers/jobs/setting.js";

const service = emulated({ clock: "real" });

test("a fault among 1,000 tasks is named at preview, and without it the job deploys and is quiet", async () => {
  service.switches.jobListsReordered = true;
  const tasks = manyTasks(1000);
  const stack = await newStack(service);
  const faulty = tasks.with(500, task("t500", after("t49o")));
  const { errors, requests } = await stack.failing.preview(() => void new Job("etl", { tasks: faulty }));
  expect(errors.join("\n")).toContain('tasks[500].dependsOn[0] (taskKey "t500") names "t49o", which is not in tasks.');
  expect(requests).toEqual([]);

  const program = () => void new Job("etl", { tasks });
  expect((await stack.up(program)).writes).toEqual(["POST /api/2.2/jobs/create"]);
  expect(service.job("etl").settings.tasks).toHaveLength(1000);
  await stack.expectQuiet(program);
});
