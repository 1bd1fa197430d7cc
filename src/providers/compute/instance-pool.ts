import pickBy from "lodash/pickBy";
import { type PoolDetails, type Pools, poolsOf } from "../../api/compute/pools";
import { formatPath, valueAt } from "../../diff";
import { type InstancePoolDeclaration, instancePoolDefinition } from "../../resources/compute/instance-pool";
import { fromWire, modelled, toWire } from "../../resources/core";
import type { Handler, UpdateStep } from "../handler";
import { inWorkspace } from "../scopes";

const { schema } = instancePoolDefinition;

/** An edit may keep what it leaves out, so these are spelt out. */
const DEFAULTS = { minIdleInstances: 0, idleInstanceAutoterminationMinutes: 60, customTags: {} };

export const instancePool: Handler<InstancePoolDeclaration, Pools, PoolDetails> = {
  definition: instancePoolDefinition,
  scope: inWorkspace(poolsOf),

  async read(step, id) {
    const pool = await step.api.catalogue.read(id, step);
    return pool && { value: fromWire(schema, pool), raw: pool };
  },

  find: ({ api, args }, options) =>
    api.catalogue.find((pool) => pool.instance_pool_name === args.instancePoolName, options),

  async create(step) {
    const { api, declared } = step;
    const id = await step.once(() => api.create(toWire(schema, declared)));
    api.catalogue.expect(id);
    step.made(id);
    // With what the service filled in on record, declaring one of those values later replaces nothing.
    const pool = await api.catalogue.fresh(id);
    return { id, value: pool && fromWire(schema, pool) };
  },

  async update(step) {
    const { api, id, live, edits, rules } = step;
    if (edits.length === 0) return {};
    const target = modelled(schema, step.target, step.declared);
    const editable = pickBy(target, (_value, field) => rules.field(field).rule.effect === "inPlace");
    await api.edit(id, toWire(schema, { ...DEFAULTS, ...editable, nodeTypeId: live.raw.node_type_id }));
    await warnOfKept(step);
    return {};
  },

  delete: ({ api }, id) => api.remove(id),
};

/** The service has been seen to keep a last tag, and no value says "no limit" to it. */
async function warnOfKept(step: UpdateStep<InstancePoolDeclaration, Pools, PoolDetails>): Promise<void> {
  const { api, id, edits, rules } = step;
  const removals = edits.filter(
    ({ path: [field = ""], value }) => value === undefined && ["customTags", "maxCapacity"].includes(field),
  );
  if (removals.length === 0) return;
  const now = fromWire(schema, (await api.catalogue.fresh(id)) ?? {});
  for (const { path, live } of removals) {
    if (valueAt(rules, now, path) === live) {
      step.warn(
        `keeps ${formatPath(path)}, which is no longer declared: the service did not remove it. Replacing the pool would.`,
      );
    }
  }
}
