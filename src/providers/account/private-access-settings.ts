import {
  privateAccessSettingsDefinition as definition,
  type PrivateAccessSettingsDeclaration,
} from "../../resources/account/private-access-settings";
import { toWire } from "../../resources/core";
import { type ConfigurationHandler, configurationHandler } from "./configuration";

export const privateAccessSettings: ConfigurationHandler<PrivateAccessSettingsDeclaration> = {
  ...configurationHandler({ definition, collection: (api) => api.privateAccess, cloud: () => undefined }),

  async update(step) {
    const { api, id, edits, target, live } = step;
    if (edits.length === 0) return {};
    // The whole object is overwritten, and a `false` that reads leave out would turn into GCP's default of `true`.
    const fields = { publicAccessEnabled: false, ...target };
    // A stand-in for the name stays, as the name itself may be taken.
    const isRenamed = edits.some(({ path }) => path[0] === "privateAccessSettingsName");
    const { privateAccessSettingsName } = isRenamed ? target : live.value;
    await api.privateAccess.overwrite(id, toWire(definition.schema, { ...fields, privateAccessSettingsName }));
    step.tell("takes some minutes to reach its workspaces.");
    return {};
  },
};
