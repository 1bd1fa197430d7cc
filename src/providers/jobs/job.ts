import { isEqual } from "lodash";
import { type PermissionsApi, permissionsOf } from "../../api/access/permissions";
import { type Policies, policiesOf } from "../../api/compute/policies";
import { type JobDetails, Jobs } from "../../api/jobs/jobs";
import type { Edit, JsonObject, Value } from "../../diff";
import { type JobDeclaration, jobDefinition } from "../../resources/jobs/job";
import { specAsChosen } from "../compute/spec-chosen";
import type { Handler, UpdateStep } from "../handler";
import { inWorkspace } from "../scopes";
import { defaultIdentity } from "./job-identity";
import { identityNamed, valueOf } from "./job-read";
import { filledSource, settingsLessDerived, settingsToSend } from "./job-request";
import { writeSettings } from "./job-write";

export interface JobsApi {
  readonly jobs: Jobs;
  readonly policies: Policies;
  readonly permissions: PermissionsApi;
}

export const job: Handler<JobDeclaration, JobsApi, JobDetails> = {
  definition: jobDefinition,
  scope: inWorkspace((http) => ({
    jobs: new Jobs(http),
    policies: policiesOf(http),
    permissions: permissionsOf(http),
  })),

  async read(step, id) {
    const details = await step.api.jobs.get(id);
    const isRunAsPending = step.pendingIn("runAs").length > 0;
    return details && { value: valueOf(details, step.args, step.applied, { isRunAsPending }), raw: details };
  },

  async chosen({ api }, { value, raw }) {
    const settings = await settingsLessDerived(api.policies.asLastRead, value, specAsChosen);
    // Settings may hide the identity. A job runs as its creator until someone gives it another identity, or another owner.
    const name = raw.run_as_user_name;
    const runAs =
      name === undefined || name === raw.creator_user_name ? undefined : (value.runAs ?? identityNamed(name));
    return { ...settings, runAs } as JsonObject;
  },

  find: ({ api, args }) => api.jobs.named(args.name ?? ""),

  listing: {
    // A list leaves out a job's tasks, its clusters and its identity.
    isFull: false,
    list: async ({ jobs }, _parent, hint) =>
      (await jobs.list(hint?.name)).map((summary) => ({
        id: summary.job_id,
        name: summary.settings.name ?? "",
        summary,
      })),
  },

  async create(step) {
    const { api, declared } = step;
    const settings = await settingsToSend(api.policies, { target: declared, live: {}, declared });
    return { id: await step.once(() => api.jobs.create(settings)) };
  },

  async update(step) {
    const { api, live, edits, declared } = step;
    if (edits.every(({ effect }) => effect === "none")) return {};
    const runAs = await identityToSend(step);
    const target: object = { ...step.target, runAs };
    const settings = await settingsToSend(api.policies, { target, live: live.value, declared });
    await writeSettings(api.jobs, live.raw, settings, step);
    step.landed(edits);
    return { settled: removalsOfDefaults(step, runAs) };
  },

  delete: ({ api }, id) => api.jobs.remove(id),
};

type JobUpdate = UpdateStep<JobDeclaration, JobsApi, JobDetails>;

/** A reset that names no identity keeps the old one, so going back to the default takes the owner's name. */
async function identityToSend(step: JobUpdate): Promise<Value> {
  const { api, live, target } = step;
  if (!step.edits.some(isOfIdentity)) return live.raw.settings.run_as ? target.runAs : undefined;
  if (step.args.runAs) return target.runAs;
  const identity = await defaultIdentity(api.permissions, live.raw);
  if (!identity) step.warn("keeps running as the same identity, as it has no owner. Declare runAs to choose another.");
  return identity;
}

function isOfIdentity({ path }: Edit): boolean {
  return path[0] === "runAs";
}

/** The removals after which a read rightly shows the old value, because that is also the default. */
function removalsOfDefaults({ edits, args, live, target }: JobUpdate, identity: Value): Edit[] {
  const keepsIdentity = !args.runAs && (identity === undefined || isEqual(identity, live.value.runAs));
  return edits.filter((edit) => {
    if (edit.value !== undefined) return false;
    return isOfIdentity(edit) ? keepsIdentity : edit.path.at(-1) === "source" && edit.live === filledSource(target);
  });
}
