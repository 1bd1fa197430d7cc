import _ from "lodash";
import { z } from "zod";
import type { AccountEnvironment } from "../account/environment";
import { readFields } from "../kernel/fields";
import type { Wire } from "../kernel/wire";

const name = z.string().regex(/^[0-9a-zA-Z_-]{3,30}$/);
const Creatable = z.object({ name, region: z.string().min(1) });
const Updatable = z.object({ name, billing_workspace_id: z.coerce.bigint() }).partial();

const CONFIGS_IN_REGION = 10;

export interface Config {
  readonly id: string;
  readonly region: string;
  readonly createdAt: number;
  updatedAt: number;
  fields: z.infer<typeof Updatable>;
}

/** The network connectivity configs of the account. */
export class Configs {
  readonly all: Config[] = [];

  constructor(private readonly account: AccountEnvironment) {}

  get(id: string | undefined): Config {
    const found = this.all.find((config) => config.id === id);
    if (!found) throw this.account.missing("Network connectivity config", id);
    return found;
  }

  /** Refuses a config that a workspace cannot use. A workspace that the account API did not make has no region. */
  requireUsable(id: string, region: string | undefined): void {
    const config = this.all.find((each) => each.id === id);
    if (!config) throw this.account.malformed(`Network connectivity config ${id} is not in this account.`);
    if (region !== undefined && region !== config.region)
      throw this.account.malformed(`The network connectivity config is in ${config.region}, not in ${region}.`);
  }

  create(sent: unknown, id = this.account.kernel.ids.uuid()): Config {
    const { region, ...fields } = readFields(Creatable, sent);
    this.#requireFreeName(fields.name);
    if (_.filter(this.all, { region }).length >= CONFIGS_IN_REGION)
      throw this.account.refusal(400, "RESOURCE_LIMIT_EXCEEDED", `${region} has ${CONFIGS_IN_REGION} configs already.`);
    const now = this.account.now();
    const config = { id, region, fields, createdAt: now, updatedAt: now };
    this.all.push(config);
    return config;
  }

  update(config: Config, sent: Wire, mask: readonly string[], workspaceIds: readonly string[]): void {
    if (mask.length === 0 || mask.some((field) => !(field in Updatable.shape)))
      throw this.account.malformed(
        "update_mask must name at least one of name and billing_workspace_id, and no other.",
      );
    const changes = readFields(Updatable, _.pick(sent, mask));
    const { name: newName, billing_workspace_id: billed } = changes;
    if (mask.includes("name") && newName === undefined) throw this.account.malformed("Missing required field: name");
    if (newName !== undefined) this.#requireFreeName(newName, config);
    if (billed !== undefined && !workspaceIds.includes(String(billed)))
      throw this.account.malformed("The billing workspace must be attached to the config.");
    config.fields = { ..._.omit(config.fields, mask), ...changes };
    config.updatedAt = this.account.now();
  }

  #requireFreeName(wanted: string, itself?: Config): void {
    const others = this.all.filter((config) => config !== itself);
    this.account.requireFreeName(wanted, _.map(others, "fields.name"));
  }
}
