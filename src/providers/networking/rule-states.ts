import { isActive, type Networking, type RuleDetails } from "../../api/networking/networking";
import type { PollResult } from "../../api/wait";
import type { JsonObject } from "../../diff";
import type { PrivateEndpointRuleDeclaration } from "../../resources/networking/private-endpoint-rule";
import type { Step } from "../handler";
import { Refusal } from "../lifecycle/failure";

export type RuleStep = Step<PrivateEndpointRuleDeclaration, Networking>;

/** The states from which a rule never gets to carry traffic, each with what it means. */
const DEAD_ENDS: Readonly<Record<string, string | undefined>> = {
  REJECTED: "the target's owner rejected it",
  DISCONNECTED: "the target's owner removed the connection",
  EXPIRED: "nobody approved it in time",
  CREATE_FAILED: "Databricks could not make its endpoint",
};

export const isCreating = (rule: RuleDetails): boolean => rule.connection_state === "CREATING";

/** The endpoint's names are empty until it exists. */
export function outputsOf(rule: RuleDetails): JsonObject {
  return {
    connectionState: rule.connection_state,
    endpointName: rule.endpoint_name || undefined,
    vpcEndpointId: rule.vpc_endpoint_id || undefined,
    pscEndpointUri: rule.gcp_endpoint?.psc_endpoint_uri || undefined,
  };
}

/** The rule once its endpoint exists, or has failed. That is all that a deploy waits for. */
export function created(step: RuleStep, configId: string, ruleId: string): Promise<RuleDetails> {
  const poll = async (): Promise<PollResult<RuleDetails>> => {
    const rule = await step.api.rulesOf(configId).cache.fresh(ruleId);
    if (!rule || !isActive(rule))
      throw new Refusal("was deleted while it was waited for. Deploy with --refresh to make it again.");
    return isCreating(rule) ? { status: "CREATING" } : { done: rule };
  };
  return step.wait(poll, { slowerBy: 3 });
}

/** Says why a rule carries no traffic. A refresh does not warn of a wait that the deploy has warned of. */
export function reportState(step: RuleStep, rule: RuleDetails): void {
  const { connection_state: state = "", error_message: detail } = rule;
  if (state === "PENDING") {
    const endpoint = rule.endpoint_name || rule.vpc_endpoint_id || rule.gcp_endpoint?.psc_endpoint_uri || rule.rule_id;
    const message = `waits for the target's owner to approve the endpoint ${endpoint}. Until then it carries no traffic, and after 14 days it expires.`;
    if (step.phase === "read") step.tell(message);
    else step.warn(message);
  } else if (Object.hasOwn(DEAD_ENDS, state)) {
    step.warn(
      `is ${state} and carries no traffic: ${DEAD_ENDS[state] ?? ""}${detail ? ` (${detail})` : ""}. To ask again, set ` +
        `allowReplace: true and deploy with --replace.`,
    );
  }
}
