import difference from "lodash/difference";
import omit from "lodash/omit";
import type { JobDetails, Jobs } from "../../api/jobs/jobs";
import { type Edit, type JsonObject, member, type Value } from "../../diff";

const TRIGGERS = ["trigger", "triggers"];

/** The lists that a partial update merges, with the key of their entries. */
const MERGED_BY = { tasks: "task_key", job_clusters: "job_cluster_key" };

/** A job keeps these when a write leaves them out. */
const NEVER_REMOVED = ["format", "run_as"];

/**
 * Writes a job's settings, usually with a reset. A trigger on several tables has a condition that reads hide, so if the
 * program does not declare it, a reset cannot send it back. A partial update then writes all but the trigger.
 */
export function writeSettings(
  jobs: Jobs,
  live: JobDetails,
  settings: JsonObject,
  edits: readonly Edit[],
): Promise<void> {
  const editsTrigger = edits.some(({ path: [field = ""] }) => TRIGGERS.includes(field));
  if (editsTrigger || !TRIGGERS.flatMap((field) => settings[field] ?? []).some(lacksCondition))
    return jobs.reset(live.job_id, settings);
  return jobs.update(live.job_id, omit(settings, TRIGGERS), removalsOf(live.settings as JsonObject, settings));
}

function lacksCondition(trigger: Value): boolean {
  const onTables = member(trigger, "table_update");
  const tables = member(onTables, "table_names");
  return Array.isArray(tables) && tables.length > 1 && member(onTables, "condition") === undefined;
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
