import _ from "lodash";
import { readFields } from "../kernel/fields";
import { refusal } from "../kernel/reply";
import type { Wire } from "../kernel/wire";
import type { Account, NetworkFault } from "./account";
import { type Collection, endpointsOf, KINDS } from "./kinds";

/** Credentials, storage, a network, a key, private access settings or an endpoint. */
export interface Configuration {
  readonly collection: Collection;
  readonly id: string;
  readonly createdAt: number;
  fields: Wire;
  /** What the last workspace to try this network found. */
  fault?: NetworkFault;
  /** Set by a delete. */
  goneAt?: number;
}

export const nameOf = ({ collection, fields }: Configuration): unknown => fields[KINDS[collection].nameField ?? ""];

export class Configurations {
  readonly #all: Configuration[] = [];

  constructor(private readonly account: Account) {}

  all(collection: Collection): Configuration[] {
    return this.#all.filter((each) => each.collection === collection && each.goneAt === undefined);
  }

  /** Also one that is deleted and still lingers. */
  get(collection: Collection, id: string | undefined): Configuration {
    const found = this.#all.find((each) => each.collection === collection && each.id === id);
    if (found && this.account.now() < (found.goneAt ?? Infinity)) return found;
    throw this.account.missing(KINDS[collection].noun, id);
  }

  /** One that a request's body names, so that its absence is the request's fault. */
  referenced(collection: Collection, id: unknown): Configuration {
    const found = this.all(collection).find((each) => each.id === id);
    if (!found) throw this.account.malformed(`${KINDS[collection].noun} ${String(id)} is not in this account.`);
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

  delete(configuration: Configuration): void {
    const { account } = this;
    const { collection, id } = configuration;
    const networks = this.all("networks").filter(({ fields }) => endpointsOf(fields).includes(id));
    const user = [configuration, ...networks].map((each) => account.workspaces.using(each.id)).find(Boolean);
    if (user && collection === "networks" && account.switches.usedNetworkDeleteIsBare409) {
      throw refusal(409, "INVALID_STATE", "The network is in use.", "empty");
    }
    if (user) {
      const message = `Unable to delete, ${KINDS[collection].noun} is being used by active workspace ${user.id}`;
      throw refusal(400, "INVALID_STATE", message, "text");
    }
    configuration.goneAt ??= account.now() + (collection === "networks" ? account.durations.networkDelete : 0);
  }

  view(configuration: Configuration): Wire {
    const kind = KINDS[configuration.collection];
    return {
      [kind.idField]: configuration.id,
      account_id: this.account.kernel.accountId,
      creation_time: configuration.createdAt,
      ..._.omitBy(configuration.fields, (value) => _.isEqual(value, [])),
      ...kind.status?.(this.account, configuration),
    };
  }

  #read(collection: Collection, sent: unknown, itself?: Configuration): Wire {
    const kind = KINDS[collection];
    const fields = readFields(kind.schema, sent);
    const others = _.without(this.all(collection), itself) as Configuration[];
    if (kind.nameField) this.account.requireFreeName(fields[kind.nameField], others.map(nameOf));
    return _.merge(fields, kind.admit?.(this.account, fields));
  }
}

export function addConfigurationRoutes(account: Account): void {
  const { configurations } = account;
  for (const collection of Object.keys(KINDS) as Collection[]) {
    account.route(`POST ${collection}`, ({ body }) => configurations.view(configurations.create(collection, body)));
    account.route(`GET ${collection}`, () => configurations.all(collection).map((each) => configurations.view(each)));
    account.route(`GET ${collection}/:id`, ({ params }) =>
      configurations.view(configurations.get(collection, params.id)),
    );
    account.route(`DELETE ${collection}/:id`, ({ params }) => {
      const configuration = configurations.get(collection, params.id);
      configurations.delete(configuration);
      return account.deleted(configurations.view(configuration));
    });
  }
  account.route("PUT private-access-settings/:id", ({ params, body }) => {
    const configuration = configurations.get("private-access-settings", params.id);
    configurations.overwrite(configuration, body);
    return configurations.view(configuration);
  });
}
