export type { GrantRule } from "./grant-rules";
export { InstanceProfile, type InstanceProfileArgs } from "./instance-profile";
export { Roles, type RolesArgs } from "./roles";
export { RuleSet, type RuleSetArgs } from "./rule-set";
