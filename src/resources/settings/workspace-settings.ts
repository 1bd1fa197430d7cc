import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { ignoringCase, inPlace, ownedByEntry, type Path } from "../../diff";
import type { Catalog } from "../catalog/catalog";
import { INSTEAD_OF_PROVIDER_CONFIG, workspaceField, workspaceRule } from "../connections";
import { type Definition, type Inputs, oneOf, type Outputs, Resource, text } from "../core";
import { claimOnFields } from "./claims";
import { COMPLIANCE_FIELDS, complianceChecks, complianceFields, namesWhatIsPermanent } from "./compliance";
import { EARLIER, namesWhatStays } from "./earlier-values";

const schema = z.strictObject({
  ...workspaceField,
  /** The catalog of names that give none. Running compute sees a change only after its next restart. */
  defaultNamespace: text.optional(),
  /** Bars the Hive metastore and runtimes before 13.3. The default catalog must not be `hive_metastore`. */
  disableLegacyAccess: z.boolean().optional(),
  /** Bars the DBFS root, mounts and runtimes before 13.3. It takes up to 20 minutes, and then a restart of running compute. */
  disableLegacyDbfs: z.boolean().optional(),
  /** Limits what workspace admins may do. Only an account admin who is in the workspace can change it. */
  restrictWorkspaceAdmins: z
    .strictObject({
      /** Whether they need a role on a service principal to make its tokens, and to have jobs run as it. */
      status: oneOf("ALLOW_ALL", "RESTRICT_TOKENS_AND_JOB_RUN_AS"),
      /** Keeps them from making discovery domains. */
      disableDomainCreation: z.boolean().optional(),
      /** Keeps them from making governed tags. */
      disableGovTagCreation: z.boolean().optional(),
    })
    .optional(),
  ...complianceFields,
});

export type WorkspaceSettingsDeclaration = z.infer<typeof schema>;

/** Whether the API can restore the default of the setting that holds a path. */
export function canReset([field = ""]: Path): boolean {
  return !COMPLIANCE_FIELDS.includes(field);
}

export const workspaceSettingsDefinition: Definition<WorkspaceSettingsDeclaration> = {
  type: "WorkspaceSettings",
  schema,
  rules: {
    workspace: workspaceRule,
    defaultNamespace: inPlace({ as: ignoringCase }),
    disableLegacyAccess: inPlace(),
    disableLegacyDbfs: inPlace(),
    restrictWorkspaceAdmins: inPlace(),
    automaticClusterUpdate: inPlace(),
    enhancedSecurityMonitoring: inPlace(),
    complianceSecurityProfile: inPlace({ staysIfRemoved: true, reason: "it can never be switched off" }),
    "complianceSecurityProfile.complianceStandards": inPlace({ as: ownedByEntry, staysIfRemoved: true }),
  },
  outputs: [EARLIER],
  secrets: [EARLIER],
  references: { defaultNamespace: { as: "defaultCatalog", to: { Catalog: "name" } } },
  claims: { WorkspaceSettings: (args: WorkspaceSettingsDeclaration) => claimOnFields("workspace settings", args) },
  insteadOf: {
    ...INSTEAD_OF_PROVIDER_CONFIG,
    enableIpAccessLists: "Set enabled on an IpAccess resource instead.",
    namespace: "Give the catalog's name as defaultNamespace.",
    automaticClusterUpdateWorkspace: "Give the same block as automaticClusterUpdate.",
    complianceSecurityProfileWorkspace: "Give the same block as complianceSecurityProfile.",
    enhancedSecurityMonitoringWorkspace: "Give true or false as enhancedSecurityMonitoring.",
  },
  checks: complianceChecks,
  advice: [namesWhatIsPermanent, namesWhatStays(canReset)],
};

export interface WorkspaceSettingsArgs extends Inputs<WorkspaceSettingsDeclaration> {
  /** The catalog, in place of `defaultNamespace`. It brings its workspace. */
  defaultCatalog?: pulumi.Input<Catalog>;
}

export interface WorkspaceSettings extends Outputs<WorkspaceSettingsDeclaration> {}

/**
 * Settings of a workspace. Only the declared ones are owned. One that is no longer declared goes back to the value that it
 * had before, or is reset if it had none. Where Databricks can do neither, it stays, with a warning.
 *
 * @example
 * new WorkspaceSettings("hardening", {
 *   defaultNamespace: "main",
 *   disableLegacyAccess: true,
 *   disableLegacyDbfs: true,
 *   restrictWorkspaceAdmins: { status: "RESTRICT_TOKENS_AND_JOB_RUN_AS" },
 * });
 */
export class WorkspaceSettings extends Resource {
  constructor(name: string, args: WorkspaceSettingsArgs, opts?: pulumi.CustomResourceOptions) {
    super(workspaceSettingsDefinition, name, args, opts);
  }
}
