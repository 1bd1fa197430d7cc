import { z } from "zod";
import { readFields } from "../kernel/fields";
import type { AccountCall, Kernel } from "../kernel/kernel";
import { invalidParameter, refusal } from "../kernel/reply";
import { unlessEmpty, type Wire } from "../kernel/wire";
import { requireAccountAdmin, requireManager } from "./rights";
import { type RuleSet, ruleSetNamed, type Version } from "./rule-set-store";
import { durations, switches } from "./settings";

const Named = z.object({ name: z.string() });
const Read = z.object({ etag: z.string() });
const Write = z.object({
  rule_set: Named.extend({
    etag: z.string().min(1),
    grant_rules: z.array(z.object({ role: z.string(), principals: z.array(z.string()).default([]) })).default([]),
  }),
});

/** Real etags are Base64 with `+`, `/` and `=`, which a query must escape. */
const etagOf = ({ number }: Version): string => `RENUA+${number}/v==`;

function view(name: string, ruleSet: RuleSet, version: Version): Wire {
  return { name, etag: etagOf(version), grant_rules: unlessEmpty(ruleSet.rules(version)) };
}

export function addRuleSetRoutes(kernel: Kernel): void {
  const route = (method: "GET" | "PUT", handle: (name: string, ruleSet: RuleSet, call: AccountCall) => Wire): void => {
    const serve = (call: AccountCall): Wire => {
      const { name } = readFields(Named, method === "GET" ? call.query : call.body);
      const ruleSet = ruleSetNamed(kernel, name);
      requireManager(kernel, call.principal, ruleSet);
      return handle(name, ruleSet, call);
    };
    kernel.workspaceRoute(`${method} /api/2.0/preview/accounts/access-control/rule-sets`, serve);
    kernel.accountRoute(`${method} /api/2.0/preview/accounts/:accountId/access-control/rule-sets`, (call) => {
      requireAccountAdmin(kernel, call);
      return serve(call);
    });
  };

  route("GET", (name, ruleSet, { query }) => {
    const { etag } = readFields(Read, query);
    const { current, stale } = ruleSet;
    const lags = stale && kernel.clock.now() < stale.until && kernel.switches(switches).ruleSetReadsLag;
    const atLeast = Number(/^RENUA\+(\d+)\//.exec(etag)?.[1] ?? 0);
    return view(name, ruleSet, lags && stale.version.number >= atLeast ? stale.version : current);
  });

  route("PUT", (name, ruleSet, { body }) => {
    const { rule_set: sent } = readFields(Write, body);
    const before = ruleSet.current;
    if (sent.name !== name) throw invalidParameter("The two names of the rule set differ.");
    if (sent.etag !== etagOf(before))
      throw refusal(409, "RESOURCE_CONFLICT", "Conflict with another RuleSet operation.");
    ruleSet.replace(sent.grant_rules);
    ruleSet.stale = { version: before, until: kernel.clock.now() + kernel.durations(durations).ruleSetLag };
    return view(name, ruleSet, ruleSet.current);
  });
}
