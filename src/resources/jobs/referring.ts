import type { Cluster } from "../compute/cluster";
import type { ClusterSpecReferences } from "../compute/cluster-spec-references";
import type { Optional } from "../core";
import type { Pipeline } from "../pipelines/pipeline";
import type { Alert } from "../sql/alert";
import type { Dashboard } from "../sql/dashboard";
import type { Query } from "../sql/query";
import type { WarehouseReference } from "../warehouses/reference";

interface TaskReferences {
  /** The cluster, in place of `existingClusterId`. It brings its workspace. */
  existingCluster?: Cluster;
}

interface RunJobReferences<Job> {
  /** The job, in place of `jobId`. It brings its workspace. */
  job?: Job;
}

interface PipelineReference {
  /** The pipeline, in place of `pipelineId`. It brings its workspace. */
  pipeline?: Pipeline;
}

interface QueryReference {
  /** The saved query, in place of its id. It brings its workspace. */
  query?: Query;
}

interface AlertReference {
  /** The alert, in place of `alertId`. It brings its workspace. */
  alert?: Alert;
}

interface DashboardReference {
  /** The dashboard, in place of `dashboardId`. It brings its workspace. */
  dashboard?: Dashboard;
}

/** Each kind of block, by the fields that only it has: the ids that it may leave out, and what it takes instead. */
type Kinds<Job> =
  | { has: "instancePoolId"; ids: never; takes: ClusterSpecReferences }
  | { has: "existingClusterId"; ids: never; takes: TaskReferences }
  | { has: "jobId" | "jobParameters"; ids: "jobId"; takes: RunJobReferences<Job> }
  | { has: "pipelineId"; ids: "pipelineId"; takes: PipelineReference }
  | { has: "warehouseId"; ids: "warehouseId"; takes: WarehouseReference }
  | { has: "queryId"; ids: "queryId"; takes: QueryReference }
  | { has: "sqlQueryId"; ids: never; takes: QueryReference }
  // The alerts and dashboards of a `sqlTask` are of the older kinds, and have no warehouse of their own.
  | { has: "alertId" | "warehouseId"; ids: never; takes: AlertReference }
  | { has: "dashboardId" | "warehouseId"; ids: never; takes: DashboardReference };

type Matching<Kind, Block> = Kind extends { has: keyof Block } ? Kind : never;

/** All that the kinds take, as one intersection. */
type Taken<Kind> = (Kind extends { takes: infer One } ? (one: One) => void : never) extends (all: infer All) => void
  ? All
  : never;

type WithResources<Block, Job, Kind = Matching<Kinds<Job>, Block>> = [Kind] extends [never]
  ? Block
  : Optional<Block, (Kind extends { ids: infer Id } ? Id : never) & keyof Block> & Taken<Kind>;

/** A part of a job in which, at any depth, a resource may stand for its id. `Job` is the class of that name. */
export type Referring<Part, Job> = Part extends readonly (infer Entry)[]
  ? Referring<Entry, Job>[]
  : Part extends string | number | boolean | undefined
    ? Part
    : string extends keyof Part
      ? Part
      : Part extends object
        ? WithResources<{ [Field in keyof Part]: Referring<Part[Field], Job> }, Job>
        : Part;
