import type { Kernel } from "../../kernel/kernel";
import { findOne } from "../../kernel/lookup";
import { refusal } from "../../kernel/reply";
import { bearerToken } from "../../kernel/request";
import type { Service } from "../../kernel/service";
import type { Workspace } from "../../kernel/workspace";
import { rosterOf } from "../scim/roster";
import { durations, type PersonalToken, personalTokensOf, switches } from "./personal-tokens";
import { addTokenRoutes } from "./routes";

export interface TokenHandle {
  readonly id: string;
  /** The comment. */
  readonly name: string;
  readonly value: string;
  /** A user name or an application id. */
  readonly owner: string;
  readonly expiresAt: number;
  readonly scopes: string[];
  setComment(comment: string): void;
  delete(): void;
}

export interface TokenHandles {
  personalToken(commentOrId: string): TokenHandle;
  /** All but the one that the emulator starts with. */
  personalTokens(): TokenHandle[];
  /** The owner, by user name or application id, must be an admin or have been granted token use. */
  addPersonalToken(comment: string, owner?: string): TokenHandle;
}

function tokenHandles(workspace: Workspace): TokenHandles {
  const tokens = personalTokensOf(workspace);
  const handleOf = (token: PersonalToken): TokenHandle => ({
    id: token.id,
    get name() {
      return token.comment;
    },
    value: token.value,
    owner: token.owner.name,
    expiresAt: token.expiresAt,
    get scopes() {
      return [...token.scopes];
    },
    setComment: (comment) => void (token.comment = comment),
    delete: () => tokens.revoke(token),
  });
  return {
    personalToken: (commentOrId) => findOne("token", tokens.all().map(handleOf), commentOrId),
    personalTokens: () => tokens.all().map(handleOf),
    addPersonalToken(comment, name = workspace.kernel.someoneElse.name) {
      const owner = findOne("principal", rosterOf(workspace).all(), name);
      return handleOf(tokens.create(owner, owner, comment));
    },
  };
}

/** Personal access tokens, one's own and those made on behalf of a service principal. */
export const tokens = {
  switches,
  durations,
  start(kernel: Kernel) {
    addTokenRoutes(kernel);
    // The default workspace has the token with which programs sign in.
    personalTokensOf(kernel.defaultWorkspace).hasHadToken = true;
    kernel.guards.push((call) => {
      if (personalTokensOf(call.workspace).isOrphaned(bearerToken(call))) {
        throw refusal(403, "PERMISSION_DENIED", "Invalid access token.", "numericCode");
      }
    });
    return { workspaceHandles: tokenHandles };
  },
} satisfies Service;
