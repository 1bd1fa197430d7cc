import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { inPlace } from "../../diff";
import { accountField, accountRule } from "../connections";
import { type Definition, type Inputs, type Outputs, Resource } from "../core";
import { claimOnFields } from "./claims";
import { EARLIER } from "./earlier-values";

const schema = z.strictObject({
  ...accountField,
  /**
   * Makes new workspaces without the DBFS root, mounts, the Hive metastore and runtimes before 13.3. Workspaces that exist
   * are not changed.
   */
  disableLegacyFeatures: z.boolean().optional(),
});

export type AccountSettingsDeclaration = z.infer<typeof schema>;

const USE_IP_ACCESS =
  "Switching IP access lists could lock the deployer out. Set enabled on an IpAccess resource with this account instead.";

export const accountSettingsDefinition: Definition<AccountSettingsDeclaration> = {
  type: "AccountSettings",
  schema,
  rules: { account: accountRule, disableLegacyFeatures: inPlace() },
  outputs: [EARLIER],
  secrets: [EARLIER],
  claims: { AccountSettings: (args: AccountSettingsDeclaration) => claimOnFields("account settings", args) },
  insteadOf: {
    accountId: "Give the resource account: { accountId } instead.",
    acctIpAclEnable: USE_IP_ACCESS,
    enableIpAccessLists: USE_IP_ACCESS,
  },
};

export interface AccountSettingsArgs extends Inputs<AccountSettingsDeclaration> {}

export interface AccountSettings extends Outputs<AccountSettingsDeclaration> {}

/**
 * Settings of an account. Only the declared ones are owned. One that is no longer declared goes back to the value that it
 * had before, or is reset if it had none.
 *
 * @example
 * new AccountSettings("account", { disableLegacyFeatures: true });
 */
export class AccountSettings extends Resource {
  constructor(name: string, args: AccountSettingsArgs, opts?: pulumi.CustomResourceOptions) {
    super(accountSettingsDefinition, name, args, opts);
  }
}
