import type { Policies, PolicyDetails } from "../../../api/compute/policies";
import type { Value } from "../../../diff";
import { parse, policyDefinition } from "../../../resources/compute/policy-definition";
import { surveyOf } from "../survey";

export const policies = surveyOf<Policies, PolicyDetails>({
  type: "ClusterPolicy",
  unmodelled: "derived",
  objection: ({ raw }) => (raw?.is_default ? "it is built in." : undefined),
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
