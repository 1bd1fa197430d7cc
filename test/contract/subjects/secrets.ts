import type { Declare } from "../../direct/index.js";
import { type FieldChange, type Needed, SUBJECT, type Subject } from "../subject.js";

const API = "POST /api/2.0/secrets";

const inScope = async (declare: Declare) => ({ scope: (await declare("SecretScope", "Vault")).id });

const inAnotherScope = (part: "secrets" | "acls", live: object): FieldChange => ({
  to: async (declare) => (await declare("SecretScope", "Other")).id,
  effect: "replace",
  objects: (service) => [service.secretScope("Other")[part]],
  live,
});

const secretScope: Subject = {
  type: "SecretScope",
  args: { name: "Vault" },
  objects: (service) => service.secretScopes().map((scope) => ({ ...scope })),
  changes: [
    { args: { name: "other" }, effect: "replace", live: { name: "other" } },
    { args: { backendType: "DATABRICKS", ifExists: "fail" }, effect: "none" },
  ],
  fields: { initialManagePrincipal: { to: "users", effect: "none" } },
  lacks: { removable: "A scope cannot be edited", zeros: "No argument may be empty" },
  foreign: { add: (service) => service.secretScope("Vault").put("theirs", "1"), live: { secrets: { theirs: "1" } } },
};

const VAULT = {
  resourceId: "/subscriptions/s/resourceGroups/g/providers/Microsoft.KeyVault/vaults/a",
  dnsName: "https://a.vault.azure.net/",
};

const keyVaultScope: Subject = {
  type: "SecretScope",
  variant: "in a Key Vault",
  cloud: "azure",
  env: (service) => ({ DATABRICKS_TOKEN: undefined, ...service.azureEnv, DATABRICKS_AUTH_TYPE: "azure-client-secret" }),
  args: { keyvaultMetadata: VAULT },
  objects: secretScope.objects,
  changes: [
    {
      args: { keyvaultMetadata: { ...VAULT, dnsName: "https://b.vault.azure.net/" } },
      effect: "replace",
      live: { keyVault: { resource_id: VAULT.resourceId, dns_name: "https://b.vault.azure.net/" } },
    },
  ],
};

const secret: Subject = {
  type: "Secret",
  needs: inScope,
  args: { key: "Password", stringValue: "hunter-two" },
  objects: (service) =>
    service
      .secretScopes()
      .flatMap(({ secrets }) => Object.entries(secrets).map(([key, value]) => ({ key, value, secrets })))
      .filter(({ key }) => key !== "theirs"),
  changes: [
    { args: { stringValue: "hunter-three" }, writes: [`${API}/put`], live: { value: "hunter-three" } },
    { args: { key: "other" }, effect: "replace", live: { key: "other", value: "hunter-two" } },
  ],
  fields: {
    scope: inAnotherScope("secrets", { Password: "hunter-two" }),
    bytesValue: { to: btoa("binary"), with: { stringValue: undefined }, live: { value: "binary" } },
  },
  lacks: { removable: "A secret is one value, which it needs" },
  foreign: { add: (service) => service.secretScope("Vault").put("theirs", "1"), live: { secrets: { theirs: "1" } } },
  zeros: { args: { stringValue: "" }, sent: { string_value: "" }, from: {} },
};

const secretAcl: Subject = {
  type: "SecretAcl",
  needs(declare, service) {
    // Time passes between deploys, so a write is lost only to another of the same deploy.
    service.clock.advance(service.durations.secretAclSettle);
    return inScope(declare);
  },
  args: { principal: "Colleague@Example.com", permission: "READ" },
  objects: (service) =>
    service
      .secretScopes()
      .flatMap(({ acls }) => Object.entries(acls).map(([principal, permission]) => ({ principal, permission, acls })))
      .filter(({ principal }) => !["deployer@example.com", "admins"].includes(principal)),
  changes: [
    { args: { permission: "MANAGE" }, writes: [`${API}/acls/put`], live: { permission: "MANAGE" } },
    { args: { principal: "users" }, effect: "replace", live: { principal: "users", permission: "READ" } },
  ],
  fields: { scope: inAnotherScope("acls", { "colleague@example.com": "READ" }) },
  lacks: { removable: "Every argument is required", zeros: "No argument may be empty" },
  foreign: {
    add: (service) => service.secretScope("Vault").setAcl("admins", "WRITE"),
    live: { acls: { admins: "WRITE" } },
  },
  isTakenOver: true,
};

/** The application id of a service principal that may have tokens. */
const adminRobot: Needed = async (declare, service) => {
  const robot = await declare("ServicePrincipal", "robot");
  if (
    service.servicePrincipals().length > 0 &&
    service.group("admins").members.every((name) => name !== robot.clientId)
  ) {
    service.group("admins").addMembers(service.servicePrincipal("robot"));
  }
  return robot.clientId;
};

const token: Subject = {
  type: "Token",
  args: { comment: SUBJECT, lifetimeSeconds: 86_400 },
  objects: (service) =>
    service
      .personalTokens()
      .filter(({ expiresAt }) => expiresAt > service.clock.now())
      .map((handle) => ({ ...handle })),
  changes: [
    { args: { comment: "reports" }, writes: [/^PATCH \/api\/2\.0\/token\/\w{64}$/], live: { name: "reports" } },
    { args: { lifetimeSeconds: 7200 }, effect: "replace" },
  ],
  fields: {
    lifetimeSeconds: {
      to: 7200,
      effect: "replace",
      objects: (service) =>
        service
          .personalTokens()
          .map(({ expiresAt }) => ({ hours: Math.round((expiresAt - service.clock.now()) / 3_600_000) })),
      live: { hours: 2 },
    },
    applicationId: { to: adminRobot, effect: "replace", live: { owner: expect.stringMatching(/^[\da-f-]{36}$/) } },
    scopes: { to: ["sql"] },
    disableAutoscoping: "The service never shows it, so only the request could tell",
  },
  lacks: { foreign: "Only its owner can edit a token", removable: "Its scopes are dropped among the fields" },
  zeros: { args: { comment: "" }, sent: { comment: "" } },
  cannotBeAdopted: true,
};

const tokenOnBehalf: Subject = {
  type: "Token",
  variant: "on behalf of a service principal",
  needs: async (declare, service) => ({ applicationId: await adminRobot(declare, service) }),
  args: { comment: SUBJECT },
  objects: token.objects,
  changes: [{ args: { comment: "reports" }, effect: "replace", live: { name: "reports" } }],
  cannotBeAdopted: true,
};

export const subjects = [secretScope, keyVaultScope, secret, secretAcl, token, tokenOnBehalf];
