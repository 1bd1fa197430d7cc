// A continuous pipeline starts by itself after a create and after every edit. This file sees that through: one that
// should run is waited for, and one that was stopped is stopped again. A failed deploy leaves either as a task in state.
import { LostAnswer } from "../../api/errors";
import { hasFailed, isActive, type PipelineDetails } from "../../api/pipelines/pipelines";
import { confirmOutcome } from "../../api/retry";
import type { PipelineDeclaration } from "../../resources/pipelines/pipeline";
import type { Step } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { START, stopAfterEdit } from "../starting";
import type { PipelinesApi } from "./scope";

export type PipelineStep = Step<PipelineDeclaration, PipelinesApi>;

/** For so long after a write, a read that shows no new run does not prove that none is coming. */
const START_GRACE_MS = 30_000;

const latestRun = (details: PipelineDetails | undefined): string | undefined => details?.latest_updates[0]?.update_id;

/** Polls until the pipeline is as `isDone` wants it, with its state on the resource's row. */
export function awaitState(
  step: PipelineStep,
  id: string,
  isDone: (details: PipelineDetails) => boolean,
): Promise<PipelineDetails> {
  return step.wait<PipelineDetails>(async () => {
    const details = await step.api.pipelines.get(id);
    if (!details) throw new Refusal(`was deleted during the deploy (${id}). Deploy with --refresh to make it again.`);
    return isDone(details) ? { done: details } : { status: details.state };
  });
}

/** The pipeline once it shows the run that a write set off, or once that is no longer expected. */
function awaitNewRun(step: PipelineStep, id: string, before: PipelineDetails | undefined): Promise<PipelineDetails> {
  const { clock } = step.runtime;
  const deadline = clock.now() + START_GRACE_MS;
  const wasActive = before !== undefined && isActive(before);
  return awaitState(
    step,
    id,
    (now) => latestRun(now) !== latestRun(before) || (isActive(now) && !wasActive) || clock.now() >= deadline,
  );
}

/**
 * Sees to it that the pipeline runs. `before` is the pipeline as it was before this deploy, if it existed. `isWritten`
 * says that a write has just set off a run.
 */
export async function ensureRunning(
  step: PipelineStep,
  id: string,
  { before, isWritten }: { before?: PipelineDetails; isWritten: boolean },
): Promise<void> {
  const isStarting = isWritten && (before === undefined || isActive(before));
  if (!(isStarting && step.args.noWait)) {
    const seen = isWritten ? await awaitNewRun(step, id, before) : before;
    if (seen && !isActive(seen) && latestRun(seen) === latestRun(before)) await start(step, seen);
  }
  if (!step.args.noWait) {
    const details = await awaitState(step, id, (now) => now.state === "RUNNING" || !isActive(now));
    if (hasFailed(details)) {
      const cause = details.cause?.replace(/\.$/, "") ?? "its event log says why";
      throw new Refusal(`failed to start: ${cause}. It is kept, and the next deploy starts it again.`);
    }
    if (!isActive(details)) step.warn("was stopped while it started, and stays stopped.");
  }
  step.tasks.delete(START);
}

async function start(step: PipelineStep, before: PipelineDetails): Promise<void> {
  const { pipelines } = step.api;
  const id = before.pipeline_id;
  try {
    await pipelines.start(id);
  } catch (error) {
    // The answer may be lost, or the service may have started a run by itself at the last moment.
    const read = (): Promise<PipelineDetails | undefined> => pipelines.get(id);
    const now = await (error instanceof LostAnswer ? confirmOutcome(step.runtime, error, read) : read());
    if (latestRun(now) === latestRun(before)) throw error;
  }
  await awaitNewRun(step, id, before);
}

/** Stops the run that an edit set off. A stop that comes before that run shows would do nothing. */
export async function stopAgain(
  step: PipelineStep,
  before: PipelineDetails,
  { isWritten }: { isWritten: boolean },
): Promise<void> {
  const id = before.pipeline_id;
  // If reads fail, the stop is sent all the same, and the wait after it reports the failure.
  const seen = isWritten ? await awaitNewRun(step, id, before).catch(() => undefined) : before;
  await stopAfterEdit(step, async () => {
    if (seen && !isActive(seen)) return;
    await step.api.pipelines.stop(id);
    await awaitState(step, id, (now) => !isActive(now));
  });
}
