import { omit, pick } from "lodash";
import { type Policies, policiesOf, type PolicyDetails } from "../../api/compute/policies";
import { assign, type JsonObject, reconcile } from "../../diff";
import { type ClusterPolicyDeclaration, clusterPolicyDefinition } from "../../resources/compute/cluster-policy";
import { fromWire, toWire } from "../../resources/core";
import type { Handler } from "../handler";
import { inWorkspace } from "../scopes";
import { READ_ONLY_IN_POLICY, withoutReadOnly } from "./read-only";

const { schema } = clusterPolicyDefinition;
const FAMILY = ["policyFamilyId", "policyFamilyDefinitionOverrides"];

export const clusterPolicy: Handler<ClusterPolicyDeclaration, Policies, PolicyDetails> = {
  definition: clusterPolicyDefinition,
  scope: inWorkspace(policiesOf),

  async read(step, id) {
    const policy = await step.api.cache.read(id, step);
    return policy && { value: valueOf(policy), raw: policy };
  },

  find: ({ api, args }, options) =>
    api.cache.find(({ name }) => name.toLowerCase() === args.name?.toLowerCase(), options),

  listing: {
    isFull: true,
    list: async ({ cache }) => (await cache.all()).map((raw) => ({ id: raw.policy_id, name: raw.name, raw })),
  },

  create: async (step) => ({ id: await step.once(() => step.api.create(requestOf(step.declared, step.declared))) }),

  async update({ api, id, edits, target, declared }) {
    if (edits.length > 0) await api.edit(id, requestOf(target, declared));
    return {};
  },

  async delete({ api, declared, rules }, id) {
    const policy = await api.cache.fresh(id);
    if (!policy?.is_default) return policy && api.remove(id);
    // A built-in policy cannot be deleted, so it gives up what was declared.
    const live = valueOf(policy);
    const { edits } = reconcile(rules, { applied: declared, wanted: pick(declared, "name", "policyFamilyId"), live });
    if (edits.length > 0) await api.edit(id, requestOf(assign(rules, live, edits), {}));
  },
};

/** The definition that comes with a family is the service's own merge, and may not be sent back. */
export function valueOf(policy: PolicyDetails): JsonObject {
  return fromWire(schema, policy.policy_family_id ? omit(policy, "definition") : policy);
}

function requestOf(target: JsonObject, declared: JsonObject): JsonObject {
  const rivals = declared.definition !== undefined ? FAMILY : target.policyFamilyId !== undefined ? ["definition"] : [];
  return toWire(schema, omit(withoutReadOnly(READ_ONLY_IN_POLICY, target, declared), rivals));
}
