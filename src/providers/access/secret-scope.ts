import { type ScopeDetails, type SecretStore, secretStoreOf } from "../../api/access/secrets";
import { compact, type JsonObject } from "../../diff";
import { backendOf, type SecretScopeDeclaration, secretScopeDefinition } from "../../resources/access/secret-scope";
import { fromWire } from "../../resources/core";
import type { Handler } from "../handler";
import { inWorkspace } from "../scopes";

export const secretScope: Handler<SecretScopeDeclaration, SecretStore, ScopeDetails> = {
  definition: secretScopeDefinition,
  scope: inWorkspace(secretStoreOf),
  idKey: (name) => name.toLowerCase(),
  // Nothing tells a scope from an earlier one of its name.
  incarnation: { stored: () => undefined, live: () => undefined },

  async read(step, name) {
    const scope = await step.api.scopes.read(name.toLowerCase(), step);
    if (!scope) return undefined;
    const fields: JsonObject = compact({ ...scope, backend_type: backendOf(scope.keyvault_metadata) });
    return { value: fromWire(secretScopeDefinition.schema, fields), raw: scope };
  },

  async find({ api, args: { name = "" } }, options) {
    const found = await api.scopes.find((scope) => scope.name.toLowerCase() === name.toLowerCase(), options);
    // Programs pass the id on as the name, so it is spelt as declared.
    return found.length > 0 ? [name] : [];
  },

  listing: {
    isFull: true,
    list: async ({ scopes }) => (await scopes.all()).map((raw) => ({ id: raw.name, name: raw.name, raw })),
  },

  async create(step) {
    const { name = "", initialManagePrincipal, backendType, keyvaultMetadata: vault } = step.args;
    const fields = {
      scope: name,
      initial_manage_principal: initialManagePrincipal,
      scope_backend_type: backendType,
      backend_azure_keyvault: vault && { resource_id: vault.resourceId, dns_name: vault.dnsName },
    };
    return { id: await step.once(() => step.api.createScope(fields).then(() => name)) };
  },

  delete: ({ api }, name) => api.deleteScope(name),
};
