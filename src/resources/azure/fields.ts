import { z } from "zod";
import { ignoringCase, inPlace, option, ownedByKeyIgnoringCase, replace, normalisedText } from "../../diff";
import { authSchema } from "../connections";
import { type Advice, type Check, softLimit, text } from "../core";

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
  name: softLimit(
    z
      .string()
      .regex(/^[\w-]{3,}$/, "must be 3 to 64 letters, digits, _ and -. Unless it is set, it is the Pulumi name"),
    { max: 64 },
  ).optional(),
  /** The region, such as `"westeurope"` or `"West Europe"`. */
  location: text,
  /** Up to 50 tags. Those that others or an Azure policy add stay. */
  tags: z.record(z.string(), softLimit(z.string(), { max: 256 })).optional(),
  /** Which identity signs in to Azure. Default: what Pulumi config, the environment or the Azure CLI gives. */
  auth: authSchema.optional(),
};

export type AzureDeclaration = z.infer<z.ZodObject<typeof azureFields>>;

export const ignoringCaseAndSpaces = normalisedText((words) => words.toLowerCase().replaceAll(" ", ""));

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
const MAX_TAG_NAME = 512;

export const pastTagLimits: Advice<AzureDeclaration> = ({ args, applied }) => {
  const names = Object.keys(args.tags ?? {});
  const added = names.filter((name) => !Object.hasOwn(applied?.tags ?? {}, name));
  if (added.length > 0 && names.length > MAX_TAGS)
    return `has more than the ${MAX_TAGS} tags that Azure documents. They are sent, and Azure decides.`;
  return added.some((name) => name.length > MAX_TAG_NAME)
    ? `has a tag name of more than the ${MAX_TAG_NAME} characters that Azure documents. It is sent, and Azure decides.`
    : undefined;
};

export const azureChecks: readonly Check<AzureDeclaration>[] = [
  ({ tags = {} }, report) => {
    const names = Object.keys(tags);
    const seen = new Set<string>();
    for (const name of names) {
      if (!/^[^<>%&\\?/]+$/.test(name)) {
        report(["tags", name], String.raw`needs a name with none of < > % & \ ? /`);
      } else if (seen.has(name.toLowerCase())) {
        report(["tags", name], "differs from another tag only in case, which Azure ignores. Keep one.");
      }
      seen.add(name.toLowerCase());
    }
  },
  ({ auth }, report) => {
    if (auth && "token" in auth) {
      report("auth.token", "does not open Azure Resource Manager. Remove it, and sign in to Azure instead.");
    }
  },
];
