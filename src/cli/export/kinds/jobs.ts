import sortBy from "lodash/sortBy";
import { type JsonObject, member, type Value } from "../../../diff";
import { job } from "../../../providers/jobs/job";
import { settingsLessDerived } from "../../../providers/jobs/job-request";
import { surveyOf } from "../survey";

export const jobs = surveyOf({
  handler: job,
  unmodelled: "extra",
  list: async (api) =>
    (await api.jobs.list()).map(({ job_id: id, settings }) => ({
      id,
      name: settings.name ?? "",
      objection: member(settings.deployment as Value, "kind") ? "a bundle or Databricks deploys it." : undefined,
    })),

  async chosen({ value }, { api }) {
    const settings = await settingsLessDerived(api.policies, value);
    // Reads give tasks in no order that lasts.
    return { ...settings, tasks: sortBy(settings.tasks, "taskKey") } as JsonObject;
  },
});
