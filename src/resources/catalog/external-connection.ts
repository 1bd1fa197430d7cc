import type * as pulumi from "@pulumi/pulumi";
import { difference } from "lodash";
import { z } from "zod";
import { inPlace, option, ownedByKey, replace } from "../../diff";
import { type Inputs, oneOf, type Outputs, Resource, text, textMap } from "../core";
import { HIDDEN_OPTIONS, optionNames, secretOptionRules, withSecretOptions } from "./connection-options";
import { securable, securableFields, type SecurableOutputs, securableRules } from "./securable";

const schema = z.strictObject({
  ...securableFields,
  /** A description. The API takes it only at create. */
  comment: z.string().optional(),
  /** The kind of source. It decides which options are needed. */
  connectionType: oneOf(
    "AWS_SECRETS_MANAGER",
    "AZURE_KEY_VAULT",
    "BIGQUERY",
    "CONFLUENCE",
    "DATABRICKS",
    "DBT_PLATFORM",
    "DYNAMICS365",
    "GA4_RAW_DATA",
    "GITHUB",
    "GLUE",
    "GOOGLE_ADS",
    "HIVE_METASTORE",
    "HTTP",
    "HUBSPOT",
    "JDBC",
    "META_MARKETING",
    "MYSQL",
    "NETSUITE",
    "ORACLE",
    "OUTLOOK",
    "POSTGRESQL",
    "POWER_BI",
    "REDSHIFT",
    "SALESFORCE",
    "SALESFORCE_DATA_CLOUD",
    "SERVICENOW",
    "SMARTSHEET",
    "SNOWFLAKE",
    "SQLDW",
    "SQLSERVER",
    "TERADATA",
    "TIKTOK_ADS",
    "WORKDAY_RAAS",
    "ZENDESK",
  ),
  /**
   * How to reach the source, such as `host`, `port`, `user` and `password`. Options that others add stay. `user`, and any
   * whose name ends in a word such as `password`, `secret`, `token` or `key`, are always encrypted in state. Reads hide
   * those, so every update sends them again.
   */
  options: textMap,
  /** Options whose values are Unity Catalog secrets, each with the full name of its secret. Those that others add stay. */
  secrets: textMap.optional(),
  /** For a connection that runs a driver of your own. */
  environmentSettings: z
    .strictObject({
      /** The version of the environment in which the driver runs. */
      environmentVersion: text.optional(),
      /** The Java libraries that it needs. */
      javaDependencies: z.array(text).optional(),
    })
    .optional(),
  /** Free-form properties. The API takes them only at create. */
  properties: textMap.optional(),
  /** Nothing can be written through it. At present the service makes every connection read-only, whatever this says. */
  readOnly: z.boolean().optional(),
  /** Lets an update through although it erases secrets that someone else has set. Default: `false`. */
  forceUpdate: z.boolean().optional(),
  /** Lets a removal through while foreign catalogs use it. It takes effect once it has been deployed. Default: `false`. */
  forceDestroy: z.boolean().optional(),
});

export type ExternalConnectionDeclaration = z.infer<typeof schema>;

const ONLY_AT_CREATE = "the API takes it only at create";

export const externalConnectionDefinition = securable<ExternalConnectionDeclaration>({
  type: "ExternalConnection",
  schema,
  rules: {
    ...securableRules,
    comment: replace(ONLY_AT_CREATE, { absent: "" }),
    connectionType: replace("a connection keeps its kind of source"),
    options: inPlace({ as: ownedByKey }),
    ...secretOptionRules(HIDDEN_OPTIONS),
    secrets: inPlace({ as: ownedByKey, clearWith: {} }),
    environmentSettings: inPlace({ clearWith: {} }),
    properties: replace(ONLY_AT_CREATE, { as: ownedByKey }),
    readOnly: replace(ONLY_AT_CREATE, { satisfiedBy: (_declared, live) => live === true }),
    forceUpdate: option(),
    forceDestroy: option(),
  },
  rulesFor: ({ options }) => secretOptionRules(difference(optionNames(options), HIDDEN_OPTIONS)),
  secrets: HIDDEN_OPTIONS.map((name) => `options.${name}`),
  outputs: ["url"],
  holds: { contents: "its grants" },
  insteadOf: { parent: "A connection inside a schema is not supported. Remove it, to make one in the metastore." },
});

export interface ExternalConnectionArgs extends Inputs<ExternalConnectionDeclaration> {}

export interface ExternalConnection extends Omit<Outputs<ExternalConnectionDeclaration>, "name">, SecurableOutputs {
  /** The source's address, as the service works it out from the options. */
  readonly url: pulumi.Output<string | undefined>;
}

/**
 * A connection to a database or a service outside Databricks, as a foreign catalog needs. It is deleted only if no catalog
 * uses it.
 *
 * @example
 * const shop = new ExternalConnection("shop", {
 *   connectionType: "POSTGRESQL",
 *   options: { host: "db.example.com", port: "5432", user: "reader", password: new pulumi.Config().require("password") },
 * });
 * new Catalog("shop", { connection: shop, options: { database: "shop" } });
 */
export class ExternalConnection extends Resource {
  constructor(name: string, args: ExternalConnectionArgs, opts?: pulumi.CustomResourceOptions) {
    super(externalConnectionDefinition, name, withSecretOptions(args), opts);
  }
}
