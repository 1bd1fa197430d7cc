import { type CollectionHandles, collectionHandles, type ObjectHandle } from "../kernel/collection-handles";
import { asReceived, mergePatch, type Wire } from "../kernel/wire";
import type { Config } from "./configs";
import type { Network } from "./network";
import type { Policy } from "./policies";
import type { Decision, Rule } from "./rules";

/** A rule has no name, so its id is used. */
export interface PrivateEndpointRuleHandle extends ObjectHandle {
  /** Acts as the target's owner, who approves the connection, rejects it or removes it. */
  decide(state: Decision): void;
}

export interface ConnectivityConfigHandle extends ObjectHandle {
  /** All but those that are deactivated. */
  readonly rules: CollectionHandles<PrivateEndpointRuleHandle>;
}

/** Acts on the account's serverless networking as someone else would. */
export interface NetworkingHandles {
  /** `add` also takes a `network_connectivity_config_id`, for a test that must know it beforehand. */
  readonly configs: CollectionHandles<ConnectivityConfigHandle>;
  /** `edit` merges blocks into those that are there. */
  readonly policies: CollectionHandles;
  /** The id of the policy that a workspace is under. */
  policyOf(workspaceId: string): string;
  bindPolicy(workspaceId: string, policyId: string): void;
  /** New rules for this ARM id, endpoint service or service attachment are approved as soon as they exist. */
  approveTarget(target: string): void;
  /** New rules for this target end up `CREATE_FAILED`. Returns a function that undoes this. */
  failTarget(target: string, message: string): () => void;
}

function ruleHandle({ rules }: Network, rule: Rule): PrivateEndpointRuleHandle {
  return {
    id: rule.id,
    name: rule.id,
    get fields() {
      return asReceived(rules.view(rule));
    },
    edit: (fields) => rules.update(rule, fields, Object.keys(fields)),
    delete: () => rules.delete(rule),
    decide: (state) => void (rule.decision = state),
  };
}

function configHandle(network: Network, config: Config): ConnectivityConfigHandle {
  const { rules } = network;
  return {
    id: config.id,
    get name() {
      return config.fields.name ?? "";
    },
    get fields() {
      return asReceived(network.configView(config));
    },
    edit: (fields) => network.updateConfig(config, fields, Object.keys(fields)),
    delete: () => network.deleteConfig(config),
    rules: collectionHandles(
      "private endpoint rule",
      { list: () => rules.active(config), add: (fields) => rules.create(config, fields) },
      (rule) => ruleHandle(network, rule),
    ),
  };
}

function policyHandle(network: Network, policy: Policy): ObjectHandle {
  const { policies } = network;
  return {
    id: policy.id,
    name: policy.id,
    get fields() {
      return asReceived(policies.view(policy));
    },
    edit: (fields) => policies.overwrite(policy, mergePatch(asReceived(policy.blocks), fields)),
    delete: () => network.deletePolicy(policy),
  };
}

export function networkingHandles(network: Network): NetworkingHandles {
  const { rules, policies } = network;
  const { connectivityConfigs: configs, workspaces } = network.account;
  const addConfig = (fields: Wire): Config =>
    configs.create(fields, fields.network_connectivity_config_id as string | undefined);
  return {
    configs: collectionHandles("connectivity config", { list: () => configs.all, add: addConfig }, (config) =>
      configHandle(network, config),
    ),
    policies: collectionHandles(
      "network policy",
      { list: () => policies.all, add: (fields) => policies.create(fields) },
      (policy) => policyHandle(network, policy),
    ),
    policyOf: (workspaceId) => network.policyOf(workspaces.get(workspaceId)),
    bindPolicy: (workspaceId, policyId) => network.bindPolicy(workspaces.get(workspaceId), policyId),
    approveTarget: (target) => void rules.approving.add(target),
    failTarget(target, message) {
      rules.failures.set(target, message);
      return () => void rules.failures.delete(target);
    },
  };
}
