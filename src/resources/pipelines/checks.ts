import { type Advice, atMostOneOf, type Check, exactlyOneOf, presenceIn, reportUnder } from "../core";
import { checkClusters } from "./clusters";
import { eachRepeat } from "./distinct";
import { checkIngested } from "./ingestion";
import { checkLibraries } from "./libraries";
import { notificationKey, type PipelineSettings } from "./settings";

const DEFINITIONS = ["ingestionDefinition", "gatewayDefinition"] as const;

export const pipelineChecks: readonly Check<PipelineSettings>[] = [
  (args, report) => {
    const { catalog, storage } = presenceIn(args);
    if (catalog && storage)
      report("storage", "cannot go with catalog, which decides where the tables are stored. Remove one of them.");
  },
  (args, report) => {
    const { schema, target } = presenceIn(args);
    if (schema && target) report("target", "is the legacy form of schema. Remove one of them.");
  },
  (args, report) => atMostOneOf(presenceIn(args), DEFINITIONS, report),
  (args, report) => {
    if (presenceIn(args).ingestionDefinition && args.libraries?.length)
      report("libraries", "cannot go with ingestionDefinition. Move the code to a pipeline of its own.");
  },
  (args, report) => {
    if (args.serverless === true && args.clusters?.length)
      report("clusters", "cannot go with serverless: true. Remove one of them.");
  },
  (args, report) => {
    const { catalog, ingestionDefinition } = presenceIn(args);
    if (args.serverless === true && !catalog && !ingestionDefinition)
      report("serverless", "needs Unity Catalog. Add catalog.");
  },
  ({ serverless, edition = "ADVANCED" }, report) => {
    if (serverless === true && ["CORE", "PRO"].includes(edition.toUpperCase()))
      report("edition", 'must be "ADVANCED" for a serverless pipeline. Remove it.');
  },
  ({ runAs }, report) => {
    const identities = ["userName", "servicePrincipalName", "groupName"];
    if (runAs) exactlyOneOf(presenceIn(runAs), identities, reportUnder(report, "runAs"));
  },
  ({ libraries }, report) => checkLibraries(libraries, report),
  ({ clusters }, report) => checkClusters(clusters, report),
  ({ ingestionDefinition }, report) => checkIngested(ingestionDefinition?.objects, report),
  ({ notifications }, report) =>
    eachRepeat(notifications, notificationKey, (index) =>
      report(["notifications", index], "has the alerts of an earlier entry. Add its emailRecipients to that one."),
    ),
];

/** The source of such a pipeline cannot be removed, so an edit would leave it with a source and nothing to ingest. */
export const keepsItsKind: Advice<PipelineSettings> = ({ args, applied }) => {
  const dropped = DEFINITIONS.find((field) => applied?.[field] && !presenceIn(args)[field]);
  return (
    dropped &&
    `cannot lose its ${dropped}, as a pipeline keeps its source for life. Declare it again, or declare another ` +
      `pipeline in place of this one.`
  );
};

/** The warning of a restart speaks only of a pipeline that is running, and this change starts one that is not. */
export const startsWhenContinuous: Advice<PipelineSettings> = ({ args, applied, changes }) =>
  applied && changes.some(({ path: [field], effect }) => field === "continuous" && effect !== "none") && args.continuous
    ? "starts, and runs until someone stops it, as it becomes continuous."
    : undefined;

const READ_ONLY = `cause clusterId creatorUserName health lastModified latestUpdates runAsUserName state`.split(" ");

/** Arguments of `@pulumi/databricks` that a pipeline does not take. */
export const PIPELINE_INSTEAD_OF: Readonly<Record<string, string>> = {
  ...Object.fromEntries(READ_ONLY.map((field) => [field, "Remove it: the service sets it."])),
  url: "Remove it: it is an output.",
  deployment: "Remove it: it marks a pipeline as another tool's, such as a bundle's.",
  "ingestionDefinition.sourceConfigurations": "It goes in extra, as source_configurations.",
  pipelineId: "To take over a pipeline that exists, use the import option.",
  allowDuplicateNames: 'Set ifExists: "createAnother" instead.',
  expectedLastModified: "Remove it: every edit is guarded by the time of the last one.",
  trigger: "It is deprecated. Set continuous, or run the pipeline from a job.",
  "clusters.sparkVersion": "Remove it: the pipeline's channel picks the runtime.",
  "gatewayDefinition.connectionId": "It is deprecated. Give connectionName, or the resource as connection.",
  "ingestionDefinition.sourceType": "Remove it: the service takes it from the connection.",
  "libraries.whl": "It is deprecated. Add the wheel to environment.dependencies.",
  "*.connectorOptions": "Give it in extra, as connector_options, spelt as the API spells it.",
};
