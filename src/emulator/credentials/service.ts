import { Realm } from "../access/scim/realm";
import { collectionHandles, type CollectionHandles, type ObjectHandle } from "../kernel/collection-handles";
import type { Kernel } from "../kernel/kernel";
import type { Service } from "../kernel/service";
import { asReceived } from "../kernel/wire";
import { addPolicyRoutes, Policies, type Policy } from "./federation-policies";
import { addSecret, addSecretRoutes, type ClientSecret, deleteSecret, secretsOf, servicePrincipalIn } from "./secrets";
import { switches } from "./settings";

export interface ServicePrincipalSecretHandle {
  readonly id: string;
  readonly value: string;
  readonly expiresAt: number;
  readonly scopes: string[];
  /** The variables that sign a program in with it, to the account and to workspaces. Use them over `env`, or alone. */
  readonly env: Record<string, string>;
  delete(): void;
}

function secretHandle(kernel: Kernel, principalId: string, secret: ClientSecret): ServicePrincipalSecretHandle {
  const owner = servicePrincipalIn(new Realm(kernel), principalId);
  const { id, value, expiresAt, scopes } = secret;
  return {
    id,
    value,
    expiresAt,
    scopes: [...scopes],
    env: {
      DATABRICKS_HOST: kernel.url,
      DATABRICKS_ACCOUNT_ID: kernel.accountId,
      DATABRICKS_CLIENT_ID: owner.name,
      DATABRICKS_CLIENT_SECRET: value,
      DATABRICKS_TOKEN: "",
    },
    delete: () => deleteSecret(kernel, owner, id),
  };
}

function policyHandles(policies: Policies): CollectionHandles {
  const handleOf = (policy: Policy): ObjectHandle => ({
    id: policy.id,
    name: policy.id,
    get fields() {
      return asReceived(policies.view(policy));
    },
    edit: (fields) => void policies.update(policy, fields),
    delete: () => policies.delete(policy),
  });
  return collectionHandles(
    "federation policy",
    { list: () => policies.list(), add: (fields) => policies.create(fields, fields.policy_id as string | undefined) },
    handleOf,
  );
}

/** The secrets of service principals, and federation policies. Sign-in takes both. */
export const credentials = {
  switches,
  start(kernel: Kernel) {
    addSecretRoutes(kernel);
    addPolicyRoutes(kernel);
    const realm = (): Realm => new Realm(kernel);
    return {
      handles: {
        /** The secrets of the service principal with this id that have not expired. */
        servicePrincipalSecrets: (principalId: string): ServicePrincipalSecretHandle[] =>
          secretsOf(kernel, servicePrincipalIn(realm(), principalId)).map((secret) =>
            secretHandle(kernel, principalId, secret),
          ),
        addServicePrincipalSecret: (
          principalId: string,
          fields: { lifetime?: string; scopes?: string[] } = {},
        ): ServicePrincipalSecretHandle =>
          secretHandle(kernel, principalId, addSecret(kernel, servicePrincipalIn(realm(), principalId), fields)),
        /** The federation policies of the service principal with this id, or with none, those of the account. */
        federationPolicies: (principalId?: string): CollectionHandles =>
          policyHandles(
            new Policies(kernel, principalId === undefined ? undefined : servicePrincipalIn(realm(), principalId)),
          ),
      },
    };
  },
} satisfies Service;
