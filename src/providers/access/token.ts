import { lacksTokenUse, type TokenInfo, type Tokens, tokensOf } from "../../api/access/tokens";
import { type TokenDeclaration, tokenDefinition } from "../../resources/access/token";
import type { Handler } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { inWorkspace } from "../scopes";

const GRANT_TOKEN_USE =
  'Grant its owner CAN_USE with Permissions on authorization: "tokens", and put that in dependsOn.';

export const token: Handler<TokenDeclaration, Tokens, TokenInfo> = {
  definition: tokenDefinition,
  scope: inWorkspace(tokensOf),

  async read(step, id) {
    if (step.phase === "adopt") {
      throw new Refusal(
        "cannot be imported, as a token's value is shown only once. Remove the import option to make a new one.",
      );
    }
    const info = await step.api.catalogue.read(id, step);
    // A token that has expired may still be listed.
    if (!info || (info.expiry_time >= 0 && info.expiry_time <= step.runtime.clock.now())) return undefined;
    return { value: { comment: info.comment }, raw: info };
  },

  async create({ api, args: { applicationId, comment = "", lifetimeSeconds } }) {
    const owner = applicationId ? { application_id: applicationId } : {};
    const { token_value, token_info } = await api
      .create({ ...owner, comment, lifetime_seconds: lifetimeSeconds })
      .catch((error: unknown) => {
        throw lacksTokenUse(error) ? new Error(`${error.message} ${GRANT_TOKEN_USE}`, { cause: error }) : error;
      });
    const { token_id, creation_time, expiry_time } = token_info;
    return { id: token_id, outputs: { tokenValue: token_value, creationTime: creation_time, expiryTime: expiry_time } };
  },

  async update({ api, id, edits, args }) {
    if (edits.length > 0) await api.setComment(id, args.comment ?? "");
    return {};
  },

  delete: ({ api }, id) => api.revoke(id),
};
