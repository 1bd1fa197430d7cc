import { pick } from "lodash";
import { lacksTokenUse, type TokenInfo, type Tokens, tokensOf } from "../../api/access/tokens";
import { compact } from "../../diff";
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
    const info = await step.api.cache.read(id, step);
    // A token that has expired may still be listed.
    if (!info || (info.expiry_time >= 0 && info.expiry_time <= step.runtime.clock.now())) return undefined;
    return { value: compact(pick(info, "comment", "scopes")), raw: info };
  },

  listing: {
    isFull: true,
    list: async (api) => (await api.list()).map((raw) => ({ id: raw.token_id, name: raw.comment, raw })),
  },

  async create({ api, args: { applicationId, comment = "", lifetimeSeconds, scopes, disableAutoscoping } }) {
    const owner = applicationId ? { application_id: applicationId } : {};
    const { token_value, token_info } = await api
      .create({ ...owner, comment, lifetime_seconds: lifetimeSeconds, scopes, disable_autoscoping: disableAutoscoping })
      .catch((error: unknown) => {
        throw lacksTokenUse(error) ? new Error(`${error.message} ${GRANT_TOKEN_USE}`, { cause: error }) : error;
      });
    const { token_id, creation_time, expiry_time } = token_info;
    return { id: token_id, outputs: { tokenValue: token_value, creationTime: creation_time, expiryTime: expiry_time } };
  },

  async update({ api, id, edits, args: { comment = "", scopes = [] } }) {
    const fields = edits.map(({ path: [field = ""] }) => field);
    if (fields.length > 0) await api.edit(id, pick({ comment, scopes }, fields));
    return {};
  },

  delete: ({ api }, id) => api.revoke(id),
};
