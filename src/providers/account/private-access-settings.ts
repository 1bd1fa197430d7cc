import { omit } from "lodash";
import {
  type PrivateAccessSettingsDeclaration,
  privateAccessSettingsDefinition,
} from "../../resources/account/private-access-settings";
import { type ConfigurationHandler, configurationHandler } from "./configuration";

const READ_ONLY = ["private_access_settings_id", "account_id", "creation_time"];

const plain = configurationHandler(privateAccessSettingsDefinition, {
  collection: (api) => api.privateAccess,
  cloud: () => undefined,
  update: "PUT",
});

export const privateAccessSettings: ConfigurationHandler<PrivateAccessSettingsDeclaration> = {
  ...plain,

  async update(step) {
    const { edits, target, live } = step;
    // A stand-in for the name stays, as the name itself may be taken.
    const isRenamed = edits.some(({ path }) => path[0] === "privateAccessSettingsName");
    const { privateAccessSettingsName } = isRenamed ? target : live.value;
    const updated = await plain.update?.({
      ...step,
      live: { ...live, raw: omit(live.raw, READ_ONLY) },
      // The whole object is overwritten, and a `false` that reads leave out would turn into GCP's default of `true`.
      target: { publicAccessEnabled: false, ...target, privateAccessSettingsName },
    });
    if (edits.length > 0) step.tell("takes some minutes to reach its workspaces.");
    return updated ?? {};
  },
};
