import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { exactlyOneOf, type Outputs, presenceIn, Resource } from "../core";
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

const schema = z.strictObject(credentialFields);

export type ServiceCredentialDeclaration = z.infer<typeof schema>;

const FOR_STORAGE = "Only a StorageCredential takes it.";

export const serviceCredentialDefinition = securable<ServiceCredentialDeclaration>({
  type: "ServiceCredential",
  schema,
  rules: credentialRules,
  ...credentialTraits,
  insteadOf: {
    ...insteadOfOutputs,
    purpose: "Remove it. For storage, declare a StorageCredential.",
    readOnly: `${FOR_STORAGE} Remove it.`,
    azureServicePrincipal: `${FOR_STORAGE} Write azureManagedIdentity.`,
    cloudflareApiToken: `${FOR_STORAGE} Declare one of those.`,
  },
  checks: [...externalChecks, (args, report) => exactlyOneOf(presenceIn(args), CLOUD_IDENTITIES, report)],
});

export interface ServiceCredentialArgs extends CredentialArgs<ServiceCredentialDeclaration>, ManagedIdentityArgument {}

export interface ServiceCredential extends Omit<Outputs<ServiceCredentialDeclaration>, "name">, CredentialOutputs {}

/**
 * The cloud identity through which code reaches a service other than storage, such as a queue or a key vault. It takes
 * exactly one identity.
 *
 * @example
 * const connector = new AccessConnector("vault", { resourceGroupName: "data", location: "westeurope" });
 * new ServiceCredential("vault", { azureManagedIdentity: { accessConnector: connector } });
 */
export class ServiceCredential extends Resource {
  constructor(name: string, args: ServiceCredentialArgs, opts?: pulumi.CustomResourceOptions) {
    super(serviceCredentialDefinition, name, args, opts);
    keepIdentityOutputsKnown(this, serviceCredentialDefinition, opts);
  }
}
