// Only `AzureWorkspace`, `AccessConnector` and their lookups call Azure Resource Manager, and no setting tells whether a
// program has one. So a failure is a fault where a subscription or credentials for Azure are set, and otherwise a note.
import { armClient } from "../../api/azure/client";
import { ArmResources } from "../../api/azure/resources";
import { ServiceError, SignInError } from "../../api/errors";
import type { Runtime } from "../../api/runtime";
import { ambientAccount, ambientWorkspace } from "../../api/sign-in/ambient";
import { providerConfigs } from "../../api/sign-in/azure/provider-config";
import { ambientSubscription } from "../../api/sign-in/azure/subscription";
import { cloudOf, cloudOfType } from "../../api/sign-in/clouds";
import { TargetCredential } from "../../api/sign-in/credential";
import { type Diagnosis, diagnoseSignIn } from "../../api/sign-in/diagnosis";
import { namedSources } from "../../api/sign-in/profiles";
import { armTarget } from "../../api/sign-in/targets";
import { type Finding, finding } from "./findings";
import { methodsOf, skippedSources } from "./methods";

const SUBSCRIPTION = "Azure subscription";
const WHO_NEEDS_IT = "Only AzureWorkspace, AccessConnector and getAzureWorkspace need this.";

/** It finds nothing, and makes no call, unless the settings point to Azure. */
export async function examineAzure(runtime: Runtime): Promise<Finding[]> {
  const diagnosis = diagnoseSignIn(runtime, "arm");
  const subscription = ambientSubscription(runtime);
  const isAskedFor = subscription !== undefined || diagnosis.methods.some(({ from }) => from !== undefined);
  if (!isAskedFor && !pointsToAzure(runtime)) return [];

  const findings = await examineSignIn(runtime, diagnosis, subscription);
  return findings.map((each) =>
    each.verdict === "fault" && !isAskedFor
      ? { ...each, verdict: "note", text: `${each.text}\n${WHO_NEEDS_IT}` }
      : each,
  );
}

/** Whether a host is in Azure, or any setting is one of Azure's, even if it is not enough to sign in. */
export function pointsToAzure(runtime: Runtime): boolean {
  if (providerConfigs(runtime).length > 0) return true;
  try {
    const hasSetting = namedSources(runtime).sources.some(
      ({ values }) =>
        Object.keys(values).some((setting) => setting.startsWith("azure")) ||
        [values.cloud?.toLowerCase(), cloudOfType(values.authType)].includes("azure"),
    );
    const hosts = [ambientWorkspace(runtime)?.host, ambientAccount(runtime)?.host];
    return hasSetting || hosts.some((host) => host !== undefined && cloudOf(host)?.name === "azure");
  } catch (error) {
    // The lines on the workspace report a setting that cannot be read.
    if (error instanceof SignInError) return false;
    throw error;
  }
}

async function examineSignIn(runtime: Runtime, diagnosis: Diagnosis, subscription?: string): Promise<Finding[]> {
  const { host = "", passedOver, fault } = diagnosis;
  if (fault !== undefined) return [{ subject: "Azure sign-in", verdict: "fault", text: fault }];

  const token = await finding("Azure token", async () => {
    await new TargetCredential(runtime, armTarget(runtime)).headers();
    return `for ${host}`;
  });
  return [
    { subject: "Azure sign-in", text: methodsOf(diagnosis) },
    ...skippedSources(passedOver, token),
    token,
    ...(token.verdict === "ok" ? [await examineSubscription(runtime, subscription)] : []),
  ];
}

async function examineSubscription(runtime: Runtime, id: string | undefined): Promise<Finding> {
  if (id === undefined) {
    const text = `none is set. Set ARM_SUBSCRIPTION_ID, or pass subscriptionId.\n${WHO_NEEDS_IT}`;
    return { subject: SUBSCRIPTION, verdict: "note", text };
  }
  try {
    const { length } = await new ArmResources(armClient(runtime)).list(id, "Microsoft.Databricks/workspaces");
    const text = `${id}, where this identity sees ${length} Databricks workspace${length === 1 ? "" : "s"}`;
    return { subject: SUBSCRIPTION, verdict: "ok", text };
  } catch (error) {
    const { message } = error as Error;
    const status = error instanceof ServiceError ? error.status : undefined;
    // A deploy needs rights on its own resource group, and none on the whole subscription.
    if (status === 403) {
      const text = `${message}\nCheck that this identity is a Contributor of the program's resource group.`;
      return { subject: SUBSCRIPTION, verdict: "note", text };
    }
    const advice =
      status === 400 || status === 404
        ? "\nCheck subscriptionId in Pulumi config or ARM_SUBSCRIPTION_ID, and that it is of this identity's tenant."
        : "";
    return { subject: SUBSCRIPTION, verdict: "fault", text: message + advice };
  }
}
