import _ from "lodash";
import { z } from "zod";
import { flag, readFields } from "../kernel/fields";
import { invalidParameter } from "../kernel/reply";
import { isWire, toJson, unlessEmpty, type Wire } from "../kernel/wire";
import { withoutConflicts } from "./policy-rules";
import { clusterId, type ComputeCall, requireAdmin } from "./route";
import { policyViolations } from "./spec";

const EnforceFields = z.object({
  validate_only: flag.default(false),
  enforce_mode: z.enum(["ENFORCE_IMMEDIATELY", "WAIT_FOR_TERMINATION"]).default("ENFORCE_IMMEDIATELY"),
});

function changesBetween(before: unknown, after: unknown, path: string[] = []): Wire[] {
  if (_.isEqual(before, after)) return [];
  if (isWire(before) || isWire(after)) {
    return _.union(_.keys(before), _.keys(after)).flatMap((key) =>
      changesBetween(_.get(before, [key]), _.get(after, [key]), [...path, key]),
    );
  }
  const text = (value: unknown): string => (_.isString(value) ? value : toJson(value));
  return [{ field: path.join("."), previous_value: text(before), new_value: text(after) }];
}

export function getCompliance(call: ComputeCall): Wire {
  const cluster = call.compute.clusters.get(clusterId(call));
  const violations = policyViolations(call.compute, cluster.spec, "all-purpose");
  return {
    is_compliant: _.isEmpty(violations),
    violations: unlessEmpty(violations),
    pending_enforcement: cluster.deferred && { enforcement_status: "ACTIVE" },
  };
}

export function enforceCompliance(call: ComputeCall): Wire {
  const { compute, caller } = call;
  const cluster = compute.clusters.get(clusterId(call));
  const { validate_only, enforce_mode } = readFields(EnforceFields, call.sent);
  const { requested, effective } = cluster.spec;
  if (requested.policy_id === undefined) throw invalidParameter(`Cluster ${cluster.id} has no policy.`);
  const compliant = withoutConflicts(compute.policies.rules(requested.policy_id), requested);
  const spec = compute.clusters.resolve(compliant, cluster.creator);
  const changes = changesBetween(effective, spec.effective);
  if (changes.length === 0) return { has_changes: false, enforce_result: "NO_CHANGES" };
  if (validate_only) return { has_changes: true, changes };
  if (enforce_mode === "WAIT_FOR_TERMINATION" && cluster.state !== "TERMINATED") {
    requireAdmin(call);
    cluster.deferred = spec;
    return { has_changes: true, changes, enforce_result: "DEFERRED" };
  }
  cluster.edit(spec, caller);
  return { has_changes: true, changes, enforce_result: "APPLIED" };
}
