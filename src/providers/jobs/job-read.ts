import type { JobDetails } from "../../api/jobs/jobs";
import { compact, type JsonObject, member, type Value } from "../../diff";
import { fromWire } from "../../resources/core";
import { type JobSettings, jobSettings } from "../../resources/jobs/settings";
import { asSent } from "../compute/spec-read";
import { clusterHoldersOf } from "./parts";

const APPLICATION_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** A job does not show the tags that the service adds to its clusters. These are on every cluster. */
const DEFAULT_TAGS = { Vendor: "", Creator: "", ClusterName: "", ClusterId: "" };

/** A job as arguments would spell it. `isRunAsPending` says that a failed deploy left a change of identity undone. */
export function valueOf(
  details: JobDetails,
  declared: JobSettings,
  applied: JobSettings = {},
  { isRunAsPending = false } = {},
): JsonObject {
  const job = fromWire(jobSettings, details.settings);
  const [now, before] = [clusterHoldersOf(declared), clusterHoldersOf(applied)];
  for (const [name, holder] of clusterHoldersOf(job)) {
    const specs = [before.get(name)?.newCluster, now.get(name)?.newCluster];
    const tags = Object.assign({}, DEFAULT_TAGS, ...specs.map((spec) => member(spec, "customTags"))) as JsonObject;
    holder.newCluster &&= asSent(holder.newCluster, now.get(name)?.newCluster, tags);
  }
  // A job from API 2.1 has no `queue` and does not queue, whereas a write that leaves it out turns queueing on.
  const queue = { enabled: false, ...(job.queue as JsonObject | undefined) };
  const ours = declared.runAs ?? applied.runAs ?? (isRunAsPending ? {} : undefined);
  return compact({ ...job, queue, runAs: asDeclared(job.runAs ?? impliedIdentity(details, ours), ours) });
}

/** An application id that is given as `userName` reads back as the service principal that it names. */
function asDeclared(identity: Value, declared: JobSettings["runAs"]): Value {
  const name = member(identity, "servicePrincipalName");
  const isSame = typeof name === "string" && name.toLowerCase() === declared?.userName?.toLowerCase();
  return isSame ? { userName: name } : identity;
}

/** Settings may hide `run_as`. The name beside them always shows it, though not its kind. */
function impliedIdentity(
  { run_as_user_name: name }: JobDetails,
  declared: JobSettings["runAs"],
): JsonObject | undefined {
  if (name === undefined || declared === undefined) return undefined;
  return declared.groupName?.toLowerCase() === name.toLowerCase() ? { groupName: name } : identityNamed(name);
}

export function identityNamed(name: string): JsonObject {
  return APPLICATION_ID.test(name) ? { servicePrincipalName: name } : { userName: name };
}
