import { mayBeInUse, type Networking } from "../../api/networking/networking";
import type { RestObject } from "../../api/rest-collection";
import { listed } from "../../resources/core";
import {
  DEFAULT_POLICY,
  type NetworkPolicyDeclaration,
  networkPolicyDefinition,
} from "../../resources/networking/network-policy";
import { withAdvice } from "../account/creation";
import { restHandler } from "../factories/rest-handler";
import type { Handler } from "../handler";
import { networkingScope } from "./scope";

// The PUT sends back all that was read and is not declared, which is what keeps the rules for ingress.
const plain = restHandler(networkPolicyDefinition, {
  scope: networkingScope,
  collection: (api) => api.policies,
  update: "PUT",
});

export const networkPolicy: Handler<NetworkPolicyDeclaration, Networking, RestObject> = {
  ...plain,

  // A policy has no time of creation, so nothing tells it from a later one of its name.
  incarnation: { stored: () => undefined, live: () => undefined },

  async delete(step, id) {
    if (id === DEFAULT_POLICY) {
      step.warn(
        `stays with the rules that it has, as ${DEFAULT_POLICY} cannot be deleted. The stack no longer manages it.`,
      );
      return;
    }
    try {
      await plain.delete(step, id);
    } catch (error) {
      const users = mayBeInUse(error) ? await workspacesUnder(step.api, id).catch(() => []) : [];
      if (users.length === 0) throw error;
      throw withAdvice(error, `It is bound to workspace ${listed(users)}. Bind another policy there first.`);
    }
  },
};

async function workspacesUnder(api: Networking, policyId: string): Promise<string[]> {
  const ids = (await api.provisioning.workspaces.cache.all()).map(({ workspace_id }) => workspace_id);
  const policies = await Promise.all(ids.map((id) => api.policyOf(id)));
  return ids.filter((_id, index) => policies[index] === policyId);
}
