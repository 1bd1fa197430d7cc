import { sortBy } from "lodash";
import type { JobDetails } from "../../../api/jobs/jobs";
import { type JsonObject, member, type Value } from "../../../diff";
import type { JobsApi } from "../../../providers/jobs/job";
import { settingsLessDerived } from "../../../providers/jobs/job-request";
import { exported } from "../exported-type";
import { withoutPauses } from "./pauses";

export const jobs = exported<JobsApi, JobDetails>({
  type: "Job",
  unmodelled: "extra",

  objection({ summary }) {
    const { deployment } = (summary as JobDetails).settings;
    return member(deployment as Value, "kind") ? "is deployed by a bundle or by Databricks." : undefined;
  },

  async chosen({ value }, api) {
    const settings = await settingsLessDerived(api.policies.asLastRead, value);
    // Reads give tasks in no order that lasts.
    return { ...settings, tasks: sortBy(settings.tasks, "taskKey") } as JsonObject;
  },

  trim: (chosen, _live, _candidate, remark) => withoutPauses(chosen, remark),
  defaults: { maxConcurrentRuns: 1, "queue.enabled": true },
});
