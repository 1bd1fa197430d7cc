import { type Networking, patchFields } from "../../api/networking/networking";
import type { RestObject } from "../../api/rest-collection";
import { stableText } from "../../diff";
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
import type { Handler } from "../handler";
import { deleteConfig } from "./config-delete";
import { networkingScope } from "./scope";

const plain = restHandler(definition, {
  scope: networkingScope,
  collection: (api) => api.configs,
  matches: (declared, live) =>
    isConfigName(declared.name, live.name) && stableText(declared.region).toLowerCase() === stableText(live.region).toLowerCase(),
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

  delete: deleteConfig,
};
