export const switches = {
  inUseIs409: "Deleting a connectivity config or a network policy that is in use gives 409, not 400.",
  deactivatedRulesBlockConfig: "A connectivity config cannot be deleted while a deactivated rule of it can be read.",
  repeatedRuleRefused: "A private endpoint rule with the target of another in its config is refused, not doubled.",
  creatingRulesUnlisted: "A private endpoint rule is missing from lists while it is `CREATING`.",
  s3RulesNeedNoApproval: "A private endpoint rule for S3 goes straight from `CREATING` to `ESTABLISHED`.",
  policyPutKeepsOmitted: "A PUT of a network policy keeps the top-level blocks that it leaves out.",
  policyListsReordered: "A network policy's lists read back in reverse order.",
};

export const durations = {
  /** How long a private endpoint rule is `CREATING`. */
  ruleCreation: 60,
  /** How long a connectivity config refuses a delete after its last rule has gone. */
  configRelease: 60,
};
