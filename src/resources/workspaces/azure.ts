export { AccessConnector, type AccessConnectorArgs } from "./azure-access-connector";
export { AzureWorkspace, type AzureWorkspaceArgs, type ManagedIdentity } from "./azure-workspace";
