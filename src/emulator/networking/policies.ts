import _ from "lodash";
import { z } from "zod";
import type { AccountEnvironment } from "../account/environment";
import { readFields } from "../kernel/fields";
import type { Wire } from "../kernel/wire";
import { switches } from "./settings";

export const DEFAULT_POLICY = "default-policy";

const text = z.string().min(1);
const block = z.record(z.string(), z.unknown()).optional();
const internet = z.array(z.object({ destination: text, internet_destination_type: z.enum(["DNS_NAME"]) })).optional();

const Storage = z.object({
  storage_destination_type: z.enum(["AWS_S3", "AZURE_STORAGE", "GOOGLE_CLOUD_STORAGE"]),
  bucket_name: text.optional(),
  region: text.optional(),
  azure_storage_account: text.optional(),
  azure_storage_service: text.optional(),
});

const NetworkAccess = z.object({
  restriction_mode: z.enum(["FULL_ACCESS", "RESTRICTED_ACCESS"]),
  allowed_internet_destinations: internet,
  blocked_internet_destinations: internet,
  allowed_storage_destinations: z.array(Storage).optional(),
  allowed_databricks_destinations: z.array(z.object({ workspace_ids: z.array(z.coerce.bigint()) })).optional(),
  policy_enforcement: z
    .object({
      enforcement_mode: z.enum(["ENFORCED", "DRY_RUN"]).default("ENFORCED"),
      dry_run_mode_product_filter: z.array(z.enum(["DBSQL", "ML_SERVING"])).optional(),
    })
    .prefault({}),
});

const Blocks = z.object({
  egress: z.object({ network_access: NetworkAccess }).optional(),
  ingress: block,
  ingress_dry_run: block,
  cross_workspace_policy: block,
});

const Named = z.object({ network_policy_id: text.max(32) });

export interface Policy {
  readonly id: string;
  blocks: Wire;
}

/** The network policies of the account. */
export class Policies {
  readonly all: Policy[] = [];
  readonly #on: Readonly<Record<keyof typeof switches, boolean>>;

  constructor(private readonly account: AccountEnvironment) {
    this.#on = account.kernel.switches(switches);
    this.create({ network_policy_id: DEFAULT_POLICY, egress: { network_access: { restriction_mode: "FULL_ACCESS" } } });
  }

  get(id: string | undefined): Policy {
    const found = this.all.find((policy) => policy.id === id);
    if (!found) throw this.account.missing("Network policy", id);
    return found;
  }

  create(sent: unknown): Policy {
    const { network_policy_id: id } = readFields(Named, sent);
    if (_.some(this.all, { id })) throw this.account.refusal(409, "ALREADY_EXISTS", `Network policy ${id} exists.`);
    const policy = { id, blocks: readFields(Blocks, sent) };
    this.all.push(policy);
    return policy;
  }

  overwrite(policy: Policy, sent: unknown): void {
    policy.blocks = { ...(this.#on.policyPutKeepsOmitted && policy.blocks), ...readFields(Blocks, sent) };
  }

  view({ id, blocks }: Policy): Wire {
    const shown = (value: unknown): unknown => {
      if (Array.isArray(value)) return this.#on.policyListsReordered ? value.map(shown).reverse() : value.map(shown);
      if (!_.isPlainObject(value)) return value;
      return _.mapValues(
        _.omitBy(value as Wire, (field) => _.isEqual(field, [])),
        shown,
      );
    };
    // The order of the rules for ingress may have a meaning, so it is kept.
    return {
      network_policy_id: id,
      account_id: this.account.kernel.accountId,
      ...blocks,
      egress: shown(blocks.egress),
    };
  }
}
