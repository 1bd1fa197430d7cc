import _ from "lodash";
import type { Account } from "../account/account";
import type { Deployment } from "../account/deployment";
import type { Refusal } from "../kernel/reply";
import type { Wire } from "../kernel/wire";
import type { Config } from "./configs";
import { DEFAULT_POLICY, Policies, type Policy } from "./policies";
import { Rules } from "./rules";
import { switches } from "./settings";

/** The account's serverless networking: what ties its configs, rules, policies and workspaces together. */
export class Network {
  readonly rules: Rules;
  readonly policies: Policies;
  readonly #bound = new WeakMap<Deployment, string>();

  constructor(readonly account: Account) {
    this.rules = new Rules(account);
    this.policies = new Policies(account);
  }

  /** `egress_config` mirrors the rules, so it changes when they do. */
  configView(config: Config): Wire {
    const rules = this.rules.listed(config).map((rule) => this.rules.view(rule));
    const having = (field: string): Wire[] | undefined => {
      const found = rules.filter((rule) => field in rule);
      return found.length > 0 ? found : undefined;
    };
    return {
      network_connectivity_config_id: config.id,
      account_id: this.account.kernel.accountId,
      region: config.region,
      ...config.fields,
      egress_config: {
        default_rules: { aws_stable_ip_rule: { cidr_blocks: ["192.0.2.0/28"] } },
        target_rules: {
          aws_private_endpoint_rules: having("endpoint_service"),
          azure_private_endpoint_rules: having("resource_id"),
        },
      },
      creation_time: config.createdAt,
      updated_time: config.updatedAt,
    };
  }

  updateConfig(config: Config, sent: Wire, mask: readonly string[]): void {
    const attached = this.account.workspaces.all().filter((workspace) => workspace.uses(config.id));
    this.account.connectivityConfigs.update(config, sent, mask, _.map(attached, "id"));
  }

  deleteConfig(config: Config): void {
    const start = `Network Connectivity Config ${config.id} is unable to be deleted because it`;
    if (this.rules.hold(config)) throw this.#inUse(`${start} has one or more private endpoint rules`);
    if (this.account.workspaces.using(config.id)) throw this.#inUse(`${start} is attached to one or more workspaces`);
    _.pull(this.account.connectivityConfigs.all, config);
  }

  policyOf(workspace: Deployment): string {
    return this.#bound.get(workspace) ?? DEFAULT_POLICY;
  }

  bindPolicy(workspace: Deployment, policyId: string): void {
    this.#bound.set(workspace, this.policies.get(policyId).id);
  }

  deletePolicy(policy: Policy): void {
    if (policy.id === DEFAULT_POLICY) throw this.account.malformed("The default policy cannot be deleted.");
    if (this.account.workspaces.all().some((workspace) => this.policyOf(workspace) === policy.id))
      throw this.#inUse(`Network policy ${policy.id} is attached to one or more workspaces.`);
    _.pull(this.policies.all, policy);
  }

  #inUse(message: string): Refusal {
    const { account } = this;
    return account.kernel.switches(switches).inUseIs409
      ? account.refusal(409, "RESOURCE_CONFLICT", message)
      : account.refusal(400, "BAD_REQUEST", message);
  }
}
