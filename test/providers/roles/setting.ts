import type { Emulator } from "../../../src/emulator/index.js";

export const profileArn = (name: string) => `arn:aws:iam::123456789012:instance-profile/${name}`;
export const roleArn = (name: string) => `arn:aws:iam::123456789012:role/${name}`;

export const [USER, MANAGER] = ["roles/servicePrincipal.user", "roles/servicePrincipal.manager"];
export const giving = (role: string, ...principals: string[]) => ({ role, principals });

/** A service principal of the account with no role, and the settings that deploy as it. */
export function addDeployer(service: Emulator) {
  const deployer = service.accountIdentities.addServicePrincipal("deployer");
  return { deployer, settings: { env: service.addServicePrincipalSecret(deployer.id).env } };
}
