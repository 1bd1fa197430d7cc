import _ from "lodash";
import { z } from "zod";
import type { AccountEnvironment } from "../account/environment";
import { flag, readFields } from "../kernel/fields";
import type { Wire } from "../kernel/wire";
import type { Config } from "./configs";
import { durations, switches } from "./settings";

const text = z.string().min(1);
const DAY = 86_400_000;

const Editable = z.object({ domain_names: z.array(text), resource_names: z.array(text), enabled: flag }).partial();

/** A create ignores `enabled`. */
const Creatable = Editable.omit({ enabled: true })
  .extend({
    resource_id: text,
    group_id: text,
    endpoint_service: text,
    gcp_endpoint: z
      .object({
        service_attachment: text,
        google_api_endpoints: z.object({ endpoints: z.array(text) }),
        all_vpc_sc_services: flag,
      })
      .partial(),
  })
  .partial();

type Fields = z.infer<typeof Creatable> & z.infer<typeof Editable>;

/** What the target's owner can make of a connection. */
export type Decision = "ESTABLISHED" | "REJECTED" | "DISCONNECTED";

export interface Rule {
  readonly id: string;
  readonly config: Config;
  readonly createdAt: number;
  readonly readyAt: number;
  /** Why the endpoint cannot be made. */
  readonly failure: string | undefined;
  fields: Fields;
  updatedAt: number;
  decision?: Decision;
  deletedAt?: number;
  /** Set by a delete. A rule that is only deactivated can be read until then. */
  goneAt?: number;
}

const targetOf = (fields: Fields): string | undefined =>
  fields.resource_id ?? fields.endpoint_service ?? fields.gcp_endpoint?.service_attachment;

const isS3 = (fields: Fields): boolean => fields.endpoint_service?.endsWith(".s3") ?? false;

function kindOf(fields: Fields): { cloud: string; editable: readonly string[] } {
  if (fields.resource_id) return { cloud: "Azure", editable: fields.group_id ? [] : ["domain_names"] };
  if (fields.gcp_endpoint)
    return { cloud: "GCP", editable: fields.gcp_endpoint.service_attachment ? ["domain_names"] : ["enabled"] };
  return { cloud: "AWS", editable: isS3(fields) ? ["resource_names", "enabled"] : ["domain_names"] };
}

/** The private endpoint rules of all the account's configs. */
export class Rules {
  /** Why no endpoint can be made, by target. */
  readonly failures = new Map<string, string>();
  /** The targets whose owners approve every connection at once. */
  readonly approving = new Set<string>();
  readonly #all: Rule[] = [];
  readonly #on: Readonly<Record<keyof typeof switches, boolean>>;
  readonly #durations: Readonly<typeof durations>;

  constructor(private readonly account: AccountEnvironment) {
    this.#on = account.kernel.switches(switches);
    this.#durations = account.kernel.durations(durations);
  }

  /** Deactivated ones too. */
  readable(config: Config): Rule[] {
    return this.#all.filter((rule) => rule.config === config && this.account.now() < (rule.goneAt ?? Infinity));
  }

  active(config: Config): Rule[] {
    return this.readable(config).filter(({ deletedAt }) => deletedAt === undefined);
  }

  listed(config: Config): Rule[] {
    return this.readable(config).filter((rule) => this.stateOf(rule) !== "CREATING" || !this.#on.creatingRulesUnlisted);
  }

  get(config: Config, id: string | undefined): Rule {
    const found = this.readable(config).find((rule) => rule.id === id);
    if (!found) throw this.account.missing("Private endpoint rule", id);
    return found;
  }

  /** Whether a rule keeps the config from being deleted, as it does for a while after its own delete. */
  hold(config: Config): boolean {
    const now = this.account.now();
    return _.filter(this.#all, (rule) => rule.config === config).some(
      ({ deletedAt = Infinity, goneAt = Infinity }) =>
        now < deletedAt + this.#durations.configRelease || (now < goneAt && this.#on.deactivatedRulesBlockConfig),
    );
  }

  stateOf(rule: Rule): string {
    const now = this.account.now();
    if (now < rule.readyAt) return "CREATING";
    if (rule.failure !== undefined) return "CREATE_FAILED";
    if (rule.decision) return rule.decision;
    if (isS3(rule.fields) && this.#on.s3RulesNeedNoApproval) return "ESTABLISHED";
    return now < rule.readyAt + 14 * DAY ? "PENDING" : "EXPIRED";
  }

  create(config: Config, sent: unknown): Rule {
    const { account } = this;
    const fields = readFields(Creatable, sent);
    if (_.compact([fields.resource_id, fields.endpoint_service, fields.gcp_endpoint]).length !== 1)
      throw account.malformed("Exactly one of resource_id, endpoint_service and gcp_endpoint must be set.");
    if (fields.resource_id && !fields.group_id === _.isEmpty(fields.domain_names))
      throw account.malformed("Exactly one of group_id and domain_names must be set.");
    const connection = (of: Fields): object => _.omit(of, "domain_names", "enabled");
    const isRepeated = this.active(config).some((other) => _.isEqual(connection(other.fields), connection(fields)));
    if (isRepeated && this.#on.repeatedRuleRefused)
      throw account.refusal(409, "ALREADY_EXISTS", "The config has a private endpoint rule for this target already.");

    const now = account.now();
    const target = targetOf(fields) ?? "";
    const rule: Rule = {
      id: account.kernel.ids.uuid(),
      config,
      fields,
      createdAt: now,
      updatedAt: now,
      readyAt: now + this.#durations.ruleCreation,
      failure: this.failures.get(target),
      decision: this.approving.has(target) ? "ESTABLISHED" : undefined,
    };
    this.#all.push(rule);
    return rule;
  }

  update(rule: Rule, sent: Wire, mask: readonly string[]): void {
    const { account } = this;
    this.#requireActive(rule);
    if (mask.length === 0) throw account.malformed("update_mask is required.");
    const { cloud, editable } = kindOf(rule.fields);
    const refused = _.difference(mask, editable).join(",");
    if (refused)
      throw account.malformed(
        `Updating fields ${refused} for ${cloud} private endpoint rule ${rule.id} is not supported.`,
      );
    const changes = readFields(Editable, _.pick(sent, mask));
    if (changes.enabled && this.stateOf(rule) !== "ESTABLISHED")
      throw account.refusal(400, "INVALID_STATE", "Only a rule that is ESTABLISHED can be enabled.");
    rule.fields = { ..._.omit(rule.fields, mask), ...changes };
    rule.updatedAt = account.now();
  }

  delete(rule: Rule): void {
    this.#requireActive(rule);
    rule.deletedAt = this.account.now();
    rule.goneAt = rule.deletedAt + (["PENDING", "EXPIRED"].includes(this.stateOf(rule)) ? 0 : DAY);
  }

  view(rule: Rule): Wire {
    const { id, fields, deletedAt } = rule;
    const state = this.stateOf(rule);
    const hasEndpoint = !state.startsWith("CREAT");
    const endpoint = (name: string): string => (hasEndpoint ? name : "");
    const psc = endpoint(`projects/databricks/regions/${rule.config.region}/forwardingRules/${id}`);
    return {
      rule_id: id,
      account_id: this.account.kernel.accountId,
      network_connectivity_config_id: rule.config.id,
      ..._.omitBy(fields, (value) => value === false || _.isEqual(value, [])),
      ...(fields.resource_id && { endpoint_name: endpoint(`databricks-${rule.config.id}-pe-${id.slice(0, 8)}`) }),
      ...(fields.endpoint_service && { vpc_endpoint_id: endpoint(`vpce-${id.replaceAll("-", "").slice(0, 17)}`) }),
      ...(fields.gcp_endpoint && { gcp_endpoint: { ...fields.gcp_endpoint, psc_endpoint_uri: psc } }),
      connection_state: state,
      error_message: state === "CREATE_FAILED" ? rule.failure : undefined,
      ...(deletedAt !== undefined && { deactivated: true, deactivated_at: deletedAt }),
      creation_time: rule.createdAt,
      updated_time: rule.updatedAt,
    };
  }

  /** What the service says to a write on a deactivated rule is not known. This is the harshest guess. */
  #requireActive({ id, deletedAt }: Rule): void {
    if (deletedAt !== undefined) throw this.account.refusal(400, "INVALID_STATE", `Rule ${id} is deactivated.`);
  }
}
