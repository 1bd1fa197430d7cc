import { z } from "zod";
import { ignoringCase, inPlace, option, ownedByKeyIgnoringCase, replace, respelt } from "../../diff";
import { authSchema } from "../connections";
import { type Check, text } from "../core";

const GUID = String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`;
const GROUP = String.raw`[\p{L}\p{N}_().-]{0,89}[\p{L}\p{N}_()-]`;

export const WORKSPACES = "Microsoft.Databricks/workspaces";
export const ACCESS_CONNECTORS = "Microsoft.Databricks/accessConnectors";

/** The ARM id of a resource of this type, such as `Microsoft.Network/virtualNetworks`; or, with none, of a resource group. */
export function armIdOf(type?: string): z.ZodString {
  const below = type === undefined ? "" : String.raw`/providers/${type.replaceAll(".", "\\.")}/[\w][\w.-]*`;
  const example = `/subscriptions/{id}/resourceGroups/{group}${type === undefined ? "" : `/providers/${type}/{name}`}`;
  return z
    .string()
    .regex(
      new RegExp(`^/subscriptions/${GUID}/resourceGroups/${GROUP}${below}/?$`, "iu"),
      `must be an ARM id of the form ${example}`,
    );
}

export const userAssignedIdentityId = armIdOf("Microsoft.ManagedIdentity/userAssignedIdentities");

/** What every resource that Azure Resource Manager holds is given. */
export const azureFields = {
  /** The subscription. Default: `azure-native:subscriptionId` or `ARM_SUBSCRIPTION_ID`, which is then recorded. */
  subscriptionId: z
    .string()
    .regex(new RegExp(`^${GUID}$`, "i"), "must be the subscription's id, a GUID, and not its name or ARM id")
    .optional(),
  /** The resource group, which must exist. */
  resourceGroupName: z
    .string()
    .regex(
      new RegExp(`^${GROUP}$`, "u"),
      "must be the group's name, not its id: up to 90 letters, digits and _ - . ( ), with no . at the end",
    ),
  /** The name in Azure: 3 to 64 letters, digits, `_` and `-`. Default: the Pulumi name. */
  name: z
    .string()
    .regex(/^[\w-]{3,64}$/, "must be 3 to 64 letters, digits, _ and -. Unless it is set, it is the Pulumi name")
    .optional(),
  /** The region, such as `"westeurope"` or `"West Europe"`. */
  location: text,
  /** Up to 50 tags. Those that others or an Azure policy add stay. */
  tags: z.record(z.string(), z.string().max(256)).optional(),
  /** Which identity signs in to Azure. Default: what Pulumi config, the environment or the Azure CLI gives. */
  auth: authSchema.optional(),
};

export type AzureDeclaration = z.infer<z.ZodObject<typeof azureFields>>;

export const ignoringCaseAndSpaces = respelt((words) => words.toLowerCase().replaceAll(" ", ""));

export const ARM_ID_PARTS = ["subscriptionId", "resourceGroupName", "name"] as const;

export const isSameName = (a: string | undefined, b: string | undefined): boolean =>
  a !== undefined && a.toLowerCase() === b?.toLowerCase();

export function hasSameArmId(applied: AzureDeclaration, wanted: AzureDeclaration): boolean {
  return ARM_ID_PARTS.every((key) => isSameName(applied[key], wanted[key]));
}

export const AZURE_PROVIDERS = { packages: ["azure-native", "azure"], fields: ["subscriptionId"] };

export const azureRules = {
  subscriptionId: replace("it is part of the ARM id", { as: ignoringCase }),
  resourceGroupName: replace("it is part of the ARM id", { as: ignoringCase }),
  name: replace("it is part of the ARM id", { as: ignoringCase }),
  location: replace("Azure cannot move it to another region", { as: ignoringCaseAndSpaces }),
  tags: inPlace({ as: ownedByKeyIgnoringCase }),
  auth: option(),
};

const MAX_TAGS = 50;

export const azureChecks: readonly Check<AzureDeclaration>[] = [
  ({ tags = {} }, report) => {
    const names = Object.keys(tags);
    if (names.length > MAX_TAGS) {
      report("tags", `has more than the ${MAX_TAGS} that Azure allows. Remove some.`);
      return;
    }
    names.forEach((name, index) => {
      if (!/^[^<>%&\\?/]{1,512}$/.test(name)) {
        report(["tags", name], String.raw`needs a name of 1 to 512 characters, with none of < > % & \ ? /`);
      } else if (names.findIndex((other) => other.toLowerCase() === name.toLowerCase()) < index) {
        report(["tags", name], "differs from another tag only in case, which Azure ignores. Keep one.");
      }
    });
  },
  ({ auth }, report) => {
    if (auth && "token" in auth) {
      report("auth.token", "does not open Azure Resource Manager. Remove it, and sign in to Azure instead.");
    }
  },
];
