import { type Networking, patchFields } from "../../api/networking/networking";
import type { RestObject } from "../../api/rest-collection";
import { type JsonObject, stableText } from "../../diff";
import { toWire } from "../../resources/core";
import {
  isConfigName,
  MAX_CONFIG_NAME,
  type NetworkConnectivityConfigDeclaration,
  networkConnectivityConfigDefinition as definition,
} from "../../resources/networking/network-connectivity-config";
import { underFreeName } from "../account/creation";
import { changedFields } from "../factories/changed-fields";
import { restHandler } from "../factories/rest-handler";
import type { DeleteStep, Handler } from "../handler";
import { deleteConfig } from "./config-delete";
import { networkingScope } from "./scope";

const regionOf = ({ region }: JsonObject): string => stableText(region).toLowerCase();

const isDeclared = (declared: JsonObject, live: JsonObject): boolean =>
  isConfigName(declared.name, live.name) && regionOf(declared) === regionOf(live);

const plain = restHandler(definition, {
  scope: networkingScope,
  collection: (api) => api.configs,
  matches: isDeclared,
});

export const networkConnectivityConfig: Handler<NetworkConnectivityConfigDeclaration, Networking, RestObject> = {
  ...plain,

  // A config that is being replaced holds its rules, and so its name, until the new one stands.
  create: (step) =>
    underFreeName(
      step,
      { collection: step.api.configs, body: step.declared, nameField: "name", maxLength: MAX_CONFIG_NAME },
      (declared) => plain.create({ ...step, declared }),
    ),

  async update(step) {
    if (step.edits.length > 0)
      await patchFields(step.api.configs, step.id, toWire(definition.schema, changedFields(step)));
    return {};
  },

  async delete(step, id) {
    await deleteConfig(step, id);
    await nameSuccessor(step);
  },
};

/** A replacement that had to take a stand-in gets the declared name, if the delete has freed that. */
async function nameSuccessor(step: DeleteStep<NetworkConnectivityConfigDeclaration, Networking>): Promise<void> {
  const { api, args, successor } = step;
  if (!successor || successor.account?.accountId !== args.account?.accountId) return;
  const { name, region } = successor;
  const configs = await api.configs.list();
  if (configs.some((config) => config.name === name)) return;
  const [standIn, another] = configs.filter((config) => isDeclared({ name, region }, config as JsonObject));
  if (standIn && !another) await patchFields(api.configs, api.configs.idOf(standIn), { name });
}
