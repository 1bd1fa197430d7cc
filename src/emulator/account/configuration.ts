import type { Wire } from "../kernel/wire";

/** The name in the API's paths of each type of configuration. */
export type Collection =
  | "credentials"
  | "storage-configurations"
  | "networks"
  | "customer-managed-keys"
  | "private-access-settings"
  | "vpc-endpoints";

/** A fault that validation finds in a network. */
export interface NetworkFault {
  error_type: "credentials" | "vpc" | "subnet" | "securityGroup" | "networkAcl";
  error_message: string;
}

/** Credentials, storage, a network, a key, private access settings or an endpoint. */
export interface Configuration {
  readonly collection: Collection;
  readonly id: string;
  readonly createdAt: number;
  fields: Wire;
  /** What the last workspace to try this network found. */
  fault?: NetworkFault;
  /** Set by a delete. */
  goneAt?: number;
}

/** What the checks of one configuration need to know of the others. */
export interface ConfigurationLookup {
  all(collection: Collection): Configuration[];
  /** Finds a configuration that a request's body names. If there is none, it refuses the request as malformed. */
  referenced(collection: Collection, id: unknown): Configuration;
}

/** What configurations need to know of the workspaces that are made from them. */
export interface ConfigurationUsage {
  /** The workspace that uses the configuration, and so keeps it from being deleted. */
  using(configurationId: string): { readonly id: string } | undefined;
}
