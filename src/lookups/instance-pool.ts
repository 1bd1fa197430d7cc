import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import type { PoolDetails } from "../api/compute/pools";
import { instancePoolDefinition } from "../resources/compute/instance-pool";
import { type PoolSpec, poolSpec } from "../resources/compute/pool-spec";
import { workspaceField } from "../resources/connections";
import { fromWire, type Inputs, modelled, text } from "../resources/core";
import { findObject } from "./find";
import { type Lookup, type LookupOptions, lookUp, lookUpOutput, withoutSecrets } from "./lookup";

const schema = z.strictObject({
  ...workspaceField,
  /** The pool's name. */
  name: text,
});

export type GetInstancePoolArgs = z.infer<typeof schema>;

export interface GetInstancePoolResult {
  /** The value for a cluster's `instancePoolId`. */
  readonly id: string;
  /** Its name in the workspace. */
  readonly name: string;
  /** The settings as the service reports them, with what it filled in and without passwords. */
  readonly poolInfo: PoolSpec & {
    readonly instancePoolId: string;
    readonly state: string;
    readonly defaultTags: Record<string, string>;
    /** How many instances there are of each kind. */
    readonly stats: Readonly<Record<"usedCount" | "idleCount" | "pendingUsedCount" | "pendingIdleCount", number>>;
  };
}

const lookup: Lookup<GetInstancePoolArgs, GetInstancePoolResult> = {
  name: "getInstancePool",
  schema,
  async find({ workspace, name }, runtime) {
    const pool = await findObject<PoolDetails>(runtime, {
      type: "InstancePool",
      noun: "instance pool",
      place: { workspace },
      by: { name },
    });
    const spec = withoutSecrets(modelled(poolSpec, fromWire(poolSpec, pool), {}), instancePoolDefinition.secrets);
    const { instance_pool_id: id, stats } = pool;
    return {
      id,
      name,
      poolInfo: {
        ...(spec as PoolSpec),
        instancePoolId: id,
        state: pool.state,
        defaultTags: pool.default_tags,
        stats: {
          usedCount: stats.used_count,
          idleCount: stats.idle_count,
          pendingUsedCount: stats.pending_used_count,
          pendingIdleCount: stats.pending_idle_count,
        },
      },
    };
  },
};

/**
 * Finds an instance pool by its name.
 *
 * @example
 * const instancePoolId = getInstancePoolOutput({ name: "warm" }).id;
 */
export function getInstancePool(args: GetInstancePoolArgs): Promise<GetInstancePoolResult> {
  return lookUp(lookup, args);
}

/** {@link getInstancePool}, for arguments that may be outputs. */
export function getInstancePoolOutput(
  args: Inputs<GetInstancePoolArgs>,
  opts?: LookupOptions,
): pulumi.Output<GetInstancePoolResult> {
  return lookUpOutput(lookup, args, opts);
}
