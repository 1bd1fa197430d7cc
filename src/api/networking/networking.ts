import { memoize } from "lodash";
import { z } from "zod";
import { type Provisioning, provisioningOf } from "../account/provisioning";
import { isMissing } from "../databricks";
import { ServiceError } from "../errors";
import { type Http, path } from "../http";
import { unlessMissing } from "../missing";
import { perClient } from "../per-client";
import { RestCollection } from "../rest-collection";
import type { AccountAddress } from "../sign-in/address";

const Rule = z.looseObject({
  rule_id: z.string(),
  connection_state: z.string().optional(),
  deactivated: z.boolean().optional(),
  error_message: z.string().optional(),
  endpoint_name: z.string().optional(),
  vpc_endpoint_id: z.string().optional(),
  gcp_endpoint: z.looseObject({ psc_endpoint_uri: z.string().optional() }).optional(),
});

const NetworkOption = z.looseObject({ network_policy_id: z.string().optional() });

export type RuleDetails = z.infer<typeof Rule>;

/** A deleted rule may stay readable for a day, with this mark. */
export const isActive = (rule: RuleDetails): boolean => rule.deactivated !== true;

/** Neither the status nor the words with which a config or a policy in use is refused are documented. */
export const mayBeInUse = (error: unknown): boolean =>
  error instanceof ServiceError && [400, 409, 412].includes(error.status);

/** The calls on an account's serverless networking. */
export class Networking {
  readonly provisioning: Provisioning;
  readonly configs: RestCollection;
  readonly policies: RestCollection;
  /** The private endpoint rules of a config. */
  readonly rulesOf: (configId: string) => RestCollection<RuleDetails>;

  constructor(
    readonly http: Http,
    private readonly account: Pick<AccountAddress, "accountId">,
  ) {
    const configs = "/network-connectivity-configs";
    const listField = "items";
    this.provisioning = provisioningOf(http, account);
    this.configs = new RestCollection(
      http,
      { path: configs, idField: "network_connectivity_config_id", listField },
      account,
    );
    this.policies = new RestCollection(
      http,
      {
        path: "/network-policies",
        idField: "network_policy_id",
        listField,
        // A workspace that has just let go of the policy may hold it a little longer.
        retryDelete: { when: mayBeInUse, forSeconds: 30 },
      },
      account,
    );
    this.rulesOf = memoize((configId: string) => {
      const rules = configs + path`/${configId}/private-endpoint-rules`;
      return new RestCollection(http, { path: rules, idField: "rule_id", listField, schema: Rule }, account);
    });
  }

  /** The id of a workspace's policy, if the service names one. */
  async policyOf(workspaceId: string): Promise<string | undefined> {
    const call = this.http.json({ method: "GET", path: this.optionPath(workspaceId) }, NetworkOption);
    return (await unlessMissing(isMissing, call))?.network_policy_id;
  }

  async bindPolicy(workspaceId: string, policyId: string): Promise<void> {
    const body = { workspace_id: workspaceId, network_policy_id: policyId };
    await this.http.send({ method: "PUT", path: this.optionPath(workspaceId), body });
  }

  private optionPath(workspaceId: string): string {
    return path`/api/2.0/accounts/${this.account.accountId}/workspaces/${workspaceId}/network`;
  }
}

/** Sends a PATCH whose mask names the fields of its body, and gives the answer. */
export function patchFields(collection: Pick<RestCollection, "update">, id: string, fields: object): Promise<unknown> {
  return collection.update("PATCH", id, fields, { query: { update_mask: Object.keys(fields).join(",") } });
}

/** An account's client is used for that account alone. */
const madeFor = perClient((): { api?: Networking } => ({}));

export function networkingOf(http: Http, account: Pick<AccountAddress, "accountId">): Networking {
  return (madeFor(http).api ??= new Networking(http, account));
}
