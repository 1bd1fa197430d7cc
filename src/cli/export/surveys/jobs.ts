import sortBy from "lodash/sortBy";
import type { JobDetails } from "../../../api/jobs/jobs";
import { type JsonObject, member, type Value } from "../../../diff";
import type { JobsApi } from "../../../providers/jobs/job";
import { settingsLessDerived } from "../../../providers/jobs/job-request";
import { surveyOf } from "../survey";

export const jobs = surveyOf<JobsApi, JobDetails>({
  type: "Job",
  unmodelled: "extra",

  objection({ summary }) {
    const { deployment } = (summary as JobDetails).settings;
    return member(deployment as Value, "kind") ? "a bundle or Databricks deploys it." : undefined;
  },

  async chosen({ value }, api) {
    const settings = await settingsLessDerived(api.policies.asLastRead, value);
    // Reads give tasks in no order that lasts.
    return { ...settings, tasks: sortBy(settings.tasks, "taskKey") } as JsonObject;
  },
});
