// What credentials and locations share. They hold no data, but other objects reach theirs through them.
import { z } from "zod";
import { option } from "../../diff";
import { type Check, oneOf } from "../core";
import { bindingsField, bindsEachOnce, isolationRules } from "./isolation";
import { securableFields, securableRules } from "./securable";

export const externalFields = {
  ...securableFields,
  /** `"ISOLATION_MODE_ISOLATED"` keeps it to the workspaces that are bound to it. Default: `"ISOLATION_MODE_OPEN"`. */
  isolationMode: oneOf("ISOLATION_MODE_OPEN", "ISOLATION_MODE_ISOLATED").optional(),
  ...bindingsField,
  /** Lets an update through while other objects depend on this one. A wrong value cuts them off. Default: `false`. */
  forceUpdate: z.boolean().optional(),
  /**
   * Lets a removal through while other objects depend on this one. They stay, and lose their access. It takes effect once
   * it has been deployed. Default: `false`.
   */
  forceDestroy: z.boolean().optional(),
};

export const externalRules = {
  ...securableRules,
  ...isolationRules("ISOLATION_MODE_OPEN"),
  skipValidation: option(),
  forceUpdate: option(),
  forceDestroy: option(),
};

export const externalChecks: Check<z.infer<z.ZodObject<typeof externalFields>>>[] = [
  bindsEachOnce,
  ({ isolationMode }, report) => {
    if (isolationMode === "OPEN" || isolationMode === "ISOLATED")
      report("isolationMode", 'is spelt as for a catalog. Put "ISOLATION_MODE_" before it.');
  },
];
