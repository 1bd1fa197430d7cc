import { z } from "zod";
import { asSet, inPlace, keyedBy, member, ownedByKey, type RuleTable } from "../../diff";
import { count, extraField, oneOf, softLimit, text, textMap } from "../core";
import { sourceField } from "./code-source";
import { subscriber, subscribersRule } from "./notifications";

const subscriptionFields = {
  /** Who gets the result. Only the declared ones are owned. */
  subscriptions: z.array(subscriber).optional(),
  /** Sends nothing to the subscribers. Default: `false`. */
  pauseSubscriptions: z.boolean().optional(),
};

export const sqlTask = z.strictObject({
  /** The SQL warehouse that runs it. */
  warehouseId: text,
  /** Values for the query's parameters. Only the declared keys are owned. */
  parameters: textMap.optional(),
  /** A saved query: the `Query` itself, or its id in this block. Give one of `query`, `file`, `alert` and `dashboard`. */
  query: z
    .strictObject({
      /** The query's id. */
      queryId: text,
    })
    .optional(),
  /** A file of SQL statements. */
  file: z
    .strictObject({
      /** Its path: absolute in the workspace, relative in Git. */
      path: text,
      ...sourceField,
    })
    .optional(),
  /** An alert to evaluate. */
  alert: z
    .strictObject({
      /** The alert's id. */
      alertId: text,
      ...subscriptionFields,
    })
    .optional(),
  /** A legacy dashboard to refresh. */
  dashboard: z
    .strictObject({
      /** The dashboard's id. */
      dashboardId: text,
      /** The subject of the e-mail to its subscribers. */
      customSubject: z.string().optional(),
      ...subscriptionFields,
    })
    .optional(),
  ...extraField,
});

export const SQL_KINDS = ["query", "file", "alert", "dashboard"] as const;

const alertTask = z.strictObject({
  /** The alert's id. Give this or `workspacePath`. */
  alertId: text.optional(),
  /** The path of the alert's file, from `/Workspace` on. */
  workspacePath: text.optional(),
  /** The SQL warehouse that evaluates it. */
  warehouseId: text.optional(),
  /** Values for the parameters of its query. Only the declared keys are owned. */
  parameters: textMap.optional(),
  /** Who gets the result. Only the declared ones are owned. */
  subscribers: softLimit(z.array(subscriber), { max: 100 }).optional(),
  ...extraField,
});

const attachment = z.strictObject({
  /** Widgets' data, one file for each. Default: none. */
  dataAttachment: z
    .strictObject({
      /** The widgets. */
      widgets: z.array(
        z.strictObject({
          /** The `name` of the page in the dashboard's definition. */
          pageId: text,
          /** The `name` of the widget on that page. */
          widgetId: text,
        }),
      ),
      /** The format of the files. */
      fileFormat: oneOf("FILE_FORMAT_CSV", "FILE_FORMAT_TSV", "FILE_FORMAT_EXCEL"),
      /** Adds a file with the values of the filters. Default: `false`. */
      includeAppliedFilters: z.boolean().optional(),
    })
    .optional(),
  /** The pages in the PDF. Default: the first. */
  pageAttachment: z
    .strictObject({
      /** All pages, or those of `pageIds`. */
      pageSelection: oneOf("PAGE_SELECTION_ALL", "PAGE_SELECTION_SUBSET").optional(),
      /** The `name` of each page in the dashboard's definition. */
      pageIds: z.array(text).optional(),
    })
    .optional(),
});

const dashboardTask = z.strictObject({
  /** The dashboard's id. */
  dashboardId: text.optional(),
  /** The SQL warehouse that refreshes it. Default: the dashboard's own. */
  warehouseId: text.optional(),
  /** Values for its filters, by their names in a URL. Only the declared keys are owned. */
  filters: textMap.optional(),
  /** Sends a snapshot after the refresh. */
  subscription: z
    .strictObject({
      /** Who gets it. Only the declared ones are owned. */
      subscribers: z.array(subscriber).optional(),
      /** The subject of the e-mail. */
      customSubject: z.string().optional(),
      /** Sends nothing. Default: `false`. */
      paused: z.boolean().optional(),
      /** The files that go with it. */
      attachment: attachment.optional(),
    })
    .optional(),
  ...extraField,
});

const storageMode = oneOf("DIRECT_QUERY", "IMPORT", "DUAL").optional();
const granularity = oneOf(
  "REFRESH_GRANULARITY_DAY",
  "REFRESH_GRANULARITY_MONTH",
  "REFRESH_GRANULARITY_QUARTER",
  "REFRESH_GRANULARITY_YEAR",
).optional();

const powerBiTable = z.strictObject({
  /** The table's catalog. */
  catalog: text.optional(),
  /** Its schema. */
  schema: text.optional(),
  /** Its name. */
  name: text.optional(),
  /** How Power BI holds its data. Default: as the model does. */
  storageMode,
  /** The column by which an incremental refresh partitions it. */
  incrementalRefreshDatetimeColumn: text.optional(),
  /** The column whose highest value shows that a partition has changed. Default: the one that partitions it. */
  detectDataChangesColumn: text.optional(),
  ...extraField,
});

const powerBiTask = z.strictObject({
  /** The Unity Catalog connection that signs in to Power BI. */
  connectionResourceName: text.optional(),
  /** The SQL warehouse that Power BI reads from. */
  warehouseId: text.optional(),
  /** The semantic model. */
  powerBiModel: z
    .strictObject({
      /** Its workspace in Power BI. */
      workspaceName: text.optional(),
      /** Its name. */
      modelName: text.optional(),
      /** How it signs in to Databricks. */
      authenticationMethod: oneOf("OAUTH", "PAT").optional(),
      /** How it holds the data of its tables. */
      storageMode,
      /** Overwrites a model of that name. Default: `false`. */
      overwriteExisting: z.boolean().optional(),
    })
    .optional(),
  /** The tables to publish or refresh. Only the declared ones are owned. */
  tables: z.array(powerBiTable).optional(),
  /** Refreshes the model once it is updated. Default: `false`. */
  refreshAfterUpdate: z.boolean().optional(),
  /** Refreshes imported tables a period at a time. */
  incrementalRefreshConfig: z
    .strictObject({
      /** Whether the newest data is also queried directly. Default: it is. */
      mode: oneOf("REFRESH_POLICY_MODE_HYBRID", "REFRESH_POLICY_MODE_IMPORT_ONLY").optional(),
      /** How many periods of data are kept. */
      archiveWindowPeriods: count.optional(),
      /** The length of such a period. */
      archiveWindowGranularity: granularity,
      /** How many of the latest periods each refresh imports again. */
      refreshWindowPeriods: count.optional(),
      /** The length of such a period. */
      refreshWindowGranularity: granularity,
      /** Skips partitions that have not changed. Default: `false`. */
      detectDataChanges: z.boolean().optional(),
      /** Skips the period that is still under way. Default: `false`. */
      onlyRefreshCompletePeriods: z.boolean().optional(),
    })
    .optional(),
  ...extraField,
});

/** The kinds of task that run on a SQL warehouse. */
export const sqlTaskFields = {
  /** Runs SQL on a warehouse. */
  sqlTask: sqlTask.optional(),
  /** Evaluates an alert. */
  alertTask: alertTask.optional(),
  /** Refreshes a dashboard. */
  dashboardTask: dashboardTask.optional(),
  /** Updates a semantic model in Power BI. */
  powerBiTask: powerBiTask.optional(),
};

const offByDefault = inPlace({ absent: false });

export const sqlTaskRules: RuleTable = {
  "sqlTask.parameters": inPlace({ as: ownedByKey }),
  "sqlTask.alert.subscriptions": subscribersRule,
  "sqlTask.alert.pauseSubscriptions": offByDefault,
  "sqlTask.dashboard.subscriptions": subscribersRule,
  "sqlTask.dashboard.pauseSubscriptions": offByDefault,
  "alertTask.parameters": inPlace({ as: ownedByKey }),
  "alertTask.subscribers": subscribersRule,
  "dashboardTask.filters": inPlace({ as: ownedByKey }),
  "dashboardTask.subscription.subscribers": subscribersRule,
  "dashboardTask.subscription.paused": offByDefault,
  "dashboardTask.subscription.attachment.dataAttachment.widgets": inPlace({ as: asSet }),
  "dashboardTask.subscription.attachment.dataAttachment.includeAppliedFilters": offByDefault,
  "dashboardTask.subscription.attachment.pageAttachment.pageIds": inPlace({ as: asSet }),
  "powerBiTask.tables": inPlace({
    as: keyedBy((table) =>
      ["catalog", "schema", "name"].map((part) => (member(table, part) ?? "") as string).join("."),
    ),
  }),
  "powerBiTask.refreshAfterUpdate": offByDefault,
  "powerBiTask.powerBiModel.overwriteExisting": offByDefault,
  "powerBiTask.incrementalRefreshConfig.detectDataChanges": offByDefault,
  "powerBiTask.incrementalRefreshConfig.onlyRefreshCompletePeriods": offByDefault,
};
