import { z } from "zod";
import {
  asSet,
  ignoringCase,
  type Json,
  keyedBy,
  member,
  ownedByKey,
  replace,
  type RuleTable,
  stableText,
} from "../../diff";
import {
  count,
  eachKnown,
  extraField,
  oneOf,
  oneChoiceOf,
  presenceIn,
  type Report,
  reportUnder,
  rulesUnder,
  text,
  textMap,
} from "../core";
import { eachRepeat } from "./distinct";
import type { EditRule } from "./edit";
import { timeWindow, timeWindowRules } from "./time-window";

const columns = z.array(text);

const tableConfiguration = z.strictObject({
  /** The columns that identify a row. */
  primaryKeys: columns.optional(),
  /** The columns that put changes in order. */
  sequenceBy: columns.optional(),
  /** Whether a changed row is overwritten (`"SCD_TYPE_1"`), kept with its history (`"SCD_TYPE_2"`), or appended. */
  scdType: oneOf("SCD_TYPE_1", "SCD_TYPE_2", "APPEND_ONLY").optional(),
  /** The only columns to ingest. Later ones are left out. */
  includeColumns: columns.optional(),
  /** The columns to leave out. Later ones are ingested. */
  excludeColumns: columns.optional(),
  /** A SQL condition, without `WHERE`, that picks the rows. The service may refuse to change it. */
  rowFilter: text.optional(),
  /** The columns by which the destination is clustered. */
  clusteringColumns: columns.optional(),
  /** Lets Databricks tune the destination's clustering. */
  enableAutoClustering: z.boolean().optional(),
  /** Properties of the destination. Only the declared keys are owned. */
  tableProperties: textMap.optional(),
  /** The name of an added column that says where each row came from. */
  sourceMetadataColumn: text.optional(),
  /** For Salesforce: also ingests formula fields. */
  salesforceIncludeFormulaFields: z.boolean().optional(),
  /** Whether a retry may refresh the table in full. */
  autoFullRefreshPolicy: z
    .strictObject({
      /** It may. */
      enabled: z.boolean(),
      /** The fewest hours between two full refreshes. */
      minIntervalHours: count.optional(),
    })
    .optional(),
  /** For a connector that queries its source. */
  queryBasedConnectorConfig: z
    .strictObject({
      /** Columns whose values never fall, by which new rows are found. */
      cursorColumns: columns.optional(),
      /** A SQL condition that marks a row as deleted. */
      deletionCondition: text.optional(),
      /** The fewest seconds between two searches for rows that are gone from the source. */
      hardDeletionSyncMinIntervalInSeconds: count.optional(),
    })
    .optional(),
  /** For a Workday report. */
  workdayReportParameters: z
    .strictObject({
      /** An expression for each of the report's parameters. */
      parameters: textMap.optional(),
    })
    .optional(),
  ...extraField,
});

const destinationFields = {
  /** The catalog to write to: its name, or the `Catalog`. */
  destinationCatalog: text,
  /** The schema to write to: its own name, or the `Schema`. */
  destinationSchema: text,
  /** How it is ingested, in place of the pipeline's own `tableConfiguration`. */
  tableConfiguration: tableConfiguration.optional(),
  ...extraField,
};

const sourceFields = {
  /** The catalog in the source, if it has catalogs. */
  sourceCatalog: text.optional(),
  /** The schema in the source, if it has schemas. */
  sourceSchema: text.optional(),
};

const ingested = z.strictObject({
  /** One table. Its connector's options go in its `extra`, as `connector_options`. */
  table: z
    .strictObject({
      ...sourceFields,
      /** The table in the source. A stream has none. */
      sourceTable: text.optional(),
      /** The table to write. Default: the name of `sourceTable`. */
      destinationTable: text.optional(),
      ...destinationFields,
    })
    .optional(),
  /** Every table of a schema. Its connector's options go in its `extra`, as `connector_options`. */
  schema: z.strictObject({ ...sourceFields, ...destinationFields }).optional(),
  /** One report. */
  report: z
    .strictObject({
      /** The report's URL in the source. */
      sourceUrl: text,
      /** The table to write. */
      destinationTable: text.optional(),
      ...destinationFields,
    })
    .optional(),
  ...extraField,
});

export const ingestionDefinition = z.strictObject({
  /** The connection to the source. If this program makes it, give `connection` instead. */
  connectionName: text.optional(),
  /** The id of the gateway pipeline that stages a database's changes. If this program makes it, give `ingestionGateway` instead. */
  ingestionGatewayId: text.optional(),
  /** Reads from foreign catalogs, which each `sourceCatalog` then names, with no connection. Default: `false`. */
  ingestFromUcForeignCatalog: z.boolean().optional(),
  /** What to ingest. Entries are matched by what they write, and those that others add stay. */
  objects: z.array(ingested).optional(),
  /** How tables are ingested, unless their entry says otherwise. */
  tableConfiguration: tableConfiguration.optional(),
  /** Whether a database's changes are captured, or found by queries. */
  connectorType: oneOf("CDC", "QUERY_BASED").optional(),
  /** Where extracted data is staged. */
  dataStagingOptions: z
    .strictObject({
      /** The catalog: its name, or the `Catalog`. The service may refuse to change it. */
      catalogName: text,
      /** The schema: its own name, or the `Schema`. The service may refuse to change it. */
      schemaName: text,
      /** The volume, which the service makes. */
      volumeName: text.optional(),
    })
    .optional(),
  /** When a database may be queried for a full snapshot. */
  fullRefreshWindow: timeWindow.optional(),
  /** For NetSuite: the path of its driver's JAR. */
  netsuiteJarPath: text.optional(),
  ...extraField,
});

export const gatewayDefinition = z.strictObject({
  /** The connection to the database. If this program makes it, give `connection` instead. */
  connectionName: text,
  /** The catalog in which changes are staged: its name, or the `Catalog`. */
  gatewayStorageCatalog: text,
  /** The schema in which changes are staged: its own name, or the `Schema`. */
  gatewayStorageSchema: text,
  /** The name of the storage, which the service makes. */
  gatewayStorageName: text.optional(),
  ...extraField,
});

export const INGESTED_KINDS = ["table", "schema", "report"] as const;

/** An entry goes by what it writes, since the service may fill in parts of its source. */
function ingestedKey(entry: Json): string {
  const kind = INGESTED_KINDS.find((each) => member(entry, each) !== undefined);
  if (kind === undefined) return stableText(entry);
  const part = (field: string): string => {
    const name = member(member(entry, kind), field);
    return typeof name === "string" ? name.toLowerCase() : "";
  };
  const last =
    kind === "schema" ? part("sourceSchema") : part("destinationTable") || part("sourceTable") || part("sourceUrl");
  return `${kind} ${part("destinationCatalog")}.${part("destinationSchema")}.${last}`;
}

function tableConfigurationRules(edit: EditRule): RuleTable {
  return {
    tableConfiguration: edit({ as: ownedByKey }),
    ...rulesUnder("tableConfiguration", {
      includeColumns: edit({ as: asSet }),
      excludeColumns: edit({ as: asSet }),
      enableAutoClustering: edit({ absent: false }),
      salesforceIncludeFormulaFields: edit({ absent: false }),
      autoFullRefreshPolicy: edit(),
      "autoFullRefreshPolicy.enabled": edit({ absent: false }),
    }),
  };
}

export function ingestionRules(edit: EditRule): RuleTable {
  const name = edit({ as: ignoringCase });
  const source = "a pipeline cannot move to another source";
  const destination = { destinationCatalog: name, destinationSchema: name, ...tableConfigurationRules(edit) };
  return {
    connectionName: replace(source, { as: ignoringCase }),
    ingestionGatewayId: replace(source),
    ingestFromUcForeignCatalog: replace(source, { absent: false }),
    objects: edit({ as: keyedBy(ingestedKey) }),
    ...rulesUnder("objects.table", { ...destination, destinationTable: name }),
    ...rulesUnder("objects.report", { ...destination, destinationTable: name }),
    ...rulesUnder("objects.schema", destination),
    ...tableConfigurationRules(edit),
    "dataStagingOptions.catalogName": name,
    "dataStagingOptions.schemaName": name,
    ...timeWindowRules("fullRefreshWindow", edit),
  };
}

export function gatewayRules(edit: EditRule): RuleTable {
  const fixed = replace("a gateway keeps its source and its storage", { as: ignoringCase });
  return {
    connectionName: fixed,
    gatewayStorageCatalog: fixed,
    gatewayStorageSchema: fixed,
    gatewayStorageName: edit({ as: ignoringCase }),
  };
}

export function checkIngested(objects: readonly z.infer<typeof ingested>[] | undefined, report: Report): void {
  const at = (index: number): Report => reportUnder(report, "ingestionDefinition", "objects", index);
  eachKnown(objects, (entry, index) => oneChoiceOf(ingested, presenceIn(entry), INGESTED_KINDS, at(index)));
  eachRepeat(objects, ingestedKey, (index) =>
    at(index)([], "writes what an earlier entry writes. Remove it, or give it another destination."),
  );
}
