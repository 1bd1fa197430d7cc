import _ from "lodash";
import { readFields } from "../kernel/fields";
import { refusal } from "../kernel/reply";
import type { Wire } from "../kernel/wire";
import type { Collection, Configuration, ConfigurationLookup, ConfigurationUsage } from "./configuration";
import { CONFIGURATION_TYPES, endpointsOf } from "./configuration-types";
import type { AccountEnvironment } from "./environment";

export const nameOf = ({ collection, fields }: Configuration): unknown =>
  fields[CONFIGURATION_TYPES[collection].nameField ?? ""];

const nounOf = (collection: Collection): string => CONFIGURATION_TYPES[collection].noun;

/** The configurations of the account, of every type. */
export class Configurations implements ConfigurationLookup {
  readonly #all: Configuration[] = [];

  constructor(private readonly account: AccountEnvironment) {}

  all(collection: Collection): Configuration[] {
    return this.#all.filter((each) => each.collection === collection && each.goneAt === undefined);
  }

  /** It also finds a deleted configuration, for as long as that can still be read. */
  get(collection: Collection, id: string | undefined): Configuration {
    const found = this.#all.find((each) => each.collection === collection && each.id === id);
    if (found && this.account.now() < (found.goneAt ?? Infinity)) return found;
    throw this.account.missing(nounOf(collection), id);
  }

  referenced(collection: Collection, id: unknown): Configuration {
    const found = this.all(collection).find((each) => each.id === id);
    if (!found) throw this.account.malformed(`${nounOf(collection)} ${String(id)} is not in this account.`);
    return found;
  }

  create(collection: Collection, sent: unknown): Configuration {
    const fields = this.#read(collection, sent);
    const configuration = { collection, id: this.account.kernel.ids.uuid(), createdAt: this.account.now(), fields };
    this.#all.push(configuration);
    return configuration;
  }

  overwrite(configuration: Configuration, sent: unknown): void {
    configuration.fields = this.#read(configuration.collection, sent, configuration);
  }

  delete(configuration: Configuration, workspaces: ConfigurationUsage): void {
    const { account } = this;
    const { collection, id } = configuration;
    const networks = this.all("networks").filter(({ fields }) => endpointsOf(fields).includes(id));
    const user = [configuration, ...networks].map((each) => workspaces.using(each.id)).find(Boolean);
    if (user && collection === "networks" && account.switches.usedNetworkDeleteIsBare409) {
      throw refusal(409, "INVALID_STATE", "The network is in use.", "empty");
    }
    if (user) {
      const message = `Unable to delete, ${nounOf(collection)} is being used by active workspace ${user.id}`;
      throw refusal(400, "INVALID_STATE", message, "text");
    }
    configuration.goneAt ??= account.now() + (collection === "networks" ? account.durations.networkDelete : 0);
  }

  view(configuration: Configuration, workspaces: ConfigurationUsage): Wire {
    const type = CONFIGURATION_TYPES[configuration.collection];
    return {
      [type.idField]: configuration.id,
      account_id: this.account.kernel.accountId,
      creation_time: configuration.createdAt,
      ..._.omitBy(configuration.fields, (value) => _.isEqual(value, [])),
      ...type.status?.(this.account, configuration, workspaces),
    };
  }

  #read(collection: Collection, sent: unknown, itself?: Configuration): Wire {
    const type = CONFIGURATION_TYPES[collection];
    const fields = readFields(type.schema, sent);
    const others = _.without(this.all(collection), itself) as Configuration[];
    if (type.nameField) this.account.requireFreeName(fields[type.nameField], others.map(nameOf));
    return _.merge(fields, type.admit?.(this.account, fields, this));
  }
}
