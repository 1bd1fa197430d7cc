import { refusal } from "../../kernel/reply";
import { perWorkspace, type Workspace } from "../../kernel/workspace";
import type { Identity } from "../scim/identities";
import { rosterOf } from "../scim/roster";

export const switches = {
  expiredTokensListed: "A token that has expired is still listed and can still be read.",
};

export const durations = {
  /** Of a token that is made with no lifetime. */
  personalToken: 730 * 86_400_000,
};

const MAX_PER_OWNER = 600;

export interface PersonalToken {
  readonly id: string;
  readonly value: string;
  readonly owner: Identity;
  readonly creator: Identity;
  readonly createdAt: number;
  readonly expiresAt: number;
  comment: string;
  /** They are stored and shown, and not enforced. */
  scopes: string[];
}

/** The personal access tokens that were made in one workspace. */
export class PersonalTokens {
  /** Until then, the workspace has no permissions on token use. */
  hasHadToken = false;
  /** Whether a principal who is not an admin has been granted token use. */
  isGranted: (owner: Identity) => boolean = () => false;
  readonly #byId = new Map<string, PersonalToken>();

  constructor(private readonly workspace: Workspace) {}

  create(owner: Identity, creator: Identity, comment: string, lifetimeSeconds?: number): PersonalToken {
    const { kernel, id: workspaceId } = this.workspace;
    if (!this.mayUse(owner)) throw refusal(403, "PERMISSION_DENIED", "User does not have permission to use tokens.");
    if (this.all().filter((token) => token.owner === owner).length >= MAX_PER_OWNER) {
      throw refusal(400, "QUOTA_EXCEEDED", `A user may have at most ${MAX_PER_OWNER} tokens.`);
    }
    const id = kernel.ids.hex(64);
    const createdAt = kernel.clock.now();
    const expiresAt =
      createdAt + (lifetimeSeconds ? lifetimeSeconds * 1000 : kernel.durations(durations).personalToken);
    const token: PersonalToken = {
      id,
      value: `dapi${kernel.ids.secret(id)}`,
      owner,
      creator,
      createdAt,
      expiresAt,
      comment,
      scopes: [],
    };
    const kind = owner.kind === "user" ? "user" : "servicePrincipal";
    const principal = { name: owner.name, kind, isAdmin: this.#isAdmin(owner) } as const;
    kernel.tokens.issue({ principal, audiences: ["workspace"], workspaceId, expiresAt }, token.value);
    this.#byId.set(id, token);
    this.hasHadToken = true;
    return token;
  }

  mayUse(owner: Identity): boolean {
    return this.#isAdmin(owner) || this.isGranted(owner);
  }

  all(): PersonalToken[] {
    const { kernel } = this.workspace;
    const showsExpired = kernel.switches(switches).expiredTokensListed;
    return [...this.#byId.values()].filter(
      ({ owner, expiresAt }) =>
        rosterOf(this.workspace).get(owner.id) && (showsExpired || expiresAt > kernel.clock.now()),
    );
  }

  revoke({ id, value }: PersonalToken): void {
    this.#byId.delete(id);
    this.workspace.kernel.tokens.revoke(value);
  }

  /** Call it when anyone loses the permission to use tokens, which permanently revokes their tokens. */
  revokeUngranted(): void {
    for (const token of this.#byId.values()) if (!this.mayUse(token.owner)) this.revoke(token);
  }

  /** Whether this is a token whose owner has been deactivated or has left. */
  isOrphaned(value: string | undefined): boolean {
    const owner = [...this.#byId.values()].find((token) => token.value === value)?.owner;
    return owner !== undefined && !rosterOf(this.workspace).get(owner.id)?.active;
  }

  #isAdmin(identity: Identity): boolean {
    const roster = rosterOf(this.workspace);
    return roster.isWithin(identity, roster.admins);
  }
}

export const personalTokensOf = perWorkspace((workspace) => new PersonalTokens(workspace));
