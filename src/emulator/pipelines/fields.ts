import _ from "lodash";
import { z } from "zod";
import { flag, integer } from "../kernel/fields";

const text = z.string().optional();
const textMap = z.record(z.string(), z.string());
const word = (...words: [string, ...string[]]): z.ZodType<string> => z.string().toUpperCase().pipe(z.enum(words));
const bareName = z.string().regex(/^[^.]*$/, "a schema's name has no dot");

const Library = z.looseObject({
  notebook: z.looseObject({ path: z.string() }).optional(),
  file: z.looseObject({ path: z.string() }).optional(),
  glob: z.looseObject({ include: z.string() }).optional(),
});

const Cluster = z.looseObject({
  label: z.string().toLowerCase().default("default"),
  policy_id: text,
  apply_policy_default_values: flag.optional(),
  autoscale: z.looseObject({ mode: word("ENHANCED", "LEGACY").optional() }).optional(),
});

export type Cluster = z.infer<typeof Cluster>;

const Notification = z.looseObject({
  email_recipients: z.array(z.string()).min(1),
  alerts: z
    .array(z.enum(["on-update-success", "on-update-failure", "on-update-fatal-failure", "on-flow-failure"]))
    .min(1),
});

/** A pipeline's `spec`. Fields that are not named here are stored as they come. */
export const Spec = z.looseObject({
  name: z.string().min(1),
  catalog: z.string().toLowerCase().optional(),
  schema: bareName.optional(),
  target: bareName.optional(),
  storage: text,
  continuous: flag.optional(),
  serverless: flag.optional(),
  edition: word("CORE", "PRO", "ADVANCED").optional(),
  channel: word("CURRENT", "PREVIEW").optional(),
  libraries: z.array(Library).optional(),
  clusters: z.array(Cluster).optional(),
  notifications: z.array(Notification).optional(),
  configuration: textMap.optional(),
  tags: textMap.refine((tags) => _.size(tags) <= 25, "at most 25 tags are allowed").optional(),
  event_log: z.looseObject({ catalog: text, schema: text }).optional(),
  ingestion_definition: z.looseObject({}).optional(),
  gateway_definition: z
    .looseObject({ gateway_storage_catalog: z.string(), gateway_storage_schema: z.string() })
    .optional(),
});

export type Spec = z.infer<typeof Spec>;

/** The fields of a create or an edit that do not go into the `spec`. */
export const Beside = z.object({
  run_as: z
    .object({ user_name: text, service_principal_name: text, group_name: text })
    .refine((identity) => _.size(identity) === 1, "exactly one identity must be given")
    .optional(),
  parameters: textMap
    .refine((parameters) => JSON.stringify(parameters).length <= 10_000, "at most 10,000 characters are allowed")
    .optional(),
  allow_duplicate_names: flag.default(false),
  dry_run: flag.default(false),
  expected_last_modified: integer().optional(),
  pipeline_id: text,
});

export type Beside = z.infer<typeof Beside>;
