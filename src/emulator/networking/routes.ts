import { z } from "zod";
import { addCollectionRoutes, type CollectionRoutes, type CollectionStore } from "../kernel/collection-routes";
import { readFields } from "../kernel/fields";
import type { AccountCall } from "../kernel/kernel";
import type { Config } from "./configs";
import type { Network } from "./network";
import type { Policy } from "./policies";
import type { Rule } from "./rules";

const CONFIGS = "network-connectivity-configs";

const NetworkOption = z.object({ network_policy_id: z.string().min(1) });

const maskOf = ({ query }: AccountCall): string[] => (query.update_mask?.toString() ?? "").split(",").filter(Boolean);

export function addNetworkingRoutes(network: Network): void {
  const { account, rules, policies } = network;
  const { connectivityConfigs: configs, workspaces } = account;
  const add = <Item>(
    routes: Pick<CollectionRoutes, "path" | "update">,
    store: CollectionStore<AccountCall, Item>,
  ): void => addCollectionRoutes(account.route.bind(account), { ...routes, listField: "items" }, () => store);
  const configOf = ({ params }: AccountCall): Config => configs.get(params.config);

  add<Config>(
    { path: CONFIGS, update: "PATCH" },
    {
      list: () => configs.all,
      get: (id) => configs.get(id),
      create: (sent) => configs.create(sent),
      update: (config, sent, call) => network.updateConfig(config, sent, maskOf(call)),
      delete: (config) => network.deleteConfig(config),
      view: (config) => network.configView(config),
    },
  );

  add<Rule>(
    { path: `${CONFIGS}/:config/private-endpoint-rules`, update: "PATCH" },
    {
      list: (call) => rules.listed(configOf(call)),
      get: (id, call) => rules.get(configOf(call), id),
      create: (sent, call) => rules.create(configOf(call), sent),
      update: (rule, sent, call) => rules.update(rule, sent, maskOf(call)),
      delete(rule) {
        rules.delete(rule);
        return rules.view(rule);
      },
      view: (rule) => rules.view(rule),
    },
  );

  add<Policy>(
    { path: "network-policies", update: "PUT" },
    {
      list: () => policies.all,
      get: (id) => policies.get(id),
      create: (sent) => policies.create(sent),
      update: (policy, sent) => policies.overwrite(policy, sent),
      delete: (policy) => network.deletePolicy(policy),
      view: (policy) => policies.view(policy),
    },
  );

  account.route("GET workspaces/:id/network", ({ params }) => {
    const workspace = workspaces.get(params.id);
    return { workspace_id: BigInt(workspace.id), network_policy_id: network.policyOf(workspace) };
  });
  // The answer has been seen to lack `workspace_id`.
  account.route("PUT workspaces/:id/network", ({ params, body }) => {
    const option = readFields(NetworkOption, body);
    network.bindPolicy(workspaces.get(params.id), option.network_policy_id);
    return option;
  });
}
