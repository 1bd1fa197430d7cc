export { FederationPolicy, type FederationPolicyArgs } from "./federation-policy";
export { ServicePrincipalSecret, type ServicePrincipalSecretArgs } from "./service-principal-secret";
