import _ from "lodash";
import { z } from "zod";
import { integer, readFields } from "../../kernel/fields";
import type { Kernel, WorkspaceCall } from "../../kernel/kernel";
import { refusal } from "../../kernel/reply";
import { unlessEmpty, type Wire } from "../../kernel/wire";
import { adminsOnly } from "../scim/errors";
import type { Identity } from "../scim/identities";
import { rosterOf } from "../scim/roster";
import { type PersonalToken, personalTokensOf } from "./personal-tokens";

const Editable = z.object({ comment: z.string().default(""), scopes: z.array(z.string()).default([]) });
const Create = Editable.extend({
  lifetime_seconds: integer(1).optional(),
  disable_autoscoping: z.boolean().optional(),
});
const OnBehalf = z.object({ application_id: z.string() });
const Delete = z.object({ token_id: z.string() });
const Update = z.object({
  token: Editable,
  update_mask: z
    .string()
    .transform((mask) => mask.split(","))
    .pipe(z.array(Editable.keyof())),
});

function ownView({ id, comment, scopes, createdAt, expiresAt }: PersonalToken): Wire {
  return { token_id: id, creation_time: createdAt, expiry_time: expiresAt, comment, scopes: unlessEmpty(scopes) };
}

function managedView(token: PersonalToken): Wire {
  const { owner, creator } = token;
  return {
    ...ownView(token),
    owner_id: BigInt(owner.id),
    created_by_id: BigInt(creator.id),
    created_by_username: creator.name,
  };
}

const callerOf = ({ workspace, principal }: WorkspaceCall): Identity => rosterOf(workspace).identityOf(principal);

function ownTokens(call: WorkspaceCall): PersonalToken[] {
  const caller = callerOf(call);
  return personalTokensOf(call.workspace)
    .all()
    .filter(({ owner }) => owner === caller);
}

function allTokens({ workspace, principal }: WorkspaceCall): PersonalToken[] {
  if (!principal.isAdmin) throw adminsOnly();
  return personalTokensOf(workspace).all();
}

function findToken(tokens: PersonalToken[], id = "", code = "RESOURCE_DOES_NOT_EXIST"): PersonalToken {
  const found = tokens.find((token) => token.id === id);
  if (!found) throw refusal(404, code, `Token with ID ${id} does not exist.`);
  return found;
}

function create(call: WorkspaceCall, owner: Identity, view: (token: PersonalToken) => Wire): Wire {
  const { comment, lifetime_seconds, scopes } = readFields(Create, call.body);
  const token = personalTokensOf(call.workspace).create(owner, callerOf(call), comment, lifetime_seconds);
  token.scopes = scopes;
  return { token_value: token.value, token_info: view(token) };
}

function createOnBehalf(call: WorkspaceCall): Wire {
  if (!call.principal.isAdmin) throw adminsOnly();
  if (call.workspace.cloud === "azure") {
    throw refusal(
      400,
      "FEATURE_DISABLED",
      "On-behalf-of token creation for service principals is not enabled for this workspace.",
    );
  }
  const { application_id } = readFields(OnBehalf, call.body);
  const owner = rosterOf(call.workspace).find(application_id, "servicePrincipal");
  if (!owner) throw refusal(404, "RESOURCE_DOES_NOT_EXIST", `Service principal ${application_id} does not exist.`);
  return create(call, owner, managedView);
}

export function addTokenRoutes(kernel: Kernel): void {
  const route = (pattern: string, handle: (call: WorkspaceCall) => unknown): void =>
    kernel.workspaceRoute(pattern.replace(" ", " /api/2.0/"), handle);

  route("POST token/create", (call) => create(call, callerOf(call), ownView));
  route("GET token/list", (call) => ({ token_infos: unlessEmpty(ownTokens(call).map(ownView)) }));
  route("PATCH token/:id", (call) => {
    const { token, update_mask } = readFields(Update, call.body);
    Object.assign(findToken(ownTokens(call), call.params.id, "NOT_FOUND"), _.pick(token, update_mask));
  });
  route("POST token/delete", (call) =>
    personalTokensOf(call.workspace).revoke(findToken(ownTokens(call), readFields(Delete, call.body).token_id)),
  );

  route("POST token-management/on-behalf-of/tokens", createOnBehalf);
  route("GET token-management/tokens", (call) => ({ token_infos: unlessEmpty(allTokens(call).map(managedView)) }));
  route("GET token-management/tokens/:id", (call) => ({
    token_info: managedView(findToken(allTokens(call), call.params.id)),
  }));
  route("DELETE token-management/tokens/:id", (call) =>
    personalTokensOf(call.workspace).revoke(findToken(allTokens(call), call.params.id)),
  );
}
