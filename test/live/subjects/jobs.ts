import { Jobs } from "../../../src/api/jobs/jobs.js";
import { pathOf } from "../fixtures.js";
import { owned, theOwned } from "../owned.js";
import type { LiveSubject } from "../subject.js";

const having = (entry: Record<string, unknown>) => expect.arrayContaining([expect.objectContaining(entry)]);

/** Its schedule is paused, so it never runs. */
const job: LiveSubject = {
  type: "Job",
  makes: ["Job"],
  async stage(workspace, { sparkVersion, nodeTypeId }) {
    const notebookPath = await pathOf(workspace, "notebook");
    const load = { taskKey: "load", jobClusterKey: "main", notebookTask: { notebookPath } };
    const report = { ...load, taskKey: "report", dependsOn: [{ taskKey: "load" }] };
    const newCluster = { sparkVersion, nodeTypeId, numWorkers: 1, dataSecurityMode: "DATA_SECURITY_MODE_AUTO" };
    const renamed = workspace.name("renamed");
    const jobs = new Jobs(workspace.http);
    return {
      args: {
        name: workspace.name("job"),
        tasks: [load, report],
        jobClusters: [{ jobClusterKey: "main", newCluster }],
        schedule: { quartzCronExpression: "0 30 2 * * ?", timezoneId: "UTC", pauseStatus: "PAUSED" },
      },
      objects: async () =>
        Promise.all((await owned(workspace, "Job")).map(async ({ id }) => ({ ...(await jobs.get(id))?.settings }))),
      changes: [
        {
          args: { name: renamed, tasks: [{ ...report, maxRetries: 2 }, load] },
          writes: ["POST /api/2.2/jobs/reset"],
          live: { name: renamed, tasks: having({ task_key: "report", max_retries: 2 }) },
        },
        { args: { ifExists: "createAnother" }, effect: "none" },
      ],
      foreign: {
        async add() {
          const audit = { task_key: "audit", condition_task: { left: "1", op: "EQUAL_TO", right: "1" } };
          await workspace.post("2.2/jobs/update", {
            job_id: BigInt((await theOwned(workspace, "Job")).id),
            new_settings: { tags: { stage: "test", plumbline: "theirs" }, tasks: [audit] },
          });
        },
        live: { tags: { plumbline: "theirs" }, tasks: having({ task_key: "audit" }) },
      },
      removable: { args: { tags: { stage: "test" } }, live: { tags: { stage: "test" } } },
      zeros: {
        args: { maxConcurrentRuns: 0, queue: { enabled: false }, timeoutSeconds: 0, description: "" },
        sent: { max_concurrent_runs: 0, queue: { enabled: false }, timeout_seconds: 0, description: "" },
      },
    };
  },
};

export const subjects = [job];
