import { get, has } from "lodash";
import { type Check, listed, type Report } from "../core";
import { azureChecks } from "./fields";
import type { AzureWorkspaceDeclaration } from "./workspace-fields";
import { CUSTOM_NETWORK, MANAGED_NETWORK } from "./workspace-rules";

type Args = AzureWorkspaceDeclaration;

const PREMIUM_ONLY = [
  "parameters.requireInfrastructureEncryption",
  "parameters.prepareEncryption",
  "encryption.entities.managedServices",
  "encryption.entities.managedDisk",
  "enhancedSecurityCompliance.automaticClusterUpdate.value",
  "enhancedSecurityCompliance.enhancedSecurityMonitoring.value",
  "enhancedSecurityCompliance.complianceSecurityProfile.value",
  "defaultStorageFirewall",
  "accessConnector",
];

const HYBRID_ONLY = [
  "managedResourceGroupId",
  "parameters",
  "requiredNsgRules",
  "defaultCatalog",
  "accessConnector",
  "defaultStorageFirewall",
  "encryption.entities.managedDisk",
];

function premiumOnly(field: string): Check<Args> {
  return (args, report) => {
    const value: unknown = get(args, field, false);
    if (value !== false && value !== "Disabled" && /^(standard|trial)$/i.test(args.sku ?? "premium")) {
      report(field, 'needs the premium tier. Set sku: "premium", or remove it.');
    }
  };
}

/** It asks only which values are there, so it also works while they are unknown. */
function checkNetwork({ parameters = {} }: Args, report: Report): void {
  const [given] = CUSTOM_NETWORK.filter((field) => field in parameters);
  if (given === undefined) return;
  const missing = CUSTOM_NETWORK.filter((field) => !(field in parameters));
  if (missing.length > 0) report(["parameters", given], `needs ${listed(missing)} beside it. Give all three, or none.`);
  for (const field of MANAGED_NETWORK.filter((name) => name in parameters)) {
    report(["parameters", field], "is for a network that Databricks manages. Remove it, or the custom network.");
  }
}

function checkStorageKey({ parameters = {} }: Args, report: Report): void {
  const { encryption } = parameters;
  if (encryption?.keySource.toLowerCase() !== "microsoft.keyvault") return;
  const missing = ["keyVaultUri", "keyName"].filter((field) => !(field in encryption));
  if (missing.length > 0) report("parameters.encryption", `names no key. Add ${listed(missing)}.`);
  if (parameters.prepareEncryption !== true) {
    report("parameters.encryption", "needs an identity to read the key. Set parameters.prepareEncryption: true.");
  }
}

function checkComplianceProfile({ enhancedSecurityCompliance: settings = {} }: Args, report: Report): void {
  if (settings.complianceSecurityProfile?.value !== "Enabled") return;
  const needed = ["automaticClusterUpdate", "enhancedSecurityMonitoring"] as const;
  const off = needed.filter((name) => settings[name]?.value !== "Enabled");
  if (off.length > 0) {
    report("enhancedSecurityCompliance.complianceSecurityProfile", `needs ${listed(off)} set to { value: "Enabled" }.`);
  }
}

export const azureWorkspaceChecks: readonly Check<Args>[] = [
  ...azureChecks,
  ...PREMIUM_ONLY.map(premiumOnly),
  (args, report) => {
    if (args.computeMode !== "Serverless") return;
    for (const field of HYBRID_ONLY.filter((path) => has(args, path))) {
      report(field, 'has no place in a serverless workspace. Remove it, or set computeMode: "Hybrid".');
    }
  },
  checkNetwork,
  checkStorageKey,
  checkComplianceProfile,
  (args, report) => {
    if (args.publicNetworkAccess !== "Disabled" || args.computeMode === "Serverless") return;
    if (has(args, "parameters.loadBalancerId")) {
      report("publicNetworkAccess", 'cannot be "Disabled" with a load balancer. Remove parameters.loadBalancerId.');
    }
    if ((args.requiredNsgRules ?? "AllRules") === "AllRules") {
      report(
        "publicNetworkAccess",
        'can be "Disabled" only with requiredNsgRules: "NoAzureDatabricksRules". Set that.',
      );
    }
  },
  (args, report) => {
    if (args.defaultStorageFirewall === "Enabled" && !("accessConnector" in args)) {
      report("defaultStorageFirewall", "would shut Databricks out of the storage. Add accessConnector.");
    }
  },
  ({ accessConnector }, report) => {
    if (accessConnector?.identityType === "UserAssigned" && !("userAssignedIdentityId" in accessConnector)) {
      report("accessConnector.userAssignedIdentityId", 'is required when identityType is "UserAssigned". Add it.');
    }
  },
];
