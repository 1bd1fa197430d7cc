import _ from "lodash";
import { z } from "zod";
import type { Wire } from "../kernel/wire";
import type { ConfigurationUsage } from "./configuration";
import { overlap, roleOf } from "./configuration-types";
import type { AccountEnvironment } from "./environment";
import type { WorkspaceSources } from "./workspace-sources";

const text = z.string().min(1);

/** What an update may carry. */
export const Updatable = z
  .object({
    custom_tags: z.record(z.string().min(1).max(127), z.string().max(255)),
    credentials_id: text,
    network_id: text,
    managed_services_customer_managed_key_id: text,
    storage_customer_managed_key_id: text,
    private_access_settings_id: text,
    network_connectivity_config_id: text,
  })
  .partial();

export const Creatable = Updatable.extend({
  workspace_name: text.max(100),
  compute_mode: z.enum(["HYBRID", "SERVERLESS"]).default("HYBRID"),
  aws_region: text.optional(),
  storage_configuration_id: text.optional(),
  deployment_name: text.max(64).optional(),
  location: text.optional(),
  cloud_resource_container: z.object({ gcp: z.object({ project_id: text }) }).optional(),
  gcp_managed_network_config: z.object({ subnet_cidr: text }).optional(),
  pricing_tier: text.toUpperCase().default("PREMIUM"),
});

export type Fields = z.infer<typeof Creatable>;

export const regionOf = (fields: Partial<Fields>): string | undefined => fields.aws_region ?? fields.location;

/** Refuses a new workspace whose fields do not go together. */
export function checkShape(account: AccountEnvironment, fields: Fields): void {
  const isGcp = fields.location !== undefined;
  const classic = isGcp ? ["cloud_resource_container"] : ["credentials_id", "storage_configuration_id"];
  const isServerless = fields.compute_mode === "SERVERLESS";
  const needed = [isGcp ? "location" : "aws_region", ...(isServerless ? [] : classic)];
  const forbidden = [
    ...(isGcp ? ["aws_region", "custom_tags", "storage_configuration_id"] : []),
    ...(isGcp || isServerless ? ["credentials_id"] : []),
  ];
  const missing = needed.find((name) => !(name in fields));
  if (missing) throw account.malformed(`Missing required field: ${missing}`);
  const unexpected = forbidden.find((name) => name in fields);
  if (unexpected) throw account.malformed(`${unexpected} cannot be set on this kind of workspace.`);
}

/** Refuses configurations that do not exist, or that this workspace cannot use. */
export function checkReferences(
  account: WorkspaceSources,
  workspaces: ConfigurationUsage,
  fields: Partial<Fields>,
  region?: string,
  workspaceId?: string,
): void {
  const { configurations } = account;
  if (fields.credentials_id) {
    account.requireRole(roleOf(configurations.referenced("credentials", fields.credentials_id).fields), "credentials");
  }
  if (fields.storage_configuration_id) {
    configurations.referenced("storage-configurations", fields.storage_configuration_id);
  }
  if (fields.network_id) {
    const network = configurations.referenced("networks", fields.network_id);
    const overlapping = configurations
      .all("networks")
      .filter((each) => each === network || overlap(each.fields, network.fields));
    const user = overlapping.map(({ id }) => workspaces.using(id)).find((each) => each && each.id !== workspaceId);
    if (user) throw account.malformed(`The network, or a part of it, is already used by workspace ${user.id}.`);
  }
  if (fields.private_access_settings_id) {
    const settings = configurations.referenced("private-access-settings", fields.private_access_settings_id);
    if (settings.fields.region !== region)
      throw account.malformed("The private access settings are for another region.");
  }
  if (fields.network_connectivity_config_id) {
    account.connectivityConfigs.requireUsable(fields.network_connectivity_config_id, region);
  }
  for (const useCase of ["MANAGED_SERVICES", "STORAGE"]) {
    const id = (fields as Wire)[`${useCase.toLowerCase()}_customer_managed_key_id`];
    const key = id === undefined ? undefined : configurations.referenced("customer-managed-keys", id);
    if (key && !_.includes(key.fields.use_cases as string[], useCase)) {
      throw account.malformed(`Customer-managed key ${key.id} does not have the use case ${useCase}.`);
    }
  }
}

/** Validates the network in its cloud, and stores on it any fault that is found. */
export function passesNetworkValidation(account: WorkspaceSources, networkId: string | undefined): boolean {
  if (networkId === undefined) return true;
  const network = account.configurations.referenced("networks", networkId);
  const vpc = network.fields.vpc_id ?? _.get(network.fields, "gcp_network_info.vpc_id");
  network.fault = account.networkFaults.get(String(vpc));
  return network.fault === undefined;
}
