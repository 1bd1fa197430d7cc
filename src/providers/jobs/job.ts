import { type Policies, policiesOf } from "../../api/compute/policies";
import { type JobDetails, Jobs } from "../../api/jobs/jobs";
import type { Value } from "../../diff";
import { type JobDeclaration, jobDefinition } from "../../resources/jobs/job";
import type { Handler, UpdateStep } from "../handler";
import { inWorkspace } from "../scopes";
import { identityNamed, valueOf } from "./job-read";
import { settingsToSend } from "./job-request";

interface JobsApi {
  readonly jobs: Jobs;
  readonly policies: Policies;
}

export const job: Handler<JobDeclaration, JobsApi, JobDetails> = {
  definition: jobDefinition,
  scope: inWorkspace((http) => ({ jobs: new Jobs(http), policies: policiesOf(http) })),

  async read({ api, args, applied }, id) {
    const details = await api.jobs.get(id);
    return details && { value: valueOf(details, args, applied), raw: details };
  },

  find: ({ api, args }) => api.jobs.named(args.name ?? ""),

  async create(step) {
    const { api, declared } = step;
    const settings = await settingsToSend(api.policies, { target: declared, live: {}, declared });
    return { id: await step.once(() => api.jobs.create(settings)) };
  },

  async update(step) {
    const { api, id, live, edits, declared } = step;
    if (edits.every(({ effect }) => effect === "none")) return {};
    const target: object = { ...step.target, runAs: identityToSend(step) };
    await api.jobs.reset(id, await settingsToSend(api.policies, { target, live: live.value, declared }));
    step.landed(edits);
    return {};
  },

  delete: ({ api }, id) => api.jobs.remove(id),
};

/** A reset that names no identity keeps the old one, so going back to the default takes the creator's name. */
function identityToSend(step: UpdateStep<JobDeclaration, JobsApi, JobDetails>): Value {
  const { settings, creator_user_name: creator } = step.live.raw;
  if (!step.edits.some(({ path }) => path[0] === "runAs")) return settings.run_as ? step.target.runAs : undefined;
  if (step.args.runAs) return step.target.runAs;
  if (creator !== undefined) return identityNamed(creator);
  step.warn("keeps running as the same identity, as its creator is gone. Declare runAs to choose another.");
  return undefined;
}
