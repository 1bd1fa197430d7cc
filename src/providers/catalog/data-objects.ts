import { pick } from "lodash";
import { filesOf, versionsOf } from "../../api/catalog/contents";
import { KINDS } from "../../api/catalog/kinds";
import type { JsonObject } from "../../diff";
import { catalogDefinition } from "../../resources/catalog/catalog";
import { registeredModelDefinition } from "../../resources/catalog/registered-model";
import { schemaDefinition } from "../../resources/catalog/schema";
import { volumeDefinition } from "../../resources/catalog/volume";
import { securableHandler } from "./securable";

export const catalog = securableHandler({
  definition: catalogDefinition,
  kind: KINDS.catalog,
  afterCreate: ["enablePredictiveOptimization"],
  tiedTo: ["connectionName"],
  // An update that holds any other option is refused, even if its value is unchanged.
  toRequest: (fields, _step, live) =>
    live && fields.options ? { ...fields, options: pick(fields.options as JsonObject, "authorized_paths") } : fields,
});

export const schema = securableHandler({
  definition: schemaDefinition,
  kind: KINDS.schema,
  afterCreate: ["enablePredictiveOptimization"],
});

export const volume = securableHandler({
  definition: volumeDefinition,
  kind: KINDS.volume,
  // The files of an external volume outlive it.
  unguardedContents: async ({ http }, { volume_type, full_name }) =>
    volume_type === "EXTERNAL" ? [] : filesOf(http, full_name),
});

export const registeredModel = securableHandler({
  definition: registeredModelDefinition,
  kind: KINDS.model,
  unguardedContents: ({ http }, { full_name }) => versionsOf(http, full_name),
});
