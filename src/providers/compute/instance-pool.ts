import { isEmpty, pickBy } from "lodash";
import { type PoolDetails, type Pools, poolsOf } from "../../api/compute/pools";
import { type Edit, formatPath, type JsonObject, member, valueAt } from "../../diff";
import { type InstancePoolDeclaration, instancePoolDefinition } from "../../resources/compute/instance-pool";
import { fromWire, toWire } from "../../resources/core";
import type { Handler, UpdateStep } from "../handler";
import { inWorkspace } from "../scopes";
import { READ_ONLY_IN_POOL, withoutReadOnly } from "./read-only";

const { schema } = instancePoolDefinition;

/** An edit may keep what it leaves out, so these are spelt out. */
const DEFAULTS = { minIdleInstances: 0, idleInstanceAutoterminationMinutes: 60, customTags: {} };

export const instancePool: Handler<InstancePoolDeclaration, Pools, PoolDetails> = {
  definition: instancePoolDefinition,
  scope: inWorkspace(poolsOf),

  async read(step, id) {
    const pool = await step.api.cache.read(id, step);
    return pool && { value: fromWire(schema, pool), raw: pool };
  },

  find: ({ api, args }, options) =>
    api.cache.find((pool) => pool.instance_pool_name === args.instancePoolName, options),

  listing: {
    isFull: true,
    list: async ({ cache }) =>
      (await cache.all()).map((raw) => ({ id: raw.instance_pool_id, name: raw.instance_pool_name, raw })),
  },

  async create(step) {
    const { api, declared } = step;
    const id = await step.once(() => api.create(toWire(schema, declared)));
    api.cache.expect(id);
    step.made(id);
    // With what the service filled in on record, declaring one of those values later replaces nothing.
    const pool = await api.cache.fresh(id);
    return { id, value: pool && fromWire(schema, pool) };
  },

  async update(step) {
    const { api, id, live, edits, rules } = step;
    if (edits.length === 0) return {};
    // An edit with no tags keeps those that the pool has, so it would change nothing.
    if (isEmpty(step.target.customTags) && edits.every(({ path }) => path[0] === "customTags"))
      return { value: live.value, settled: warnOfKept(step, live.value) };
    const target = withoutReadOnly(READ_ONLY_IN_POOL, step.target, step.declared);
    const editable = pickBy(target, (_value, field) => rules.field(field).rule.effect === "inPlace");
    // Any edit that omits a capacity reservation removes it, so its block goes back as it is.
    const { azureAttributes } = live.value;
    const reserved = member(azureAttributes, "capacityReservationGroup") ? { azureAttributes } : {};
    await api.edit(id, toWire(schema, { ...DEFAULTS, ...editable, ...reserved, nodeTypeId: live.raw.node_type_id }));

    const pool = await api.cache.fresh(id);
    const value = pool && fromWire(schema, pool);
    return { value, settled: value && warnOfKept(step, value) };
  },

  delete: ({ api }, id) => api.remove(id),
};

/** Names the removals that the service cannot make: no value says "no tags" or "no limit" to it. */
function warnOfKept(step: UpdateStep<InstancePoolDeclaration, Pools, PoolDetails>, now: JsonObject): Edit[] {
  const { edits, rules, target } = step;
  const mayStay = ["maxCapacity", ...(isEmpty(target.customTags) ? ["customTags"] : [])];
  const kept = edits.filter(
    ({ path, value, live }) =>
      value === undefined && mayStay.includes(path[0] ?? "") && valueAt(rules, now, path) === live,
  );
  for (const { path } of kept) {
    step.warn(
      `keeps ${formatPath(path)}, which is no longer declared: the service did not remove it. Replacing the pool would.`,
    );
  }
  return kept;
}
