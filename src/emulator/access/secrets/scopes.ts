import _ from "lodash";
import { type Refusal, refusal } from "../../kernel/reply";
import type { Principal } from "../../kernel/tokens";
import { perWorkspace, type Workspace } from "../../kernel/workspace";
import type { Identity } from "../scim/identities";
import { rosterOf } from "../scim/roster";

export const switches = {
  secretNamesLowerCased: "Scope names and keys read back in lower case.",
  secretTimestampIsText: "A secret's `last_updated_timestamp` is a string, not a number.",
  secretAclWritesLost: "An ACL write within `secretAclSettle` of the last one on its scope succeeds and does nothing.",
  scopeExistsIs409: "A scope name that is taken gives 409, not 400.",
};

export const durations = { secretAclSettle: 50 };

export const PERMISSIONS = ["READ", "WRITE", "MANAGE"] as const;
export type SecretPermission = (typeof PERMISSIONS)[number];

const MAX_SECRETS = 1000;
const MAX_BYTES = 128 * 1024;

export interface KeyVault {
  resource_id: string;
  dns_name: string;
}

const missing = (message: string): Refusal => refusal(404, "RESOURCE_DOES_NOT_EXIST", message);

export class SecretScope {
  /** By key in lower case. */
  readonly secrets = new Map<string, { key: string; value: Buffer; updatedAt: number }>();
  readonly #acls = new Map<Identity, SecretPermission>();
  #lastPut = 0;
  #lastAclWrite = -Infinity;

  constructor(
    private readonly workspace: Workspace,
    readonly name: string,
    readonly keyVault?: KeyVault,
  ) {}

  put(key: string, value: Buffer): void {
    this.#requireOwnStore();
    const old = this.secrets.get(key.toLowerCase());
    if (value.length > MAX_BYTES) throw refusal(400, "INVALID_PARAMETER_VALUE", "The secret is larger than 128 KB.");
    if (!old && this.secrets.size >= MAX_SECRETS) {
      throw refusal(400, "RESOURCE_LIMIT_EXCEEDED", `A scope holds at most ${MAX_SECRETS} secrets.`);
    }
    // Two writes are never in one millisecond, even if the clock stands still.
    this.#lastPut = Math.max(this.workspace.kernel.clock.now(), this.#lastPut + 1);
    this.secrets.set(key.toLowerCase(), { key: old?.key ?? key, value, updatedAt: this.#lastPut });
  }

  deleteSecret(key: string): void {
    this.#requireOwnStore();
    if (!this.secrets.delete(key.toLowerCase())) throw missing(`Secret ${key} does not exist in scope ${this.name}.`);
  }

  /** A principal that has left the workspace has lost its entry. */
  acls(): { principal: string; permission: SecretPermission }[] {
    const roster = rosterOf(this.workspace);
    return [...this.#acls].flatMap(([holder, permission]) =>
      roster.get(holder.id) ? { principal: holder.name, permission } : [],
    );
  }

  acl(principal: string): { principal: string; permission: SecretPermission } {
    const holder = this.#principal(principal);
    const permission = this.#acls.get(holder);
    if (!permission) throw missing(`Failed to get secret acl for principal ${principal} for scope ${this.name}.`);
    return { principal: holder.name, permission };
  }

  /** `undefined` removes the entry. */
  setAcl(principal: string, permission: SecretPermission | undefined): void {
    if (permission) this.#acls.set(this.#principal(principal), permission);
    else this.#acls.delete(this.#principal(this.acl(principal).principal));
  }

  /** The same for a request, which the service may accept and then lose. */
  requestAcl(principal: string, permission: SecretPermission | undefined): void {
    const { kernel } = this.workspace;
    const isTooSoon = kernel.clock.now() < this.#lastAclWrite + kernel.durations(durations).secretAclSettle;
    if (isTooSoon && kernel.switches(switches).secretAclWritesLost) return;
    this.setAcl(principal, permission);
    this.#lastAclWrite = kernel.clock.now();
  }

  require(caller: Principal, needed: SecretPermission): void {
    const roster = rosterOf(this.workspace);
    const enough = _.dropWhile(PERMISSIONS, (permission) => permission !== needed);
    const holds = ([holder, permission]: [Identity, SecretPermission]): boolean =>
      enough.includes(permission) && roster.isWithin(roster.identityOf(caller), holder);
    if (caller.isAdmin || [...this.#acls].some(holds)) return;
    throw refusal(403, "PERMISSION_DENIED", `${caller.name} does not have ${needed} permission on scope ${this.name}.`);
  }

  #principal(name: string): Identity {
    const found = rosterOf(this.workspace).find(name);
    if (!found) throw missing(`User or Group ${name} does not exist.`);
    return found;
  }

  #requireOwnStore(): void {
    if (this.keyVault) throw refusal(400, "BAD_REQUEST", "Cannot write secrets to Azure KeyVault-backed scope.");
  }
}

/** The secret scopes of one workspace. Their names ignore case. */
export class SecretScopes {
  readonly #byName = new Map<string, SecretScope>();

  constructor(private readonly workspace: Workspace) {}

  all(): SecretScope[] {
    return [...this.#byName.values()];
  }

  get(name: string): SecretScope {
    const scope = this.#byName.get(name.toLowerCase());
    if (!scope) throw missing(`Scope ${name} does not exist!`);
    return scope;
  }

  create(name: string, manager: string, keyVault?: KeyVault): SecretScope {
    if (this.#byName.has(name.toLowerCase())) {
      const status = this.workspace.kernel.switches(switches).scopeExistsIs409 ? 409 : 400;
      throw refusal(status, "RESOURCE_ALREADY_EXISTS", `Scope ${name} already exists!`);
    }
    const scope = new SecretScope(this.workspace, name, keyVault);
    scope.setAcl(manager, "MANAGE");
    this.#byName.set(name.toLowerCase(), scope);
    return scope;
  }

  delete({ name }: SecretScope): void {
    this.#byName.delete(name.toLowerCase());
  }
}

export const secretScopesOf = perWorkspace((workspace) => new SecretScopes(workspace));
