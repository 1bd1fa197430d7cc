// Compiled by types.test.ts and never run. It holds what declarations that are written from the source could lose.
import * as pulumi from "@pulumi/pulumi";
import {
  Cluster,
  type ClusterArgs,
  getCluster,
  Job,
  type JobTask,
  Library,
  type WorkspaceConnection,
} from "pulumi-plumbline";

declare const workspace: WorkspaceConnection;
declare const etl: Cluster;

export const asRecord: Record<string, unknown> = workspace;
export const blockAsRecord: pulumi.Output<Record<string, unknown> | undefined> = etl.autoscale;
export const lifted: pulumi.Output<string> = etl.connection.host;

const task: JobTask = { taskKey: pulumi.output("load"), notebookTask: Promise.resolve({ notebookPath: etl.url }) };
export const { tasks } = new Job("takes outputs at any depth", { tasks: [task] as const });

export interface SmallArgs extends ClusterArgs {
  team: string;
}

export class Small extends Cluster {
  constructor(name: string, { team, ...args }: SmallArgs) {
    super(name, { ...args, customTags: { team } });
  }
}

new Library("takes a subclass", { cluster: new Small("small", { team: "data" }), pypi: { package: "polars" } });

// @ts-expect-error A job is not a cluster.
new Library("astray", { cluster: new Job("job", {}) });
// @ts-expect-error A misspelt field is refused at any depth.
new Job("misspelt", { tasks: [{ taskKey: "load", newCluster: { awsAttributes: { zoneID: "auto" } } }] });
// @ts-expect-error So is an output of the wrong type,
new Cluster("text", { autoscale: { minWorkers: 1, maxWorkers: etl.url } });
// @ts-expect-error and a block that lacks a required field.
new Library("empty", { cluster: etl, pypi: {} });
// @ts-expect-error Outputs cannot be assigned.
etl.numWorkers = pulumi.output(1);
// @ts-expect-error A plain lookup takes no outputs.
void getCluster({ clusterId: etl.id });
