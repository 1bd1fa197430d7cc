import _ from "lodash";
import { z } from "zod";
import type { Refusal } from "../kernel/reply";
import { armError, canonical } from "./arm";
import { type Body, readBody } from "./collection";

const Shape = z.object({
  sku: z.object({ name: z.enum(["standard", "premium", "trial"]) }),
  properties: z.object({
    computeMode: z.enum(["Hybrid", "Serverless"]),
    managedResourceGroupId: z
      .string()
      .regex(/^\/subscriptions\/[^/]+\/resourceGroups\/[^/]{1,90}$/i)
      .optional(),
    parameters: z.record(z.string(), z.object({ value: z.unknown().nonoptional() })).nullish(),
  }),
});

export const parameter = (name: string): string => `parameters.${name}.value`;
const compliance = (name: string): string => `enhancedSecurityCompliance.${name}.value`;

export const CUSTOM_NETWORK = ["customVirtualNetworkId", "customPublicSubnetName", "customPrivateSubnetName"].map(
  parameter,
);
export const MANAGED_NETWORK = ["natGatewayName", "publicIpName", "vnetAddressPrefix"].map(parameter);
export const KEYS = ["encryption.entities.managedServices", "encryption.entities.managedDisk"];

/** Set once. A PUT may leave them out. */
export const IMMUTABLE = [
  "computeMode",
  ...MANAGED_NETWORK,
  ...["loadBalancerId", "loadBalancerBackendPoolName", "storageAccountName", "amlWorkspaceId"].map(parameter),
  parameter("requireInfrastructureEncryption"),
];

const PROFILE = compliance("complianceSecurityProfile");
const STANDARDS = "enhancedSecurityCompliance.complianceSecurityProfile.complianceStandards";
const PROFILE_NEEDS = ["automaticClusterUpdate", "enhancedSecurityMonitoring"].map(compliance);
const PREMIUM_ONLY = [
  ...["requireInfrastructureEncryption", "prepareEncryption"].map(parameter),
  ...KEYS,
  ...PROFILE_NEEDS,
  "defaultStorageFirewall",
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

const invalid = (message: string): Refusal => armError(400, "InvalidParameter", message);
const at = ({ properties }: Body, path: string): unknown => _.get(properties, path) ?? undefined;
const isOn = (body: Body, path: string): boolean => ![undefined, false, "Disabled"].includes(at(body, path) as string);

export function differs(one: Body, other: Body, path: string): boolean {
  const [a, b] = [at(one, path), at(other, path)];
  return (canonical(a) ?? a) !== (canonical(b) ?? b);
}

/** What must hold of the body of any PUT. */
export function checkSent(sent: Body): void {
  const { properties } = readBody(Shape, sent);
  if (properties.computeMode === "Hybrid" && !properties.managedResourceGroupId) {
    throw invalid("managedResourceGroupId is required for a Hybrid workspace.");
  }
  const misplaced = HYBRID_ONLY.find((path) => properties.computeMode === "Serverless" && at(sent, path) !== undefined);
  if (misplaced) throw invalid(`${misplaced} is not allowed in a Serverless workspace.`);
}

/** What must hold of any workspace. */
export function checkSettings(body: Body): void {
  const has = (path: string): boolean => at(body, path) !== undefined;
  const premium = PREMIUM_ONLY.find((path) => isOn(body, path));
  if (premium && body.sku?.name !== "premium") throw invalid(`${premium} requires the premium SKU.`);
  if (CUSTOM_NETWORK.some(has) && !CUSTOM_NETWORK.every(has)) throw invalid("A custom network needs both its subnets.");
  if (CUSTOM_NETWORK.some(has) && MANAGED_NETWORK.some(has)) {
    throw invalid("The parameters of a managed network are not allowed with a custom network.");
  }
  const isClosed = at(body, "publicNetworkAccess") === "Disabled" && at(body, "computeMode") === "Hybrid";
  if (isClosed && ((at(body, "requiredNsgRules") ?? "AllRules") === "AllRules" || has(parameter("loadBalancerId")))) {
    throw invalid("Public network access cannot be disabled with AllRules or a load balancer.");
  }
  if (isOn(body, "defaultStorageFirewall") && !has("accessConnector.id")) {
    throw invalid("The default storage firewall requires an access connector.");
  }
  if (isOn(body, PROFILE) && !PROFILE_NEEDS.every((path) => isOn(body, path))) {
    throw invalid(
      "The compliance security profile requires automatic cluster update and enhanced security monitoring.",
    );
  }
  if (isOn(body, PROFILE) && _.isEmpty(at(body, STANDARDS))) throw invalid("complianceStandards must not be empty.");
}

export function refuseStandardsWhileDisabled(body: Body): void {
  if (isOn(body, PROFILE) || _.isEmpty(at(body, STANDARDS))) return;
  throw invalid("complianceStandards requires the compliance security profile.");
}

/** The storage key is a second step: it needs the identity that an earlier write made. */
export function checkStorageKey(body: Body, before: Body | undefined): void {
  const key = at(body, parameter("encryption")) as Record<string, unknown> | undefined;
  if (!key || canonical(key.keySource) === "default") return;
  if (!key.KeyName || !key.keyvaulturi) throw invalid("The encryption parameter needs KeyName and keyvaulturi.");
  if (!before?.properties.storageAccountIdentity) throw invalid("The workspace is not prepared for encryption.");
}

export function checkChange(before: Body, after: Body): void {
  if (differs(before, after, "managedResourceGroupId")) {
    throw armError(400, "ApplianceManagedResourceGroupMismatch", "The managed resource group cannot be changed.");
  }
  const movesNetwork = CUSTOM_NETWORK.some((path) => differs(before, after, path));
  const immutable = _.difference(IMMUTABLE, movesNetwork ? MANAGED_NETWORK : []).find((path) =>
    differs(before, after, path),
  );
  if (immutable) throw invalid(`${immutable} cannot be changed.`);
  if (after.sku?.name === "trial" && before.sku?.name !== "trial") throw invalid("The SKU cannot be changed to trial.");
  if (movesNetwork && (!isOn(after, parameter("customVirtualNetworkId")) || isOn(after, parameter("loadBalancerId")))) {
    throw armError(400, "VirtualNetworkIdChangeNotAllowed", "The virtual network of this workspace cannot be changed.");
  }
  const oneWay = [parameter("prepareEncryption"), PROFILE, ...KEYS].find(
    (path) => isOn(before, path) && !isOn(after, path),
  );
  if (oneWay) throw invalid(`${oneWay} cannot be switched off.`);
  const [lost] = _.difference(at(before, STANDARDS) as string[], at(after, STANDARDS) as string[], ["NONE"]);
  if (lost) throw invalid(`The compliance standard ${lost} cannot be removed.`);
}
