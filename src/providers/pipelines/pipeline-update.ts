import { noop } from "lodash";
import { LostAnswer, ServiceError } from "../../api/errors";
import { hasFailed, isActive, type PipelineDetails } from "../../api/pipelines/pipelines";
import { confirmOutcome } from "../../api/retry";
import type { JsonObject } from "../../diff";
import type { PipelineDeclaration } from "../../resources/pipelines/pipeline";
import { Stale, type Updated, type UpdateStep } from "../handler";
import { START, STOP } from "../starting";
import { dropsNotification, othersNotifications } from "./notifications";
import { hasChosenIdentity } from "./pipeline-read";
import { settingsToSend } from "./pipeline-request";
import { awaitState, ensureRunning, stopAgain } from "./pipeline-runs";
import type { PipelinesApi } from "./scope";

type PipelineUpdate = UpdateStep<PipelineDeclaration, PipelinesApi, PipelineDetails>;

/** Which of these a conflict gets is not documented, so a read tells one from any other refusal. */
const MAYBE_CONFLICT = [400, 409];

export async function updatePipeline(step: PipelineUpdate): Promise<Updated> {
  const { id, live, target, tasks } = step;
  const before = live.raw;
  const isWritten = step.edits.some(({ effect }) => effect !== "none");
  if (isWritten && before.state === "STOPPING" && before.spec.continuous) {
    // Only the state after this one tells a stop from a restart.
    await awaitState(step, id, ({ state }) => state !== "STOPPING");
    throw new Stale(`The pipeline ${id} keeps changing its state. Deploy again.`);
  }
  // Someone has stopped it since the deploy that meant it to run, or it is no longer meant to.
  if (isStopped(before) || target.continuous !== true) tasks.delete(START);
  // The run of a pipeline that is not continuous is not one that an edit set off.
  if (!before.spec.continuous) tasks.delete(STOP);

  if (isWritten) {
    await write(step).catch(async (error: unknown) => {
      // The edit's error is the one to report. If this stop fails as well, its task stays.
      if (tasks.has(STOP) && !(error instanceof Stale)) await stopAgain(step, before, { isWritten }).catch(noop);
      throw error;
    });
  }
  if (tasks.has(STOP)) await stopAgain(step, before, { isWritten });
  else if (tasks.has(START)) await ensureRunning(step, id, { before, isWritten });
  else if (target.continuous === true && hasFailed(before)) warnOfFailed(step, { isWritten });
  return { settled: step.edits.filter(dropsNotification) };
}

function warnOfFailed(step: PipelineUpdate, { isWritten }: { isWritten: boolean }): void {
  if (isWritten) step.warn("had failed, and its edit may start it again. The deploy does not wait for that run.");
  else if (step.alreadyLive.length > 0)
    step.warn("has failed, perhaps in the restart of a deploy that was cut off. Start it if it should run.");
}

function isStopped(details: PipelineDetails): boolean {
  return !isActive(details) && !hasFailed(details);
}

/** What must follow an edit. A pipeline that had failed is left to the service, as nobody chose to stop it. */
function taskAfterEdit({ live: { raw: before }, target, tasks }: PipelineUpdate): string | undefined {
  if (target.continuous !== true || tasks.has(STOP) || tasks.has(START)) return undefined;
  if (!before.spec.continuous || isActive(before)) return START;
  return isStopped(before) ? STOP : undefined;
}

async function write(step: PipelineUpdate): Promise<void> {
  const { api, id, tasks } = step;
  const before = step.live.raw;
  const settings = await requestOf(step);
  const task = taskAfterEdit(step);
  const read = (): Promise<PipelineDetails | undefined> => api.pipelines.get(id);
  const hasChanged = (now: PipelineDetails | undefined): boolean => now?.last_modified !== before.last_modified;
  try {
    await api.pipelines.edit(before, settings);
  } catch (error) {
    if (!(error instanceof LostAnswer)) {
      const mayBeConflict = error instanceof ServiceError && MAYBE_CONFLICT.includes(error.status);
      throw mayBeConflict && hasChanged(await read()) ? new Stale(error.message) : error;
    }
    const now = await confirmOutcome(step.runtime, error, read).catch((failure: unknown) => {
      // The edit may have landed, so what follows it is owed.
      if (task !== undefined) tasks.add(task);
      throw failure;
    });
    if (!hasChanged(now)) throw new Stale((error.cause as Error).message);
  }
  if (task !== undefined) tasks.add(task);
  // A read shows whether the other edits have landed. A dropped notification still shows if it has others' recipients.
  step.landed(step.edits.filter((edit) => edit.hash === undefined || dropsNotification(edit)));
}

async function requestOf(step: PipelineUpdate): Promise<JsonObject> {
  const { api, applied, args, declared, edits, live, target } = step;
  const runAs = args.runAs || hasChosenIdentity(live.raw) ? target.runAs : undefined;
  const theirs = othersNotifications(edits, applied?.notifications);
  const notifications = theirs.length > 0 ? [target.notifications ?? [], theirs].flat() : target.notifications;
  const edited: object = { ...target, runAs, notifications };
  const settings = await settingsToSend(api.policies, { target: edited, live: live.value, declared });
  // A namesake that is already there must not block an edit that keeps the name.
  const allowsNamesake = args.ifExists === "createAnother" || target.name === live.value.name;
  return { ...settings, ...(allowsNamesake && { allow_duplicate_names: true }) };
}
