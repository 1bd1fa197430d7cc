import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { inPlace, normalised, ownedByKey } from "../../diff";
import { INSTEAD_OF_PROVIDER_CONFIG, workspaceField, workspaceRule } from "../connections";
import { type Advice, type Check, type Definition, type Inputs, type Outputs, Resource } from "../core";
import { EARLIER, earlierIn, namesWhatStays } from "./earlier-values";

const schema = z.strictObject({
  ...workspaceField,
  /**
   * The keys, such as `enableVerboseAuditLogs` or `maxTokenLifetimeDays`. Numbers and booleans are sent as text. Only the
   * declared keys are owned.
   */
  customConfig: z.record(
    z.string(),
    z.union([z.string(), z.number(), z.boolean()], { error: "must be text, a number or a boolean" }),
  ),
});

export type WorkspaceConfDeclaration = z.infer<typeof schema>;

/** Whether giving a key this value would stop personal access tokens from working. */
export function switchesTokensOff(key: string, value: string | number | boolean): boolean {
  return key.toLowerCase() === "enabletokensconfig" && String(value).toLowerCase() !== "true";
}

const checkKeys: Check<WorkspaceConfDeclaration> = ({ customConfig }, report) => {
  for (const key of Object.keys(customConfig)) {
    // A read names its keys in one text, with commas between them.
    if (!/^[^,\s]+$/.test(key))
      report(["customConfig", key], "is not a key. Give one name, with no comma or space, for each value.");
    if (key.toLowerCase() === "enableipaccesslists") {
      report(
        ["customConfig", key],
        "switches IP access lists, which could lock the deployer out. Set enabled on an IpAccess resource instead.",
      );
    }
  }
};

const warnsOfTokens: Advice<WorkspaceConfDeclaration> = ({ args: { customConfig }, applied, outputs, changes }) => {
  const key = "enableTokensConfig";
  const value = customConfig[key];
  if (value === undefined) {
    const earlier = earlierIn(outputs).find(({ path }) => path[1] === key)?.value;
    return typeof earlier === "string" && switchesTokensOff(key, earlier)
      ? `puts ${key} back to what it was, which switches off every personal access token of the workspace. A deploy ` +
          `that is signed in with one leaves it as it is.`
      : undefined;
  }
  const isWritten = !applied || changes.some(({ path, effect }) => path[1] === key && effect !== "none");
  if (!isWritten || !switchesTokensOff(key, value)) return undefined;
  return "switches off every personal access token of the workspace. A deploy that is signed in with one is refused.";
};

export const workspaceConfDefinition: Definition<WorkspaceConfDeclaration> = {
  type: "WorkspaceConf",
  schema,
  rules: {
    workspace: workspaceRule,
    customConfig: inPlace({ as: ownedByKey }),
    "customConfig.*": inPlace({ as: normalised((value) => (typeof value === "object" ? value : String(value))) }),
  },
  outputs: [EARLIER],
  secrets: [EARLIER],
  claims: {
    WorkspaceConf: ({ customConfig }: Partial<WorkspaceConfDeclaration>) => ({
      parent: "workspace conf",
      items: Object.keys(customConfig ?? {}),
      at: ["customConfig"],
    }),
  },
  insteadOf: INSTEAD_OF_PROVIDER_CONFIG,
  checks: [checkKeys],
  advice: [warnsOfTokens, namesWhatStays(() => false)],
};

export interface WorkspaceConfArgs extends Inputs<WorkspaceConfDeclaration> {}

export interface WorkspaceConf extends Outputs<WorkspaceConfDeclaration> {}

/**
 * Keys of a workspace's configuration. A key that is no longer declared goes back to the value that it had before. One that
 * had none stays, with a warning, as Databricks cannot unset a key.
 *
 * @example
 * new WorkspaceConf("hardening", {
 *   customConfig: { maxTokenLifetimeDays: 90, enableVerboseAuditLogs: true, enableResultsDownloading: false },
 * });
 */
export class WorkspaceConf extends Resource {
  constructor(name: string, args: WorkspaceConfArgs, opts?: pulumi.CustomResourceOptions) {
    super(workspaceConfDefinition, name, args, opts);
  }
}
