export { NetworkConnectivityConfig, type NetworkConnectivityConfigArgs } from "./network-connectivity-config";
export { NetworkPolicy, type NetworkPolicyArgs } from "./network-policy";
export { PrivateEndpointRule, type PrivateEndpointRuleArgs } from "./private-endpoint-rule";
export { WorkspaceNetwork, type WorkspaceNetworkArgs } from "./workspace-network";
