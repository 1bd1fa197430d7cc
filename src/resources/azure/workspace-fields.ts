import { z } from "zod";
import { allowReplaceField, anyCaseOf, extraField, ifExistsField, oneOf, text } from "../core";
import { ACCESS_CONNECTORS, armIdOf, azureFields, userAssignedIdentityId } from "./fields";

const onOrOff = oneOf("Enabled", "Disabled");

const vaultKeyFields = {
  /** The vault's address, such as `"https://acme.vault.azure.net/"`. */
  keyVaultUri: z.url({ protocol: /^https$/, error: "must be the vault's address, starting with https://" }),
  /** The key's name. */
  keyName: text,
  /** The key's version. */
  keyVersion: text,
};

const managedKeyFields = {
  /** Always `"Microsoft.Keyvault"`. */
  keySource: anyCaseOf("Microsoft.Keyvault"),
  /** The key. */
  keyVaultProperties: z.strictObject(vaultKeyFields),
};

const parameters = z.strictObject({
  /** Your own virtual network. Give it with both subnet names. Default: a network that Databricks manages. */
  customVirtualNetworkId: armIdOf("Microsoft.Network/virtualNetworks").optional(),
  /** The subnet of that network for hosts. */
  customPublicSubnetName: text.optional(),
  /** The subnet of that network for containers. */
  customPrivateSubnetName: text.optional(),
  /** Gives cluster nodes no public address. Default: `true`. */
  enableNoPublicIp: z.boolean().optional(),
  /** The NAT gateway of a managed network. Default: `"nat-gateway"`. */
  natGatewayName: text.optional(),
  /** The public address of that gateway. Default: `"nat-gw-public-ip"`. */
  publicIpName: text.optional(),
  /** The first two numbers of a managed network's addresses. Default: `"10.139"`. */
  vnetAddressPrefix: text.optional(),
  /** A load balancer for outbound traffic. */
  loadBalancerId: armIdOf("Microsoft.Network/loadBalancers").optional(),
  /** The backend pool of that load balancer. */
  loadBalancerBackendPoolName: text.optional(),
  /** The workspace's storage account. Default: `dbstorage` and random characters. */
  storageAccountName: z
    .string()
    .regex(/^[a-z\d]{3,24}$/, "must be 3 to 24 lower-case letters and digits")
    .optional(),
  /** How that storage is replicated. Default: `"Standard_GRS"`. */
  storageAccountSkuName: text.optional(),
  /** An Azure Machine Learning workspace to link. */
  amlWorkspaceId: armIdOf("Microsoft.MachineLearningServices/workspaces").optional(),
  /** Encrypts that storage twice. Premium only. Default: `false`. */
  requireInfrastructureEncryption: z.boolean().optional(),
  /** Gives that storage the identity `storageAccountIdentity`, for use with `encryption`. Premium only. Default: `false`. */
  prepareEncryption: z.boolean().optional(),
  /** Your key for that storage. A new workspace gets it at its second deploy, once its identity may use the key. */
  encryption: z
    .strictObject({
      /** `"Microsoft.Keyvault"` for your key, or `"Default"` for Microsoft's. */
      keySource: anyCaseOf("Microsoft.Keyvault", "Default"),
      ...z.object(vaultKeyFields).partial().shape,
    })
    .optional(),
});

const setting = {
  /** `"Enabled"` or `"Disabled"`. */
  value: onOrOff,
};

export const azureWorkspaceSchema = z.strictObject({
  ...azureFields,
  /** `"premium"`, `"standard"` or `"trial"`. It stays when it is no longer declared. Default: `"premium"`. */
  sku: anyCaseOf("premium", "standard", "trial").optional(),
  /** `"Hybrid"` for classic and serverless compute, or `"Serverless"` alone. Default: `"Hybrid"`. */
  computeMode: oneOf("Hybrid", "Serverless").optional(),
  /** The group for what Databricks manages, which must not exist yet. Default: `databricks-rg-{name}-{random}`. */
  managedResourceGroupId: armIdOf().optional(),
  /** Whether the workspace can be reached from the internet. Default: `"Enabled"`. */
  publicNetworkAccess: onOrOff.optional(),
  /** The rules for the network's security groups: `"AllRules"`, or `"NoAzureDatabricksRules"` with Private Link. Azure calls `"NoAzureServiceRules"` internal. Default: `"AllRules"`. */
  requiredNsgRules: oneOf("AllRules", "NoAzureDatabricksRules", "NoAzureServiceRules").optional(),
  /** Network and storage settings, as plain values: `enableNoPublicIp: true`, with no `{ value }` around it. */
  parameters: parameters.optional(),
  /** Your own keys. Premium only. They can be added and rotated, and are never taken away. */
  encryption: z
    .strictObject({
      /** What the keys encrypt. */
      entities: z.strictObject({
        /** Notebooks, secrets and queries. */
        managedServices: z.strictObject(managedKeyFields).optional(),
        /** The disks of cluster nodes. */
        managedDisk: z
          .strictObject({
            ...managedKeyFields,
            /** Follows the key's newest version. Default: `false`. */
            rotationToLatestKeyVersionEnabled: z.boolean().optional(),
          })
          .optional(),
      }),
    })
    .optional(),
  /** The Enhanced Security and Compliance add-on. Premium only. */
  enhancedSecurityCompliance: z
    .strictObject({
      /** Restarts clusters on a schedule, to update them. Default: off. */
      automaticClusterUpdate: z.strictObject(setting).optional(),
      /** Runs security agents on cluster nodes. Default: off. */
      enhancedSecurityMonitoring: z.strictObject(setting).optional(),
      /** Needs both other settings, and can never be switched off. Default: off. */
      complianceSecurityProfile: z
        .strictObject({
          ...setting,
          /** Such as `"HIPAA"`. A standard can be added, and never taken away. Default: none. */
          complianceStandards: z.array(text).optional(),
        })
        .optional(),
    })
    .optional(),
  /** Closes the workspace's storage to public networks. It needs `accessConnector`. Premium only. Default: `"Disabled"`. */
  defaultStorageFirewall: onOrOff.optional(),
  /** The connector through which Databricks reaches that storage behind its firewall. It stays when it is no longer declared. Premium only. */
  accessConnector: z
    .strictObject({
      /** The connector's `resourceId`. */
      id: armIdOf(ACCESS_CONNECTORS),
      /** Which of its identities to use: `"SystemAssigned"` or `"UserAssigned"`. */
      identityType: oneOf("SystemAssigned", "UserAssigned"),
      /** The identity, for `"UserAssigned"`. */
      userAssignedIdentityId: userAssignedIdentityId.optional(),
    })
    .optional(),
  /** The catalog that a new workspace starts with. */
  defaultCatalog: z
    .strictObject({
      /** `"UnityCatalog"` or `"HiveMetastore"`. */
      initialType: anyCaseOf("UnityCatalog", "HiveMetastore").optional(),
      /** Default: the workspace's name. */
      initialName: text.optional(),
    })
    .optional(),
  /** Who may manage the managed resource group. Azure adds Databricks itself, and entries that others add stay. */
  authorizations: z
    .array(
      z.strictObject({
        /** The object id of the principal. */
        principalId: text,
        /** The id of its role, a GUID. */
        roleDefinitionId: text,
      }),
    )
    .optional(),
  /** The address of the managed application's UI definition file. Default: none. */
  uiDefinitionUri: text.optional(),
  ...extraField,
  /** On delete, also destroys the workspace catalog's data in the managed resource group, which Azure otherwise keeps. Default: `false`. */
  forceDeletion: z.boolean().optional(),
  ...allowReplaceField,
  ...ifExistsField,
});

export type AzureWorkspaceDeclaration = z.infer<typeof azureWorkspaceSchema>;
