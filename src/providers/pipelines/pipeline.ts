import { ServiceError } from "../../api/errors";
import { isActive, type PipelineDetails } from "../../api/pipelines/pipelines";
import { type PipelineDeclaration, pipelineDefinition } from "../../resources/pipelines/pipeline";
import { mayDeleteContents } from "../force-destroy";
import { type Handler, Stale } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { READS_AFTER_CREATE } from "../lifecycle/read-live";
import { chosenOfPipeline } from "./pipeline-chosen";
import { START, STOP } from "../starting";
import { valueOf } from "./pipeline-read";
import { settingsToSend } from "./pipeline-request";
import { ensureRunning } from "./pipeline-runs";
import { updatePipeline } from "./pipeline-update";
import { type PipelinesApi, pipelinesScope } from "./scope";

export const pipeline: Handler<PipelineDeclaration, PipelinesApi, PipelineDetails> = {
  definition: pipelineDefinition,
  scope: pipelinesScope,

  async read({ api, tasks }, id) {
    const details = await api.pipelines.get(id);
    if (!details) return undefined;
    // A run that is about to be stopped is nobody's to disturb.
    const isIdle = !isActive(details) || tasks.has(STOP);
    return { value: valueOf(details), raw: details, isIdle, restartsOnAnyEdit: details.spec.continuous };
  },

  chosen: ({ api }, live) => chosenOfPipeline(api, live),

  find: ({ api, args }) => api.pipelines.named(args.name ?? ""),

  listing: {
    isFull: false,
    list: async ({ pipelines }) =>
      (await pipelines.list()).map((summary) => ({ id: summary.pipeline_id, name: summary.name, summary })),
  },

  async create(step) {
    const { api, args, declared } = step;
    const settings = {
      ...(await settingsToSend(api.policies, { target: declared, live: {}, declared })),
      ...(args.ifExists === "createAnother" && { allow_duplicate_names: true }),
    };
    const id = await step.once(() => api.pipelines.create(settings)).catch(staleIfNameIsTaken);
    if (args.continuous) step.tasks.add(START);
    step.made(id);

    // The read shows what the service filled in, such as the storage, so that declaring it later replaces nothing.
    let reads = 0;
    const details = await step.wait<PipelineDetails | undefined>(async () => {
      const found = await api.pipelines.get(id);
      return found || ++reads > READS_AFTER_CREATE ? { done: found } : { status: "not readable yet" };
    });
    if (args.continuous) await ensureRunning(step, id, { isWritten: true });
    return { id, value: details && valueOf(details) };
  },

  update: updatePipeline,

  async delete(step, id) {
    const { pipelines } = step.api;
    const dropsTables = mayDeleteContents(step);
    await pipelines.remove(id, { dropsTables }).catch((error: unknown) => {
      if (dropsTables || !(error instanceof ServiceError) || error.status !== 400) throw error;
      throw new Refusal(
        `was not deleted. ${error.message} The delete asked to keep its tables. If the service cannot, deploy ` +
          `forceDestroy: true to let them go, or keep the pipeline with pulumi state delete.`,
      );
    });
    // Its name is taken until it is gone.
    await step.wait(async () => {
      const left = await pipelines.get(id);
      return left ? { status: `deleting: ${left.state}` } : { done: undefined };
    });
    if (!dropsTables) step.tell("is deleted. Any tables that it published stay.");
  },
};

/** Someone took the name after the search for it, or has a pipeline of that name which the caller cannot see. */
function staleIfNameIsTaken(error: unknown): never {
  if (!(error instanceof ServiceError) || !error.detail.includes("already used by another pipeline")) throw error;
  throw new Stale(`Another pipeline has its name. Give it another, or set ifExists: "createAnother".`);
}
