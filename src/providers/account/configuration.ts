import pick from "lodash/pick";
import { type Collection, type Entry, isInUse } from "../../api/account/collection";
import type { Provisioning } from "../../api/account/provisioning";
import { compact, type JsonObject, member, type Value } from "../../diff";
import { goesBy } from "../../resources/account/names";
import { type Definition, fromWire, snakeCase, toWire } from "../../resources/core";
import type { Handler } from "../handler";
import { createIn, withAdvice } from "./creation";
import { accountOn, type ProvisionedCloud } from "./scope";

export type ConfigurationHandler<Args> = Handler<Args, Provisioning, Entry>;

export interface Kind<Args, T extends Entry> {
  readonly definition: Definition<Args>;
  readonly collection: (api: Provisioning) => Collection<T>;
  /** `undefined` for an object that may be on either. */
  readonly cloud: (args: JsonObject) => ProvisionedCloud | undefined;
  /** For an argument with a plainer name than the API's: puts it in its place in a request, and takes it from an answer. */
  readonly nest?: (fields: JsonObject) => JsonObject;
  readonly flatten?: (entry: Entry) => Entry;
  /** For an object with no name: whether a live one is the same as the declared. */
  readonly isTwin?: (declared: JsonObject, live: JsonObject) => boolean;
}

/** The API calls that every configuration of an account has. */
export function configurationHandler<Args, T extends Entry>(kind: Kind<Args, T>): ConfigurationHandler<Args> {
  const { definition, collection, nest = (fields: JsonObject): JsonObject => fields } = kind;
  const { flatten = (entry: Entry): Entry => entry } = kind;
  const { schema, nameField = "" } = definition;
  const isTwin = kind.isTwin ?? ((declared, live) => goesBy(member(declared, nameField), member(live, nameField)));
  const valueOf = (entry: Entry): JsonObject => compact(fromWire(schema, flatten(entry)));

  return {
    definition,
    scope: accountOn(kind.cloud),

    async read(step, id) {
      const entry = await collection(step.api).cache.read(id, step);
      return (
        entry && { value: declarable(definition, valueOf(entry), step.declared, step.applied as Value), raw: entry }
      );
    },

    find: ({ api, declared }, options) =>
      collection(api).cache.find((entry) => isTwin(declared, valueOf(entry)), options),

    async create(step) {
      const target = collection(step.api);
      const body = nest(toWire(schema, step.declared));
      const name = definition.nameField && snakeCase(definition.nameField);
      let made: T | undefined;
      const idOf = (entry: T): string => target.idOf((made = entry));
      const id = await createIn(step, { collection: target, body, nameField: name, idOf });
      // With what the service filled in on record, declaring the same later replaces nothing.
      return { id, value: made && declarable(definition, valueOf(made), step.declared) };
    },

    async delete({ api }, id) {
      try {
        await collection(api).remove(id);
      } catch (error) {
        if (!isInUse(error)) throw error;
        const users = (await api.workspaces.cache.all()).filter((each) => Object.values(each).includes(id));
        const user = users[0] ? `Workspace ${users.map((each) => each.workspace_id).join(", ")}` : "A workspace";
        throw withAdvice(error, `${user} still uses it. Move that workspace to another, or delete it first.`);
      }
    },
  };
}

/** A live value without its statuses and times, whose hashes state would otherwise keep. */
export function declarable<Args>({ rules }: Definition<Args>, live: JsonObject, ...declared: Value[]): JsonObject {
  return pick(
    live,
    [rules, ...declared].flatMap((each) => Object.keys(each ?? {})),
  );
}
