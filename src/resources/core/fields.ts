import { z } from "zod";

/** Text that cannot be empty, such as a name or a path. */
export const text = z.string().min(1);

/** A whole number from 0 up. */
export const count = z.int().min(0);

/** An id that the service writes as a number. Text keeps every digit of a long one. */
export const numericId = z.union([z.int().min(0), z.string().regex(/^\d+$/, "must hold digits only")], {
  error: "must be a number, or its digits as text",
});

export const textMap = z.record(z.string(), z.string());

export const extraField = {
  /** API fields that this library does not know yet, spelt as the API spells them. They are owned key by key. */
  extra: z.record(z.string(), z.unknown()).optional(),
};

export const ifExistsField = {
  /** What to do if an object of this name exists at create: `"fail"`, or `"adopt"` it. Default: `"fail"`. */
  ifExists: z.enum(["fail", "adopt"]).optional(),
};

/** For objects whose names may repeat. */
export const ifExistsOrAnotherField = {
  /** What to do if an object of this name exists at create: `"fail"`, `"adopt"` it, or `"createAnother"`. Default: `"fail"`. */
  ifExists: z.enum(["fail", "adopt", "createAnother"]).optional(),
};

export const restartPolicyField = {
  /**
   * What to do when a change needs a restart of a running cluster: `"allow"` it, `"defer"` that change to a deploy that
   * finds the cluster stopped, or `"refuse"` before any write. Default: `"allow"`.
   */
  restartPolicy: z.enum(["allow", "defer", "refuse"]).optional(),
};

export const allowReplaceField = {
  /** Lets a change destroy this object, with all that it holds, and make a new one. Default: `false`. */
  allowReplace: z.boolean().optional(),
};

export const forceDestroyField = {
  /**
   * Lets a removal delete all that the object holds, whoever put it there. It takes effect once it has been deployed.
   * Default: `false`, and only an empty object is deleted.
   */
  forceDestroy: z.boolean().optional(),
};

export const exclusiveField = {
  /** Also removes the entries that others added, and names each. Default: `false`. */
  exclusive: z.boolean().optional(),
};
