import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { ignoringCase, inPlace, writeOnly } from "../../diff";
import { exactlyOneOf, type Outputs, presenceIn, Resource, text } from "../core";
import {
  CLOUD_IDENTITIES,
  type CredentialArgs,
  credentialFields,
  type CredentialOutputs,
  credentialRules,
  credentialTraits,
  insteadOfOutputs,
  keepIdentityOutputsKnown,
  type ManagedIdentityArgument,
} from "./credential";
import { externalChecks } from "./external";
import { securable } from "./securable";

const schema = z.strictObject({
  ...credentialFields,
  /** On Azure: a service principal. Prefer `azureManagedIdentity`, which has no secret to rotate. */
  azureServicePrincipal: z
    .strictObject({
      /** Its Microsoft Entra tenant. */
      directoryId: text,
      /** Its application id. */
      applicationId: text,
      /** It is always encrypted in state. Reads hide it, so a change by someone else is not seen. */
      clientSecret: text,
    })
    .optional(),
  /** For Cloudflare R2, on any cloud. */
  cloudflareApiToken: z
    .strictObject({
      /** The Cloudflare account. */
      accountId: text,
      /** The token's access key id. */
      accessKeyId: text,
      /** It is always encrypted in state. Reads hide it, so a change by someone else is not seen. */
      secretAccessKey: text,
    })
    .optional(),
  /** Nothing can be written through it. Default: `false`. */
  readOnly: z.boolean().optional(),
});

export type StorageCredentialDeclaration = z.infer<typeof schema>;

const IDENTITIES = [...CLOUD_IDENTITIES, "azureServicePrincipal", "cloudflareApiToken"];

export const storageCredentialDefinition = securable<StorageCredentialDeclaration>({
  type: "StorageCredential",
  schema,
  rules: {
    ...credentialRules,
    azureServicePrincipal: inPlace(),
    "azureServicePrincipal.directoryId": inPlace({ as: ignoringCase }),
    "azureServicePrincipal.applicationId": inPlace({ as: ignoringCase }),
    "azureServicePrincipal.clientSecret": inPlace({ as: writeOnly }),
    cloudflareApiToken: inPlace(),
    "cloudflareApiToken.secretAccessKey": inPlace({ as: writeOnly }),
    readOnly: inPlace({ clearWith: false }),
  },
  ...credentialTraits,
  secrets: ["azureServicePrincipal.clientSecret", "cloudflareApiToken.secretAccessKey"],
  insteadOf: {
    ...insteadOfOutputs,
    gcpServiceAccountKey: "The API no longer lists it. Write databricksGcpServiceAccount: {}.",
    api: "It is made through a workspace. Remove api.",
  },
  checks: [...externalChecks, (args, report) => exactlyOneOf(presenceIn(args), IDENTITIES, report)],
});

export interface StorageCredentialArgs extends CredentialArgs<StorageCredentialDeclaration>, ManagedIdentityArgument {}

export interface StorageCredential extends Omit<Outputs<StorageCredentialDeclaration>, "name">, CredentialOutputs {}

/**
 * The cloud identity through which Unity Catalog reaches storage. It takes exactly one identity, and is deleted only if
 * nothing depends on it.
 *
 * @example
 * const lake = new StorageCredential("lake", { awsIamRole: { roleArn: "arn:aws:iam::123456789012:role/lake" } });
 * export const { externalId, unityCatalogIamArn } = lake;
 */
export class StorageCredential extends Resource {
  constructor(name: string, args: StorageCredentialArgs, opts?: pulumi.CustomResourceOptions) {
    super(storageCredentialDefinition, name, args, opts);
    keepIdentityOutputsKnown(this, storageCredentialDefinition, opts);
  }
}
