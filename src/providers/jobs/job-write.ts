import { difference, omit } from "lodash";
import type { JobDetails, Jobs } from "../../api/jobs/jobs";
import { type JsonObject, member, type Value } from "../../diff";
import type { UpdateStep } from "../handler";

const TRIGGERS = ["trigger", "triggers"];

/** The lists that a partial update merges, with the key of their entries. */
const MERGED_BY = { tasks: "task_key", job_clusters: "job_cluster_key" };

/** A job keeps these when a write leaves them out. */
const NEVER_REMOVED = ["format", "run_as"];

/**
 * Writes a job's settings, usually with a reset. A trigger on several tables has a condition that reads hide, so if the
 * program does not declare it, or ignores changes to it, a reset cannot send it back. A partial update then writes all but
 * the trigger.
 */
export function writeSettings(
  jobs: Jobs,
  live: JobDetails,
  settings: JsonObject,
  step: Pick<UpdateStep<unknown, unknown, unknown>, "edits" | "ignores">,
): Promise<void> {
  const editsTrigger = step.edits.some(({ path: [field = ""] }) => TRIGGERS.includes(field));
  const hidesCondition = (field: string): boolean =>
    [settings[field] ?? []].flat().some(step.ignores(field) ? needsCondition : lacksCondition);
  if (editsTrigger || !TRIGGERS.some(hidesCondition)) return jobs.reset(live.job_id, settings);
  return jobs.update(live.job_id, omit(settings, TRIGGERS), removalsOf(live.settings as JsonObject, settings));
}

function needsCondition(trigger: Value): boolean {
  const tables = member(member(trigger, "table_update"), "table_names");
  return Array.isArray(tables) && tables.length > 1;
}

function lacksCondition(trigger: Value): boolean {
  return needsCondition(trigger) && member(member(trigger, "table_update"), "condition") === undefined;
}

function removalsOf(before: JsonObject, after: JsonObject): string[] {
  const namesIn = (settings: JsonObject): string[] => [
    ...difference(Object.keys(settings), Object.keys(MERGED_BY), NEVER_REMOVED),
    ...Object.entries(MERGED_BY).flatMap(([list, key]) =>
      [settings[list] ?? []].flat().map((entry) => `${list}/${member(entry, key) as string}`),
    ),
  ];
  return difference(namesIn(before), namesIn(after));
}
