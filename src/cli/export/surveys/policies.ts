import type { Policies, PolicyDetails } from "../../../api/compute/policies";
import type { Value } from "../../../diff";
import { parse, policyDefinition } from "../../../resources/compute/policy-definition";
import { BUILT_IN, exported } from "../exported-type";

export const policies = exported<Policies, PolicyDetails>({
  type: "ClusterPolicy",
  reasonToLeave: ({ raw }) => (raw?.is_default ? BUILT_IN : undefined),
  lookup: ({ name }) => ({ lookup: "getClusterPolicyOutput", args: { name } }),
  chosen: ({ value }) => ({
    ...value,
    definition: asRules(value.definition),
    policyFamilyDefinitionOverrides: asRules(value.policyFamilyDefinitionOverrides),
  }),
});

/** Rules read better than their JSON text, which stays where it holds more than the types allow. */
function asRules(text: Value): Value {
  const rules = typeof text === "string" ? parse(text) : undefined;
  return rules instanceof Error || !policyDefinition.safeParse(rules).success ? text : rules;
}
