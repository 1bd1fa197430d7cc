import { isEmpty } from "lodash";
import { z } from "zod";
import { inPlace, option, ownedByKey, replace } from "../../diff";
import { type Advice, count, forceDestroyField, oneOf, textMap } from "../core";
import { sameUrl, storageUrl } from "./securable";

/** The fields that a catalog and a schema share. */
export const containerFields = {
  /** Where its managed tables and volumes are stored. It must lie in an external location. Default: its parent's root. */
  storageRoot: storageUrl.optional(),
  /** Keys that others or the service add stay. */
  properties: textMap.optional(),
  /** Whether Databricks maintains its managed tables. Default: `"INHERIT"`. */
  enablePredictiveOptimization: oneOf("ENABLE", "DISABLE", "INHERIT").optional(),
  /** For how many hours a dropped object in it can be recovered. Default: its parent's setting. */
  customMaxRetentionHours: count.optional(),
  ...forceDestroyField,
} satisfies z.ZodRawShape;

export const containerRules = {
  storageRoot: replace("its data cannot be moved", { as: sameUrl }),
  properties: inPlace({ as: ownedByKey }),
  enablePredictiveOptimization: inPlace({ clearWith: "INHERIT" }),
  customMaxRetentionHours: inPlace({ clearWith: 0 }),
  forceDestroy: option(),
};

/** The service reads an empty map as no change, and refuses an update that holds nothing else. */
export const keepsLastProperties: Advice<{ properties?: object }> = ({ args, applied }) =>
  isEmpty(args.properties) && !isEmpty(applied?.properties)
    ? "keeps its properties, unless it has others too: the service cannot remove the last property."
    : undefined;
