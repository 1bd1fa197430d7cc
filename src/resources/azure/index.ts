export { AccessConnector, type AccessConnectorArgs } from "./access-connector";
export { AzureWorkspace, type AzureWorkspaceArgs, type ManagedIdentity } from "./workspace";
