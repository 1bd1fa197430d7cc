import { isEqual, merge, omit, partition, pick } from "lodash";
import { BUSY_STATES, isStopped } from "../../api/compute/clusters";
import { LostAnswer, ServiceError } from "../../api/errors";
import type { Edit, JsonObject } from "../../diff";
import { type ClusterDeclaration, clusterDefinition } from "../../resources/compute/cluster";
import { modelled, toWire } from "../../resources/core";
import { Stale, type UpdateStep } from "../handler";
import { lastAskedFor, type RawCluster } from "./cluster-read";
import { settle, staleIfWrongState } from "./cluster-states";
import { governed } from "./policy-paths";
import { READ_ONLY_IN_CLUSTER, withoutReadOnly } from "./read-only";
import type { ComputeApi } from "./scope";
import { comesBack, specToSend } from "./spec-request";
import type { SpecSides } from "./spec-sides";

export type ClusterUpdate = UpdateStep<ClusterDeclaration, ComputeApi, RawCluster>;

/** The one call that brings the specification and `restartOn` about. */
export interface Write {
  readonly action: "edit" | "resize" | "restart";
  readonly fields: object;
  readonly restarts: boolean;
  readonly edits: readonly Edit[];
}

const OUTSIDE_SPEC = ["libraries", "isPinned", "restartOn"];
const SIZE = ["numWorkers", "autoscale"];

export function requestOf(spec: JsonObject): JsonObject {
  return toWire(clusterDefinition.schema, omit(spec, OUTSIDE_SPEC));
}

export interface Choice {
  readonly write?: Write;
  /** The edits after which a read shows the old value, and rightly so. */
  readonly left: readonly Edit[];
}

/** The least disruptive call, if one is needed. A cluster between states takes none, so that is waited out first. */
export async function chooseWrite(step: ClusterUpdate): Promise<Choice> {
  const { live, declared } = step;
  const { details } = live.raw;
  const effective = step.edits.filter(({ effect }) => effect !== "none");
  const asked = isStopped(details) ? [] : effective.filter(({ path: [field] }) => field === "restartOn");
  const changes = effective.filter(({ path: [field = ""] }) => !OUTSIDE_SPEC.includes(field));
  if (asked.length + changes.length === 0) return { left: [] };
  if (BUSY_STATES.includes(details.state)) {
    await settle(step, step.id);
    throw new Stale(`The cluster ${step.id} keeps changing its state. Deploy again.`);
  }

  const target = withoutReadOnly(READ_ONLY_IN_CLUSTER, step.target, declared);
  const sides = { target, live: live.value, declared, ...(await governed(step.api.policies, live.value, target)) };
  const [left, needed] = partition(
    changes,
    (edit) => edit.value === undefined && comesBack(sides, edit.path, edit.live),
  );
  const edits = [...asked, ...changes];
  if (needed.length === 0) {
    return { left, write: asked.length > 0 ? { action: "restart", fields: {}, restarts: true, edits } : undefined };
  }

  const isResize = !isStopped(details) && [...asked, ...needed].every(({ effect }) => effect === "inPlace");
  if (!isResize) {
    const fields = requestOf(specToSend(await withLastEdit(step, sides)));
    return { left, write: { action: "edit", fields, restarts: !isStopped(details), edits } };
  }
  // Spark could run nothing on a cluster that lost its workers first, and a single node has no use for any.
  if (live.value.isSingleNode === true || declared.isSingleNode === true) {
    step.warn("keeps its size until isSingleNode changes, which takes a restart.");
    return { left: changes };
  }
  const isBoth = SIZE.every((field) => target[field] !== undefined);
  const size = pick(
    target,
    SIZE.filter((field) => !isBoth || declared[field] !== undefined),
  );
  return { left, write: { action: "resize", fields: requestOf(size), restarts: false, edits } };
}

/**
 * The last edit tells what someone chose from what the service, a pool or a policy supplied. It may take a call, so it is
 * read only where that matters. Without it, an unknown field is taken for someone's choice.
 */
async function withLastEdit({ api, live }: ClusterUpdate, sides: SpecSides): Promise<SpecSides> {
  const { schema } = clusterDefinition;
  const { target, declared, limits } = sides;
  const isSupplied = limits.length > 0 || live.value.instancePoolId !== undefined;
  if (!isSupplied && isEqual(target, modelled(schema, target, declared))) return sides;
  const asked = await lastAskedFor(api, live.raw.details);
  return asked ? { ...sides, asked, target: modelled(schema, target, merge({}, asked, declared)) } : sides;
}

export async function sendWrite(step: ClusterUpdate, { action, fields, restarts, edits }: Write): Promise<void> {
  const { clusters } = step.api;
  const before = step.live.raw.details;
  try {
    await clusters.send(action, step.id, fields, { once: restarts });
  } catch (error) {
    if (error instanceof LostAnswer) {
      // A restart is never asked for twice: a new Spark context shows that it took place.
      const now = await clusters.cache.fresh(step.id);
      const hasRestarted = now?.state === "RESTARTING" || now?.spark_context_id !== before.spark_context_id;
      if (!hasRestarted) throw new Stale((error.cause as Error).message);
    } else {
      // Not every refusal that is due to the state says so.
      const isRefused = error instanceof ServiceError && error.status === 400;
      if (isRefused && (await clusters.cache.fresh(step.id))?.state !== before.state) throw new Stale(error.message);
      staleIfWrongState(error);
    }
  }
  step.landed(edits);
}
