import omit from "lodash/omit";
import {
  privateAccessSettingsDefinition as definition,
  type PrivateAccessSettingsDeclaration,
} from "../../resources/account/private-access-settings";
import { fromWire, toWire } from "../../resources/core";
import { type ConfigurationHandler, configurationHandler, declarable } from "./configuration";

const READ_ONLY = ["private_access_settings_id", "account_id", "creation_time"];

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
    const { schema } = definition;
    const unmodelled = omit(live.raw, [...READ_ONLY, ...Object.keys(toWire(schema, live.value))]);
    const body = { ...unmodelled, ...toWire(schema, { ...fields, privateAccessSettingsName }) };
    const stored = await api.privateAccess.overwrite(id, body);
    step.tell("takes some minutes to reach its workspaces.");
    // Reads may take as long to show the change, so the answer counts if it holds the object.
    return { value: stored && declarable(definition, fromWire(schema, stored), step.declared, live.value) };
  },
};
