import type { Rule, RuleOptions } from "../../diff";

/** Gives the rule of a field that an edit can change. Its effect depends on whether the pipeline is continuous. */
export type EditRule = (options?: RuleOptions) => Rule;
