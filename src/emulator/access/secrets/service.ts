import type { Kernel } from "../../kernel/kernel";
import type { Service } from "../../kernel/service";
import type { Workspace } from "../../kernel/workspace";
import { addSecretRoutes } from "./routes";
import { durations, type KeyVault, type SecretPermission, type SecretScope, secretScopesOf, switches } from "./scopes";

export interface SecretScopeHandle {
  readonly name: string;
  readonly keyVault: KeyVault | undefined;
  /** The values by key, which no API shows. */
  readonly secrets: Record<string, string>;
  /** The permissions by principal. */
  readonly acls: Record<string, SecretPermission>;
  put(key: string, value: string): void;
  deleteSecret(key: string): void;
  /** `undefined` removes the entry. */
  setAcl(principal: string, permission: SecretPermission | undefined): void;
  delete(): void;
}

export interface SecretHandles {
  secretScope(name: string): SecretScopeHandle;
  secretScopes(): SecretScopeHandle[];
  addSecretScope(name: string, keyVault?: KeyVault): SecretScopeHandle;
}

function secretHandles(workspace: Workspace): SecretHandles {
  const scopes = secretScopesOf(workspace);
  const handleOf = (scope: SecretScope): SecretScopeHandle => ({
    name: scope.name,
    keyVault: scope.keyVault,
    get secrets() {
      return Object.fromEntries([...scope.secrets.values()].map(({ key, value }) => [key, value.toString()]));
    },
    get acls() {
      return Object.fromEntries(scope.acls().map(({ principal, permission }) => [principal, permission]));
    },
    put: (key, value) => scope.put(key, Buffer.from(value)),
    deleteSecret: (key) => scope.deleteSecret(key),
    setAcl: (principal, permission) => scope.setAcl(principal, permission),
    delete: () => scopes.delete(scope),
  });
  return {
    secretScope: (name) => handleOf(scopes.get(name)),
    secretScopes: () => scopes.all().map(handleOf),
    addSecretScope: (name, keyVault) => handleOf(scopes.create(name, workspace.kernel.someoneElse.name, keyVault)),
  };
}

/** Secret scopes, their secrets and their ACLs. */
export const secrets = {
  switches,
  durations,
  start(kernel: Kernel) {
    addSecretRoutes(kernel);
    return { workspaceHandles: secretHandles };
  },
} satisfies Service;
