import _ from "lodash";
import { z } from "zod";
import { integer, readFields } from "../kernel/fields";
import type { Kernel } from "../kernel/kernel";
import { pageOf } from "../kernel/paging";
import { enforceCompliance, getCompliance } from "./compliance";
import type { Policy } from "./policies";
import { POLICY_FAMILIES, policyFamily } from "./policy-families";
import { type ComputeCall, policyId, routesUnder } from "./route";

const ListFields = z.object({
  sort_column: z.enum(["POLICY_CREATION_TIME", "POLICY_NAME"]).optional(),
  sort_order: z.enum(["ASC", "DESC"]).optional(),
});
const FamilyListFields = z.object({ max_results: integer(1).default(20), page_token: z.string().optional() });

const policyOf = (call: ComputeCall): Policy => call.compute.policies.get(policyId(call));

export function addPolicyRoutes(kernel: Kernel): void {
  const route = routesUnder(kernel, "/api/2.0/policies/clusters");
  route("POST create", ({ compute, sent, principal }) => ({ policy_id: compute.policies.create(sent, principal).id }));
  route("POST edit", (call) => call.compute.policies.edit(policyOf(call), call.sent));
  route("POST delete", (call) => call.compute.policies.delete(policyOf(call)));
  route("GET get", (call) => call.compute.policies.view(policyOf(call)));
  route("GET list", ({ compute: { policies }, sent }) => {
    const { sort_column, sort_order } = readFields(ListFields, sent);
    const sorted = _.sortBy(policies.all(), sort_column === "POLICY_NAME" ? "fields.name" : "createdAt");
    if (sort_order !== "ASC") sorted.reverse();
    return { policies: sorted.map((policy) => policies.view(policy)) };
  });
  route("GET get-compliance", getCompliance);
  route("POST enforce-compliance", enforceCompliance);

  kernel.workspaceRoute("GET /api/2.0/policy-families", ({ query }) => {
    const { max_results, page_token } = readFields(FamilyListFields, query);
    const { items, next } = pageOf([...POLICY_FAMILIES], max_results, page_token);
    return { policy_families: items, next_page_token: next };
  });
  kernel.workspaceRoute("GET /api/2.0/policy-families/:id", ({ params }) => policyFamily(params.id));
}
