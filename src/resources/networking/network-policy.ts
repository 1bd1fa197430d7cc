import type * as pulumi from "@pulumi/pulumi";
import { cloneDeepWith } from "lodash";
import { z } from "zod";
import {
  asSet,
  ignoringCase,
  inPlace,
  isObject,
  type Json,
  type JsonObject,
  keyedBy,
  member,
  normalised,
  option,
  ownedByKey,
  replace,
  stableText,
  type Value,
} from "../../diff";
import { INSTEAD_OF_ACCOUNT_ID } from "../account/configuration";
import { bucketName } from "../account/formats";
import { accountField, accountRule } from "../connections";
import {
  type Check,
  type Definition,
  eachKnown,
  extraField,
  ifExistsField,
  type Inputs,
  numericId,
  oneOf,
  type Outputs,
  Resource,
  rulesUnder,
  softLimit,
  text,
} from "../core";
import { domainName, ownedByDomain } from "./domain-names";

/** The policy that every account has, and that covers each workspace with no other. */
export const DEFAULT_POLICY = "default-policy";

const internetDestination = z.strictObject({
  /** A domain name, such as `"api.example.com"`. */
  destination: domainName,
  /** The kind of destination. Default: `"DNS_NAME"`. */
  internetDestinationType: oneOf("DNS_NAME").optional(),
});

const storageDestination = z.strictObject({
  /** The kind of storage. */
  storageDestinationType: oneOf("AWS_S3", "AZURE_STORAGE", "GOOGLE_CLOUD_STORAGE"),
  /** On AWS and Google Cloud: the bucket. */
  bucketName: bucketName.optional(),
  /** The bucket's region. */
  region: text.optional(),
  /** On Azure: the name of the storage account. */
  azureStorageAccount: text.optional(),
  /** On Azure: the service of that account, such as `"blob"` or `"dfs"`. */
  azureStorageService: text.optional(),
});

const networkAccess = z.strictObject({
  /** `"RESTRICTED_ACCESS"` allows only what is listed here, and Unity Catalog's locations and connections. */
  restrictionMode: oneOf("FULL_ACCESS", "RESTRICTED_ACCESS"),
  /** The domains that may be reached. Only the declared ones are owned. */
  allowedInternetDestinations: z.array(internetDestination).optional(),
  /** The domains that may not be reached. Only the declared ones are owned. */
  blockedInternetDestinations: z.array(internetDestination).optional(),
  /** The storage that may be reached. Only the declared entries are owned. */
  allowedStorageDestinations: z.array(storageDestination).optional(),
  /** The other workspaces that may be reached. Only the declared entries are owned. */
  allowedDatabricksDestinations: z
    .array(
      z.strictObject({
        /** Their numeric ids. */
        workspaceIds: z.array(numericId).min(1),
      }),
    )
    .optional(),
  /** Whether what the policy forbids is blocked, or only logged. */
  policyEnforcement: z
    .strictObject({
      /** `"DRY_RUN"` only logs. Default: `"ENFORCED"`. */
      enforcementMode: oneOf("ENFORCED", "DRY_RUN").optional(),
      /** The products to which a dry run is limited. For the others the policy is enforced. Default: no limit. */
      dryRunModeProductFilter: z.array(oneOf("DBSQL", "ML_SERVING")).optional(),
    })
    .optional(),
});

const schema = z.strictObject({
  ...accountField,
  /** The policy's name, which is also its id. `"default-policy"` needs `ifExists: "adopt"`. Default: the Pulumi name. */
  networkPolicyId: softLimit(text, { max: 32 }).optional(),
  /** The rules for traffic that leaves serverless compute. */
  egress: z.strictObject({
    /** Where that traffic may go. */
    networkAccess,
  }),
  ...extraField,
  ...ifExistsField,
});

export type NetworkPolicyDeclaration = z.infer<typeof schema>;

const STORAGE_NAMES = ["bucketName", "azureStorageAccount", "azureStorageService"] as const;

const STORAGE_NEEDS: Readonly<Record<string, readonly string[] | undefined>> = {
  AWS_S3: ["bucketName"],
  GOOGLE_CLOUD_STORAGE: ["bucketName"],
  AZURE_STORAGE: ["azureStorageAccount", "azureStorageService"],
};

const plain = (value: Value): string => (typeof value === "string" ? value : stableText(value));

const storageKey = (entry: Json): string =>
  ["storageDestinationType", ...STORAGE_NAMES]
    .flatMap((field) => member(entry, field) ?? [])
    .map(plain)
    .join(" ");

/** The service gives ids as numbers, in an order of its own. */
const idsText = (ids: Value): string => [ids].flat().map(plain).sort().join(",");

const checkStorage: Check<NetworkPolicyDeclaration> = ({ egress }, report) =>
  eachKnown(egress.networkAccess.allowedStorageDestinations, (entry, index) => {
    const type = entry.storageDestinationType;
    const needed = Object.hasOwn(STORAGE_NEEDS, type) ? STORAGE_NEEDS[type] : undefined;
    for (const field of needed ? STORAGE_NAMES : []) {
      if (needed?.includes(field) === field in entry) continue;
      const message = field in entry ? `has no place in ${type}. Remove it.` : `is required for ${type}. Add it.`;
      report(["egress", "networkAccess", "allowedStorageDestinations", index, field], message);
    }
  });

const INGRESS = "It could shut the deployer out, so set it in the account console. A deploy keeps what is there.";

/** It is not documented that the service has a default for a destination's type. */
function withDestinationTypes(args: JsonObject): JsonObject {
  const typed = (value: Value): Value =>
    isObject(value) && "destination" in value ? { internetDestinationType: "DNS_NAME", ...value } : undefined;
  return args.egress === undefined ? args : { ...args, egress: cloneDeepWith(args.egress, typed) as Value };
}

export const networkPolicyDefinition: Definition<NetworkPolicyDeclaration> = {
  type: "NetworkPolicy",
  schema,
  rules: {
    account: accountRule,
    networkPolicyId: replace(
      "it is the policy's id, and a new policy lacks what others added, such as rules for ingress",
    ),
    egress: inPlace(),
    ...rulesUnder("egress.networkAccess", {
      allowedInternetDestinations: inPlace({ as: ownedByDomain("destination"), clearWith: [] }),
      "allowedInternetDestinations.destination": inPlace({ as: ignoringCase }),
      blockedInternetDestinations: inPlace({ as: ownedByDomain("destination"), clearWith: [] }),
      "blockedInternetDestinations.destination": inPlace({ as: ignoringCase }),
      allowedStorageDestinations: inPlace({ as: keyedBy(storageKey), clearWith: [] }),
      allowedDatabricksDestinations: inPlace({
        as: keyedBy((entry) => idsText(member(entry, "workspaceIds"))),
        clearWith: [],
      }),
      "allowedDatabricksDestinations.workspaceIds": inPlace({ as: normalised(idsText) }),
      policyEnforcement: inPlace({ as: ownedByKey }),
      "policyEnforcement.enforcementMode": inPlace({ clearWith: "ENFORCED" }),
      "policyEnforcement.dryRunModeProductFilter": inPlace({ as: asSet, clearWith: [] }),
    }),
    extra: inPlace({ as: ownedByKey }),
    ifExists: option(),
  },
  expand: withDestinationTypes,
  nameField: "networkPolicyId",
  inId: ["networkPolicyId"],
  insteadOf: { ...INSTEAD_OF_ACCOUNT_ID, ingress: INGRESS, ingressDryRun: "Give it in extra, as ingress_dry_run." },
  checks: [
    checkStorage,
    (args, report) => {
      for (const field of ["ingress", "cross_workspace_policy"].filter((name) => name in args))
        report(`extra.${field}`, `cannot be declared. ${INGRESS}`);
    },
  ],
};

export interface NetworkPolicyArgs extends Inputs<NetworkPolicyDeclaration> {}

export interface NetworkPolicy extends Outputs<NetworkPolicyDeclaration> {}

/**
 * Limits where serverless compute may connect. A `WorkspaceNetwork` binds it to a workspace. The policy's rules for ingress
 * stay as they are. The account's `"default-policy"` can be adopted and edited, and is never deleted.
 *
 * @example
 * new NetworkPolicy("locked-down", {
 *   egress: {
 *     networkAccess: {
 *       restrictionMode: "RESTRICTED_ACCESS",
 *       allowedInternetDestinations: [{ destination: "api.example.com" }],
 *     },
 *   },
 * });
 */
export class NetworkPolicy extends Resource {
  constructor(name: string, args: NetworkPolicyArgs, opts?: pulumi.CustomResourceOptions) {
    super(networkPolicyDefinition, name, args, opts);
  }
}
