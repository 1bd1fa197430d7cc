import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { armId, asSet, ignoringCase, inPlace, option, ownedByEntry, ownedByKey, replace } from "../../diff";
import { INSTEAD_OF_ACCOUNT_ID } from "../account/configuration";
import { bucketName } from "../account/formats";
import { accountField, accountRule } from "../connections";
import {
  allowReplaceField,
  type Check,
  type Definition,
  exactlyOneOf,
  extraField,
  ifExistsField,
  type Inputs,
  type Optional,
  type Outputs,
  presenceIn,
  reportUnder,
  Resource,
  text,
} from "../core";
import { domainName, ownedByDomain } from "./domain-names";
import type { NetworkConnectivityConfig } from "./network-connectivity-config";

const schema = z.strictObject({
  ...accountField,
  /** The id of the config that holds the rule. */
  networkConnectivityConfigId: text,
  /** On Azure: the ARM id of the target. Give it with `groupId`, or for a private link service with `domainNames`. */
  resourceId: z
    .string()
    .regex(/^\/subscriptions\/\S+$/i, 'must be an ARM id, which starts with "/subscriptions/"')
    .optional(),
  /** The part of an Azure resource to reach, such as `"blob"`, `"dfs"` or `"sqlServer"`. Each takes a rule of its own. */
  groupId: text.optional(),
  /** On AWS: the name of the endpoint service, such as `"com.amazonaws.eu-west-1.s3"`. */
  endpointService: text.optional(),
  /** The names that lead to a private link service or an endpoint service of yours. Only the declared ones are owned. */
  domainNames: z.array(domainName).optional(),
  /** For S3: the buckets to reach, which must be in the config's region. Only the declared ones are owned. */
  resourceNames: z.array(bucketName).optional(),
  /** For the cloud's own services, such as S3: whether traffic takes the endpoint. It waits for the connection. Default: `false`. */
  enabled: z.boolean().optional(),
  /** On Google Cloud: the target of a Private Service Connect endpoint. Give one of its fields. */
  gcpEndpoint: z
    .strictObject({
      /** The full name of a service attachment, as `projects/{project}/regions/{region}/serviceAttachments/{name}`. */
      serviceAttachment: text.optional(),
      /** Some of Google's APIs. */
      googleApiEndpoints: z
        .strictObject({
          /** Their host names, such as `"storage.googleapis.com"`. */
          endpoints: z.array(domainName).min(1),
        })
        .optional(),
      /** All of Google's APIs that support VPC Service Controls. */
      allVpcScServices: z.boolean().optional(),
    })
    .optional(),
  ...extraField,
  ...ifExistsField,
  ...allowReplaceField,
});

export type PrivateEndpointRuleDeclaration = z.infer<typeof schema>;

/** The fields that say what a rule connects to. */
export const TARGET_FIELDS = ["resourceId", "groupId", "endpointService", "gcpEndpoint"] as const;

const NEW_ENDPOINT = "a new target takes a new endpoint, which its owner must approve";

const checkTarget: Check<PrivateEndpointRuleDeclaration> = (args, report) => {
  const given = presenceIn(args);
  const targets = ["resourceId", "endpointService", "gcpEndpoint"];
  exactlyOneOf(given, targets, report);
  if (targets.filter((field) => given[field]).length !== 1) return;

  if (given.resourceId) exactlyOneOf(given, ["groupId", "domainNames"], report);
  else if (given.groupId) report("groupId", "is for an Azure resource. Remove it, or give the target as resourceId.");
  if (given.resourceNames && !given.endpointService)
    report("resourceNames", "is for S3. Remove it, or give the target as endpointService.");
  else if (given.resourceNames && given.domainNames)
    report("resourceNames", "is for S3, and domainNames for a service of your own. Keep one.");
  if (given.enabled && (given.resourceId ?? given.domainNames))
    report("enabled", "is only for services such as S3. Remove it: this rule works once it is approved.");
};

export const privateEndpointRuleDefinition: Definition<PrivateEndpointRuleDeclaration> = {
  type: "PrivateEndpointRule",
  schema,
  shownInId: ["networkConnectivityConfigId"],
  rules: {
    account: accountRule,
    networkConnectivityConfigId: replace("a rule belongs to its config, and a new one must be approved again"),
    resourceId: replace(NEW_ENDPOINT, { as: armId }),
    groupId: replace(NEW_ENDPOINT, { as: ignoringCase }),
    endpointService: replace(NEW_ENDPOINT),
    gcpEndpoint: replace(NEW_ENDPOINT),
    "gcpEndpoint.googleApiEndpoints.endpoints": replace(NEW_ENDPOINT, { as: asSet }),
    "gcpEndpoint.allVpcScServices": replace(NEW_ENDPOINT, { absent: false }),
    domainNames: inPlace({ as: ownedByDomain(), clearWith: [] }),
    resourceNames: inPlace({ as: ownedByEntry, clearWith: [] }),
    enabled: inPlace({ clearWith: false }),
    extra: inPlace({ as: ownedByKey, staysIfRemoved: true }),
    ifExists: option(),
    allowReplace: option(),
  },
  // All rules for S3 have one endpoint service, and differ in their buckets.
  identity: ["networkConnectivityConfigId", ...TARGET_FIELDS, "resourceNames"],
  outputs: ["connectionState", "endpointName", "vpcEndpointId", "pscEndpointUri"],
  references: { networkConnectivityConfigId: { as: "config", to: { NetworkConnectivityConfig: "id" } } },
  insteadOf: INSTEAD_OF_ACCOUNT_ID,
  checks: [
    checkTarget,
    ({ gcpEndpoint }, report) => {
      if (!gcpEndpoint) return;
      const targets = ["serviceAttachment", "googleApiEndpoints", "allVpcScServices"];
      exactlyOneOf(presenceIn(gcpEndpoint), targets, reportUnder(report, "gcpEndpoint"));
    },
  ],
};

export interface PrivateEndpointRuleArgs extends Inputs<
  Optional<PrivateEndpointRuleDeclaration, "networkConnectivityConfigId">
> {
  /** The config, in place of `networkConnectivityConfigId`. It brings its account. */
  config?: pulumi.Input<NetworkConnectivityConfig>;
}

export interface PrivateEndpointRule extends Outputs<PrivateEndpointRuleDeclaration> {}

/**
 * A private endpoint from serverless compute to one target. It carries traffic once the target's owner has approved it.
 * The deploy waits until the endpoint exists, and not for that approval.
 *
 * @example
 * declare const config: NetworkConnectivityConfig, storageAccountId: string;
 * const lake = new PrivateEndpointRule("lake", { config, resourceId: storageAccountId, groupId: "dfs" });
 * export const toApprove = lake.endpointName;
 */
export class PrivateEndpointRule extends Resource {
  /** The rule's id within its config. */
  readonly ruleId: pulumi.Output<string>;
  /** As last seen: `"PENDING"` until the target's owner approves, and then `"ESTABLISHED"`. A refresh brings it up to date. */
  declare readonly connectionState: pulumi.Output<string | undefined>;
  /** On Azure: the name of the private endpoint to approve. */
  declare readonly endpointName: pulumi.Output<string | undefined>;
  /** On AWS: the id of the VPC endpoint to accept. */
  declare readonly vpcEndpointId: pulumi.Output<string | undefined>;
  /** On Google Cloud: the URI of the endpoint to accept. */
  declare readonly pscEndpointUri: pulumi.Output<string | undefined>;

  constructor(name: string, args: PrivateEndpointRuleArgs, opts?: pulumi.CustomResourceOptions) {
    super(privateEndpointRuleDefinition, name, args, opts);
    this.ruleId = this.id.apply((id) => id.slice(id.indexOf("/") + 1));
  }
}
