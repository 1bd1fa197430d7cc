import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import type { PolicyDetails } from "../api/compute/policies";
import { workspaceField } from "../resources/connections";
import { exactlyOneOf, type Inputs, text } from "../resources/core";
import { findObject } from "./find";
import { type Lookup, type LookupOptions, lookUp, lookUpOutput } from "./lookup";

const schema = z.strictObject({
  ...workspaceField,
  /** The policy's name, in any case. Give this or `id`. */
  name: text.optional(),
  /** The policy's id. */
  id: text.optional(),
});

export type GetClusterPolicyArgs = z.infer<typeof schema>;

export interface GetClusterPolicyResult {
  /** The value for a cluster's `policyId`. */
  readonly id: string;
  /** Its name in the workspace. */
  readonly name: string;
  /** The rules as JSON text, those of a family included. */
  readonly definition: string;
  /** What it is for, or `""`. */
  readonly description: string;
  /** Whether the policy is a built-in one. */
  readonly isDefault: boolean;
  /** Absent if there is no limit. */
  readonly maxClustersPerUser?: number;
  /** The family that it derives from, if any. */
  readonly policyFamilyId?: string;
  /** What it changes in its family's rules, as JSON text. */
  readonly policyFamilyDefinitionOverrides?: string;
}

const lookup: Lookup<GetClusterPolicyArgs, GetClusterPolicyResult> = {
  name: "getClusterPolicy",
  schema,
  checks: [(args, report) => exactlyOneOf(args, ["name", "id"], report)],
  async find({ workspace, name = "", id }, runtime) {
    const policy = await findObject<PolicyDetails>(runtime, {
      type: "ClusterPolicy",
      noun: "cluster policy",
      place: { workspace },
      by: id === undefined ? { name, ignoresCase: true } : { id },
    });
    return {
      id: policy.policy_id,
      name: policy.name,
      definition: policy.definition ?? "{}",
      description: policy.description ?? "",
      isDefault: policy.is_default,
      maxClustersPerUser: policy.max_clusters_per_user,
      policyFamilyId: policy.policy_family_id,
      policyFamilyDefinitionOverrides: policy.policy_family_definition_overrides,
    };
  },
};

/**
 * Finds a cluster policy by its name or id.
 *
 * @example
 * const policyId = getClusterPolicyOutput({ name: "Personal Compute" }).id;
 */
export function getClusterPolicy(args: GetClusterPolicyArgs): Promise<GetClusterPolicyResult> {
  return lookUp(lookup, args);
}

/** {@link getClusterPolicy}, for arguments that may be outputs. */
export function getClusterPolicyOutput(
  args: Inputs<GetClusterPolicyArgs>,
  opts?: LookupOptions,
): pulumi.Output<GetClusterPolicyResult> {
  return lookUpOutput(lookup, args, opts);
}
