export const switches = {
  armRespells: "ARM gives ids in another case, and a region as `West Europe` instead of `westeurope`.",
  armPollsByLocation: "ARM names an operation in `Location` alone, without `Azure-AsyncOperation`.",
  armPutHasNoPollingHeader: "A PUT names no operation, so only `provisioningState` tells how it went.",
  armPatchIsAsync: "A PATCH of a workspace's tags gives 202 and an operation, not 200.",
  armConnectorsAreAsync: "Writes to an access connector give an operation, instead of finishing at once.",
  armResetsOmittedSettings: "A PUT resets the settings that it leaves out, instead of keeping them.",
  armFillsManagedNetwork: "A workspace on a managed network reports its NAT gateway, public address and prefix.",
  armFailedUpdateShowsValues: "After a failed update, a workspace shows the values that were sent.",
  armKeptGroupIsReusable: "A managed resource group that a deleted workspace left behind can be used by a new one.",
  armDisabledProfileRefusesStandards: "A compliance profile that is disabled may list no standard, not even `NONE`.",
  armStorageNeedsStoppedCompute: "`enableNoPublicIp` and `storageAccountSkuName` cannot change while a cluster runs.",
};

export const durations = {
  armCreate: 100,
  armUpdate: 80,
  armDelete: 60,
  /** How long a new Azure workspace refuses cluster calls. */
  azureWorkerEnvironment: 250,
};
