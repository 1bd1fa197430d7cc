import _ from "lodash";
import { SUBJECT, type Subject } from "../subject.js";

const writes = [/^PUT \/api\/2\.0\/pipelines\/[\w-]+$/];
const having = (entry) => expect.arrayContaining([expect.objectContaining(entry)]);
const objects: Subject["objects"] = (service) => _.map(service.pipelines.list(), "settings");
const disruptions: Subject["disruptions"] = (service) => _.sumBy(service.pipelines.list(), "restarts");

const load = { notebook: { path: "/Workspace/etl/load" } };
const clean = { file: { path: "/etl/clean.sql" } };
const IN_CATALOG = { catalog: "MaiN", schema: "sales" };
const orders = { sourceTable: "orders", destinationCatalog: "main", destinationSchema: "raw" };
const ingestion = { connectionName: "crm", objects: [{ table: orders }] };
const gateway = { connectionName: "erp", gatewayStorageCatalog: "main", gatewayStorageSchema: "staging" };
const NO_CODE = { libraries: undefined, clusters: undefined };

const triggered: Subject = {
  type: "Pipeline",
  variant: "triggered",
  isRepetition: true,
  args: { libraries: [load], clusters: [{ numWorkers: 2 }], channel: "preview" },
  objects,
  disruptions,
  changes: [
    {
      args: { name: "renamed", libraries: [clean, load] },
      writes,
      live: { name: "renamed", libraries: having(clean) },
    },
    { args: { storage: "s3://lake/etl", allowReplace: true }, effect: "replace", live: { storage: "s3://lake/etl" } },
    { args: { forceDestroy: true }, effect: "none" },
  ],
  fields: {
    catalog: { to: "finance", from: IN_CATALOG },
    schema: { to: "finance", from: IN_CATALOG },
    target: { to: "legacy" },
    libraries: { to: [clean], from: { libraries: undefined } },
    rootPath: { to: "/Shared/etl" },
    parentPath: { to: "/Shared/pipelines" },
    ingestionDefinition: {
      to: { ...ingestion, objects: [{ table: { ...orders, tableConfiguration: { scdType: "SCD_TYPE_2" } } }] },
      from: { ...NO_CODE, ingestionDefinition: ingestion },
    },
    gatewayDefinition: {
      to: { ...gateway, gatewayStorageName: "changes" },
      from: { ...NO_CODE, gatewayDefinition: gateway },
    },
    serverless: { to: true, from: IN_CATALOG, with: { clusters: undefined } },
    clusters: { to: [{ label: "maintenance", autoscale: { minWorkers: 1, maxWorkers: 4 } }] },
    continuous: { to: true, effect: "restart" },
    restartWindow: { to: { startHour: 0, daysOfWeek: ["SUNDAY"] } },
    development: { to: true },
    photon: { to: true },
    edition: { to: "pro", live: { edition: "PRO" } },
    channel: { to: "PREVIEW", from: { channel: undefined } },
    configuration: { to: { stage: "prod" } },
    parameters: { to: { day: "today" } },
    environment: { to: { dependencies: ["polars==1.9.0"] } },
    filters: { to: { include: ["etl"] } },
    eventLog: { to: { name: "events" }, from: IN_CATALOG },
    notifications: { to: [{ emailRecipients: ["ops@example.com"], alerts: ["on-update-failure"] }] },
    runAs: { to: { userName: "colleague@example.com" } },
    budgetPolicyId: { to: "budget" },
    usagePolicyId: { to: "usage" },
    serverlessComputeId: { to: "compute" },
    extra: { to: { novel_field: "on" } },
    restartPolicy: { to: "defer", effect: "none" },
    noWait: { to: true, effect: "none" },
  },
  foreign: {
    add: (service) =>
      service.pipelines.get(SUBJECT).edit({
        tags: { owner: "finance" },
        run_as: { user_name: "ada@example.com" },
        parameters: { region: "eu" },
        unheard_of: { depth: 1 },
      }),
    live: {
      tags: { owner: "finance" },
      run_as: { user_name: "ada@example.com" },
      parameters: { region: "eu" },
      unheard_of: { depth: 1 },
    },
  },
  removable: { args: { tags: { stage: "prod" } }, live: { tags: { stage: "prod" } } },
  zeros: {
    args: { clusters: [{ numWorkers: 0 }], photon: false },
    sent: { clusters: [{ num_workers: 0 }], photon: false },
    from: { photon: true },
  },
};

const continuous: Subject = {
  type: "Pipeline",
  variant: "continuous",
  args: { ...IN_CATALOG, serverless: true, continuous: true, libraries: [{ glob: { include: "/etl/**" } }] },
  objects,
  disruptions,
  changes: [
    {
      args: { configuration: { stage: "prod" } },
      effect: "restart",
      writes,
      live: { configuration: { stage: "prod" } },
    },
  ],
};

export const subjects = [triggered, continuous];
