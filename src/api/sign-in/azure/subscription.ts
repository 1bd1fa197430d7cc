import type { Runtime } from "../../runtime";

/** The Azure subscription that Pulumi config or the environment gives: the one that Pulumi's Azure providers use. */
export function ambientSubscription({ config, env }: Runtime): string | undefined {
  return [
    config("azure-native:subscriptionId"),
    config("azure:subscriptionId"),
    env.ARM_SUBSCRIPTION_ID,
    env.AZURE_SUBSCRIPTION_ID,
  ]
    .map((value) => value?.trim())
    .find(Boolean);
}
