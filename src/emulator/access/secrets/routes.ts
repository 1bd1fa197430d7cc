import { z } from "zod";
import { readFields } from "../../kernel/fields";
import type { Kernel, WorkspaceCall } from "../../kernel/kernel";
import { invalidParameter, refusal } from "../../kernel/reply";
import { bearerToken } from "../../kernel/request";
import { unlessEmpty } from "../../kernel/wire";
import { rosterOf } from "../scim/roster";
import { PERMISSIONS, type SecretPermission, type SecretScope, secretScopesOf, switches } from "./scopes";

const BASE = "/api/2.0/secrets";

const name = z
  .string()
  .regex(/^[\w.@/-]{1,128}$/, "must be up to 128 letters, digits, dashes, underscores and periods");
const InScope = z.object({ scope: name });
const Key = z.object({ key: name });
const Holder = z.object({ principal: z.string() });
const Acl = Holder.extend({ permission: z.enum(PERMISSIONS) });
const Put = Key.extend({ string_value: z.string().optional(), bytes_value: z.base64().optional() });
const Create = InScope.extend({
  initial_manage_principal: z.literal("users").optional(),
  scope_backend_type: z.enum(["DATABRICKS", "AZURE_KEYVAULT"]).default("DATABRICKS"),
  backend_azure_keyvault: z.object({ resource_id: z.string(), dns_name: z.string() }).optional(),
});

function createScope(call: WorkspaceCall): void {
  const { workspace, principal } = call;
  const fields = readFields(Create, call.body);
  const keyVault = fields.backend_azure_keyvault;
  if ((fields.scope_backend_type === "AZURE_KEYVAULT") !== (keyVault !== undefined)) {
    throw invalidParameter("The backend AZURE_KEYVAULT and backend_azure_keyvault go together.");
  }
  if (keyVault && workspace.cloud !== "azure") throw invalidParameter("Key Vault scopes exist on Azure only.");
  if (keyVault && bearerToken(call)?.startsWith("dapi")) {
    throw invalidParameter("Scope with Azure KeyVault must have userAADToken defined!");
  }
  const manager = fields.initial_manage_principal ?? rosterOf(workspace).identityOf(principal).name;
  secretScopesOf(workspace).create(fields.scope, manager, keyVault);
}

function putSecret(scope: SecretScope, sent: unknown): void {
  const { key, string_value: text, bytes_value: bytes } = readFields(Put, sent);
  if ((text === undefined) === (bytes === undefined))
    throw invalidParameter("Give one of string_value and bytes_value.");
  scope.put(key, text === undefined ? Buffer.from(bytes ?? "", "base64") : Buffer.from(text));
}

export function addSecretRoutes(kernel: Kernel): void {
  const settings = kernel.switches(switches);
  const normalised = (text: string): string => (settings.secretNamesLowerCased ? text.toLowerCase() : text);
  const onScope = (
    pattern: string,
    needed: SecretPermission,
    handle: (scope: SecretScope, sent: unknown, call: WorkspaceCall) => unknown,
  ): void =>
    kernel.workspaceRoute(pattern.replace(" ", ` ${BASE}/`), (call) => {
      const sent = call.method === "GET" ? call.query : call.body;
      const scope = secretScopesOf(call.workspace).get(readFields(InScope, sent).scope);
      scope.require(call.principal, needed);
      return handle(scope, sent, call);
    });

  kernel.workspaceRoute(`POST ${BASE}/scopes/create`, createScope);
  kernel.workspaceRoute(`GET ${BASE}/scopes/list`, ({ workspace }) => ({
    scopes: unlessEmpty(secretScopesOf(workspace).all())?.map((scope) => ({
      name: normalised(scope.name),
      backend_type: scope.keyVault ? "AZURE_KEYVAULT" : "DATABRICKS",
      keyvault_metadata: scope.keyVault,
    })),
  }));
  onScope("POST scopes/delete", "MANAGE", (scope, _sent, { workspace }) => secretScopesOf(workspace).delete(scope));

  onScope("POST put", "WRITE", putSecret);
  onScope("POST delete", "WRITE", (scope, sent) => scope.deleteSecret(readFields(Key, sent).key));
  onScope("GET list", "READ", (scope) => ({
    secrets: unlessEmpty([...scope.secrets.values()])?.map(({ key, updatedAt }) => ({
      key: normalised(key),
      last_updated_timestamp: settings.secretTimestampIsText ? String(updatedAt) : updatedAt,
    })),
  }));
  onScope("GET get", "READ", () => {
    throw refusal(400, "BAD_REQUEST", "Secrets can be read only from a notebook.");
  });

  onScope("POST acls/put", "MANAGE", (scope, sent) => {
    const { principal, permission } = readFields(Acl, sent);
    scope.requestAcl(principal, permission);
  });
  onScope("POST acls/delete", "MANAGE", (scope, sent) =>
    scope.requestAcl(readFields(Holder, sent).principal, undefined),
  );
  onScope("GET acls/get", "MANAGE", (scope, sent) => scope.acl(readFields(Holder, sent).principal));
  onScope("GET acls/list", "MANAGE", (scope) => ({ items: unlessEmpty(scope.acls()) }));
}
