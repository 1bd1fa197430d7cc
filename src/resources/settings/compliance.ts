// The three settings of the Enhanced Security and Compliance add-on. None of them can be reset.
import { z } from "zod";
import type { workspaceField } from "../connections";
import { type Advice, type Check, oneOf, whenKnown } from "../core";

const weekDayBasedSchedule = z.strictObject({
  /** The day on which the window starts. */
  dayOfWeek: oneOf("MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY"),
  /** In which weeks of the month. */
  frequency: oneOf(
    "EVERY_WEEK",
    "FIRST_OF_MONTH",
    "SECOND_OF_MONTH",
    "THIRD_OF_MONTH",
    "FOURTH_OF_MONTH",
    "FIRST_AND_THIRD_OF_MONTH",
    "SECOND_AND_FOURTH_OF_MONTH",
  ),
  /** The time of day, in UTC. */
  windowStartTime: z
    .strictObject({
      /** From 0 to 23. */
      hours: z.int().min(0).max(23),
      /** From 0 to 59. */
      minutes: z.int().min(0).max(59),
    })
    .optional(),
});

const standard = oneOf(
  "CANADA_PROTECTED_B",
  "CYBER_ESSENTIAL_PLUS",
  "FEDRAMP_HIGH",
  "FEDRAMP_IL5",
  "FEDRAMP_MODERATE",
  "GERMANY_C5",
  "GERMANY_TISAX",
  "HIPAA",
  "HITRUST",
  "IRAP_PROTECTED",
  "ISMAP",
  "ITAR_EAR",
  "KSA_ECC_CCC_DCC",
  "K_FSI",
  "PCI_DSS",
);

export const complianceFields = {
  /** Has Databricks restart compute in a maintenance window, so that it gets the latest images. Not on Azure. */
  automaticClusterUpdate: z
    .strictObject({
      /** Whether it is on. The compliance security profile forces it on. */
      enabled: z.boolean(),
      /** Restarts compute in every window, and not only when there is an update. */
      restartEvenIfNoUpdatesAvailable: z.boolean().optional(),
      /** When compute restarts. The service's default is the first Sunday of the month, at 01:00 UTC. */
      maintenanceWindow: z
        .strictObject({
          /** The day and the time. */
          weekDayBasedSchedule,
        })
        .optional(),
    })
    .optional(),
  /** Runs hardened images with monitoring agents. The compliance security profile forces it on. Not on Azure. */
  enhancedSecurityMonitoring: z.boolean().optional(),
  /** The compliance security profile. Once it is on, it can never be switched off. Not on Azure. */
  complianceSecurityProfile: z
    .strictObject({
      /** Whether it is on. */
      isEnabled: z.boolean(),
      /** The standards to meet. They are added to those that the workspace has, and none is ever removed. */
      complianceStandards: z.array(standard).optional(),
    })
    .optional(),
};

type Args = z.infer<z.ZodObject<typeof complianceFields & typeof workspaceField>>;

export const COMPLIANCE_FIELDS: readonly string[] = Object.keys(complianceFields);

const AZURE_HOST = /\.(azuredatabricks\.net|databricks\.azure\.(us|cn))\b/i;
const FORCED = "is false, but complianceSecurityProfile forces it on. Set it to true, or leave it out.";

export const complianceChecks: readonly Check<Args>[] = [
  (args, report) => {
    if (args.workspace?.azureResourceId === undefined && !AZURE_HOST.test(args.workspace?.host ?? "")) return;
    for (const field of COMPLIANCE_FIELDS.filter((each) => each in args))
      report(field, "is set through Azure on this workspace. Use enhancedSecurityCompliance of its AzureWorkspace.");
  },
  (args, report) => {
    if (args.complianceSecurityProfile?.isEnabled && args.enhancedSecurityMonitoring === false)
      report("enhancedSecurityMonitoring", FORCED);
  },
  (args, report) => {
    if (args.complianceSecurityProfile?.isEnabled && args.automaticClusterUpdate?.enabled === false)
      report("automaticClusterUpdate.enabled", FORCED);
  },
  ({ complianceSecurityProfile: profile }, report) => {
    const field = "complianceSecurityProfile.complianceStandards";
    if (profile?.complianceStandards?.includes("NONE")) report(field, 'has "NONE". For no standard, leave it out.');
    else if (profile?.complianceStandards?.length && !profile.isEnabled)
      report(field, "needs isEnabled: true. Set that, which can never be undone, or leave the standards out.");
  },
];

/** Names what can never be undone. Unlike other advice, it also speaks while the value is not known. */
export const namesWhatIsPermanent: Advice<Args> = ({ args, applied, changes, fields }) => {
  const written = changes.filter(
    ({ path, kind, effect }) => path[0] === "complianceSecurityProfile" && kind !== "removed" && effect !== "none",
  );
  if (applied && written.length === 0) return undefined;
  const isEnabled = whenKnown(() => args.complianceSecurityProfile?.isEnabled ?? false);
  if (isEnabled === false) {
    return applied?.complianceSecurityProfile?.isEnabled
      ? "cannot switch complianceSecurityProfile off. If it is on, the deploy fails. Undo that change, or leave the field out."
      : undefined;
  }
  if (applied && written.every(({ path }) => path[1] === "complianceStandards"))
    return `adds ${fields(written)}. That can never be undone.`;
  return (
    `${isEnabled ? "switches" : "may switch"} complianceSecurityProfile on. That can never be undone, and it also forces ` +
    `enhancedSecurityMonitoring and automaticClusterUpdate on for good.`
  );
};
