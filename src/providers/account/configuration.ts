import { isInUse } from "../../api/account/collection";
import type { Provisioning } from "../../api/account/provisioning";
import type { RestCollection, RestObject } from "../../api/rest-collection";
import { type JsonObject, member } from "../../diff";
import { goesBy } from "../../resources/account/names";
import type { Definition } from "../../resources/core";
import { restHandler, type RestOptions } from "../factories/rest-handler";
import type { Handler } from "../handler";
import { underFreeName, withAdvice } from "./creation";
import { accountOn, type ProvisionedCloud } from "./scope";

export type ConfigurationHandler<Args> = Handler<Args, Provisioning, RestObject>;

export interface ConfigurationOptions<Args, T extends RestObject> extends RestOptions<Args, T> {
  readonly collection: (api: Provisioning) => RestCollection<T>;
  /** `undefined` for an object that may be on either. */
  readonly cloud: (args: JsonObject) => ProvisionedCloud | undefined;
}

/** A REST collection with what all configurations of an account share: stand-in names, and workspaces that use them. */
export function configurationHandler<Args, T extends RestObject>(
  definition: Definition<Args>,
  { cloud, ...options }: ConfigurationOptions<Args, T>,
): ConfigurationHandler<Args> {
  const { nameField } = definition;
  const { collection } = options;
  const nameIn = (fields: JsonObject): JsonObject[string] => member(fields, nameField ?? "");
  const plain = restHandler<Args, Provisioning, T>(definition, {
    scope: accountOn(cloud),
    matches: (declared, live) => goesBy(nameIn(declared), nameIn(live)),
    ...options,
  });

  return {
    ...plain,

    create: (step) =>
      underFreeName(step, { collection: collection(step.api), body: step.declared, nameField }, (declared) =>
        plain.create({ ...step, declared }),
      ),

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
