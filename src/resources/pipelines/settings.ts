import { z } from "zod";
import {
  asSet,
  conditional,
  ignoringCase,
  inPlace,
  isObject,
  type Json,
  keyedBy,
  member,
  normalised,
  normalisedText,
  ownedByEntry,
  ownedByKey,
  replace,
  restart,
  type Value,
} from "../../diff";
import { anyCaseOf, extraField, oneOf, type RulesOf, rulesUnder, softLimit, text, textMap } from "../core";
import { absolutePath, plainPath } from "../files/path";
import { clusterRules, labelOf, pipelineCluster } from "./clusters";
import type { EditRule } from "./edit";
import { gatewayDefinition, gatewayRules, ingestionDefinition, ingestionRules } from "./ingestion";
import { libraryKey, libraryRules, pipelineLibrary } from "./libraries";
import { timeWindow, timeWindowRules } from "./time-window";

const schemaName = text.regex(/^[^.]*$/, "is a schema's own name, with no dot. Give the catalog's name as catalog");

const notification = z.strictObject({
  /** Who is told. Only the declared addresses are owned. */
  emailRecipients: z.array(text).min(1),
  /** The events that they are told of. */
  alerts: z.array(oneOf("on-update-success", "on-update-failure", "on-update-fatal-failure", "on-flow-failure")).min(1),
});

export const pipelineSettings = z.strictObject({
  /** The name in the workspace. Default: the Pulumi name. */
  name: text.optional(),
  /** The catalog that it publishes to: its name, or the `Catalog`. Default: that of a `Schema` given as `schema`, or else the Hive metastore. */
  catalog: text.optional(),
  /** The schema that it publishes to by default: its own name, or the `Schema`, which brings its catalog. */
  schema: schemaName.optional(),
  /** In place of `schema`, for a pipeline in the legacy publishing mode. */
  target: schemaName.optional(),
  /** For a pipeline with no `catalog`: where its tables and checkpoints are stored. Default: `dbfs:/pipelines/{id}`. */
  storage: text.optional(),
  /** The pipeline's code. Entries are matched by path, and those that others add stay. */
  libraries: z.array(pipelineLibrary).optional(),
  /** The folder from which Python code imports: its path, or the `Directory`. */
  rootPath: absolutePath.optional(),
  /** The folder that holds the pipeline itself: its path, or the `Directory`. Default: none. */
  parentPath: absolutePath.optional(),
  /** Makes it an ingestion pipeline, which copies from a source and has no code. */
  ingestionDefinition: ingestionDefinition.optional(),
  /** Makes it a gateway, which stages a database's changes for an ingestion pipeline. */
  gatewayDefinition: gatewayDefinition.optional(),
  /** Runs on serverless compute, which needs a `catalog` and takes no `clusters`. Default: `false`. */
  serverless: z.boolean().optional(),
  /** The clusters of a pipeline that is not serverless, matched by `label`. Default: the service's choice. */
  clusters: z.array(pipelineCluster).optional(),
  /** Runs without end, from the moment that it is made. Each edit then restarts it. Default: `false`. */
  continuous: z.boolean().optional(),
  /** When the service may restart a continuous pipeline by itself: in the five hours from `startHour`. */
  restartWindow: timeWindow.optional(),
  /** Runs in development mode. Default: `false`. */
  development: z.boolean().optional(),
  /** Uses Photon on its clusters. Serverless compute always does. Default: `false`. */
  photon: z.boolean().optional(),
  /** The set of features. Default: `"ADVANCED"`, which serverless compute needs. */
  edition: anyCaseOf("CORE", "PRO", "ADVANCED").optional(),
  /** The runtime's release channel. Default: `"CURRENT"`. */
  channel: anyCaseOf("CURRENT", "PREVIEW").optional(),
  /** Settings that its code and Spark read. Only the declared keys are owned. */
  configuration: textMap.optional(),
  /** The default parameters of its runs. Only the declared keys are owned. */
  parameters: textMap.optional(),
  /** What is installed for its code. */
  environment: z
    .strictObject({
      /** Requirements, as pip takes them. */
      dependencies: z.array(text).optional(),
      /** The version of the environment. */
      environmentVersion: text.optional(),
    })
    .optional(),
  /** Which packages of its code are deployed. */
  filters: z
    .strictObject({
      /** The paths to include. */
      include: z.array(text).optional(),
      /** The paths to leave out. */
      exclude: z.array(text).optional(),
    })
    .optional(),
  /** Publishes its event log as a table. */
  eventLog: z
    .strictObject({
      /** The table's name. */
      name: text,
      /** Its catalog: the name, or the `Catalog`. Default: the pipeline's. */
      catalog: text.optional(),
      /** Its schema: the name, or the `Schema`. Default: the pipeline's. */
      schema: text.optional(),
    })
    .optional(),
  /** Who gets e-mail about what. Entries are matched by their `alerts`, and those that others add stay. */
  notifications: z.array(notification).optional(),
  /** Whom it runs as. Give one of the three. Default: its owner. */
  runAs: z
    .strictObject({
      /** A user. Only an admin can name another than themselves. */
      userName: text.optional(),
      /** The application id of a service principal, on which the deploying identity needs the role of user. */
      servicePrincipalName: text.optional(),
      /** A group. */
      groupName: text.optional(),
    })
    .optional(),
  /** Tags for the pipeline and its clusters, 25 at most. Only the declared keys are owned. */
  tags: softLimit(textMap, { max: 25 }).optional(),
  /** The budget policy for serverless compute. */
  budgetPolicyId: text.optional(),
  /** The usage policy for serverless compute. */
  usagePolicyId: text.optional(),
  /** The id of the serverless compute to run on. */
  serverlessComputeId: text.optional(),
  ...extraField,
});

export type PipelineSettings = z.infer<typeof pipelineSettings>;

/** What is sent where neither the program nor anyone else has chosen. The service's own defaults are not documented. */
export const SENT_DEFAULTS = { edition: "ADVANCED", channel: "CURRENT" } as const;

export function notificationKey(entry: Json): string {
  const alerts = member(entry, "alerts");
  return [...new Set(Array.isArray(alerts) ? (alerts as string[]) : [])].sort().join(", ");
}

/** A read may show only the name of the identity, and not its kind. */
const byName = normalised((identity) => {
  const [name] = isObject(identity) ? Object.values(identity) : [];
  return typeof name === "string" ? name.toLowerCase() : identity;
});

const RESTARTED = "an edit restarts a continuous pipeline that is running";
const IMMOVABLE = "a pipeline cannot move to another storage, or between a storage and a catalog";

export function settingsRules({ isContinuous }: { isContinuous: boolean }): RulesOf<PipelineSettings> {
  const edit: EditRule = (options) =>
    isContinuous ? restart(RESTARTED, options) : inPlace({ reason: RESTARTED, ...options });
  const { effect } = edit();
  const name = edit({ as: ignoringCase });
  const path = edit({ as: normalisedText(plainPath) });
  const moves = (from: Value, to: Value): boolean => from === undefined || to === undefined;
  return {
    name: edit(),
    catalog: conditional(IMMOVABLE, (from, to) => (moves(from, to) ? "replace" : effect), {
      as: ignoringCase,
      ifUnknown: (from) => (from === undefined ? "replace" : effect),
    }),
    schema: name,
    target: name,
    storage: replace(IMMOVABLE, { as: normalisedText((url) => url.replace(/\/+$/, "")) }),
    libraries: edit({ as: keyedBy(libraryKey) }),
    ...rulesUnder("libraries", libraryRules(edit)),
    rootPath: path,
    parentPath: path,
    ingestionDefinition: edit(),
    ...rulesUnder("ingestionDefinition", ingestionRules(edit)),
    gatewayDefinition: edit(),
    ...rulesUnder("gatewayDefinition", gatewayRules(edit)),
    serverless: edit({ absent: false }),
    clusters: edit({ as: keyedBy(labelOf) }),
    ...rulesUnder("clusters", clusterRules(edit)),
    continuous: conditional(RESTARTED, (from) => (from === true ? "restart" : effect), {
      atWorst: "restart",
      absent: false,
    }),
    restartWindow: edit(),
    ...timeWindowRules("restartWindow", edit),
    development: edit({ absent: false }),
    photon: edit({ absent: false }),
    edition: edit({ as: ignoringCase, absent: SENT_DEFAULTS.edition }),
    channel: edit({ as: ignoringCase, absent: SENT_DEFAULTS.channel }),
    configuration: edit({ as: ownedByKey }),
    parameters: edit({ as: ownedByKey, clearWith: {} }),
    environment: edit({ as: ownedByKey }),
    filters: edit({ as: ownedByKey }),
    eventLog: edit(),
    "eventLog.*": name,
    notifications: edit({ as: keyedBy(notificationKey) }),
    "notifications.alerts": edit({ as: asSet }),
    "notifications.emailRecipients": edit({ as: ownedByEntry }),
    runAs: edit({ as: byName, staysIfRemoved: true }),
    tags: edit({ as: ownedByKey }),
    budgetPolicyId: edit(),
    usagePolicyId: edit(),
    serverlessComputeId: edit(),
    extra: edit({ as: ownedByKey }),
  };
}
