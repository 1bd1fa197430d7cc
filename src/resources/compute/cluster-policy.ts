import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { compact, inPlace, jsonText, option, ownedByKey } from "../../diff";
import { INSTEAD_OF_PROVIDER_CONFIG, workspaceField, workspaceRule } from "../connections";
import {
  atMostOneOf,
  count,
  type Definition,
  extraField,
  ifExistsField,
  type Inputs,
  type Outputs,
  Resource,
  softLimit,
  text,
} from "../core";
import { checkLibraries, librariesRules, librarySpec } from "./library-spec";
import { checkDefinitionText, definitionText, policyDefinition, unknownTypeAdvice } from "./policy-definition";

const schema = z.strictObject({
  ...workspaceField,
  /** The name, which is unique whatever its case. Default: the Pulumi name. */
  name: softLimit(text, { max: 100 }).optional(),
  /** The rules, as an object or as JSON text, which also takes kinds of rule that are not typed. Give this or `policyFamilyId`. */
  definition: policyDefinition.optional(),
  /** What the policy is for. */
  description: softLimit(z.string(), { max: 1000 }).optional(),
  /** How many clusters one user may run under the policy. Default: no limit. */
  maxClustersPerUser: count.optional(),
  /** Libraries for every cluster under the policy, which can then have no others. Only the declared ones are owned. */
  libraries: softLimit(z.array(librarySpec), { max: 500 }).optional(),
  /** The family whose rules the policy inherits, such as `"personal-vm"`. */
  policyFamilyId: text.optional(),
  /** Rules to lay over the family's, as an object or as JSON text. */
  policyFamilyDefinitionOverrides: policyDefinition.optional(),
  ...extraField,
  ...ifExistsField,
});

export type ClusterPolicyDeclaration = z.infer<typeof schema>;

export const clusterPolicyDefinition: Definition<ClusterPolicyDeclaration> = {
  type: "ClusterPolicy",
  schema,
  rules: {
    workspace: workspaceRule,
    name: inPlace(),
    definition: inPlace({ as: jsonText, reason: "clusters take up the new rules at their next edit" }),
    description: inPlace({ absent: "" }),
    maxClustersPerUser: inPlace(),
    ...librariesRules("clusters take them up at their next restart"),
    policyFamilyId: inPlace(),
    policyFamilyDefinitionOverrides: inPlace({ as: jsonText, absent: "{}" }),
    extra: inPlace({ as: ownedByKey }),
    ifExists: option(),
  },
  expand: (args) =>
    compact({
      ...args,
      definition: definitionText(args.definition),
      policyFamilyDefinitionOverrides: definitionText(args.policyFamilyDefinitionOverrides),
    }),
  nameField: "name",
  insteadOf: INSTEAD_OF_PROVIDER_CONFIG,
  checks: [
    (args, report) => atMostOneOf(args, ["definition", "policyFamilyId"], report),
    (args, report) => {
      if (args.policyFamilyId === undefined && args.policyFamilyDefinitionOverrides !== undefined) {
        report("policyFamilyDefinitionOverrides", "needs a family to override. Set policyFamilyId, or use definition.");
      }
    },
    (args, report) => checkDefinitionText("definition", args.definition, report),
    (args, report) =>
      checkDefinitionText("policyFamilyDefinitionOverrides", args.policyFamilyDefinitionOverrides, report),
    (args, report) => checkLibraries(args.libraries, report),
  ],
  advice: [
    ({ args, applied }) => unknownTypeAdvice("definition", args, applied),
    ({ args, applied }) => unknownTypeAdvice("policyFamilyDefinitionOverrides", args, applied),
  ],
};

export interface ClusterPolicyArgs extends Inputs<ClusterPolicyDeclaration> {}

export interface ClusterPolicy extends Outputs<ClusterPolicyDeclaration> {}

/**
 * A cluster policy. To tune a built-in one, such as "Personal Compute", give its name and family with `ifExists: "adopt"`.
 * It cannot be deleted, so removing the resource takes back what was declared.
 *
 * @example
 * const policy = new ClusterPolicy("data-team", {
 *   definition: {
 *     "custom_tags.team": { type: "fixed", value: "data" },
 *     "autoscale.max_workers": { type: "range", maxValue: 20 },
 *   },
 * });
 */
export class ClusterPolicy extends Resource {
  /** The policy's id. */
  readonly policyId: pulumi.Output<string>;

  constructor(name: string, args: ClusterPolicyArgs, opts?: pulumi.CustomResourceOptions) {
    super(clusterPolicyDefinition, name, args, opts);
    this.policyId = this.id;
  }
}
