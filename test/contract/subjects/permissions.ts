import _ from "lodash";
import type { FieldChange, Needed, Subject } from "../subject.js";
import { SMALL_CLUSTER } from "./compute.js";
import { subjects as dashboards } from "./dashboards.js";
import { subjects as pipelines } from "./pipelines.js";
import { subjects as queries } from "./sql.js";
import { subjects as warehouses } from "./warehouses.js";

const [PATCH, PUT] = [/^PATCH \/api\/2.0\/permissions\//, /^PUT \/api\/2.0\/permissions\//];
const data = { groupName: "data", permissionLevel: "CAN_EDIT" };
const both = { accessControls: [data, { groupName: "ops", permissionLevel: "CAN_READ" }] };

/** Moves the grant from the directory to an object of this type. Its id is known once `to` has made it. */
function movedTo(type: string, permissionLevel: string, make: Needed): FieldChange {
  let name: string;
  return {
    to: async (declare, service) => (name = (await make(declare, service)) as string),
    with: { directoryPath: undefined, accessControls: [{ ...data, permissionLevel }] },
    effect: "replace",
    objects: (service) => [(name.startsWith("/") ? service.grantsAt(name) : service.grantsOn(type, name)).levels],
    live: { data: permissionLevel },
  };
}

const made =
  (type: string, args: object): Needed =>
  async (declare) =>
    (await declare(type, "object", args)).id;
const madeAs = (others: readonly Subject[], type: string): Needed => made(type, _.find(others, { type }).args);
const uploaded =
  (type: string, args: object): Needed =>
  async (declare, service) => {
    // The directories come first, as `needs` makes them only in an empty workspace.
    await permissions.needs?.(declare, service);
    return (await declare(type, "object", { path: "/a/etl", content: "", ...args })).path;
  };
const job = movedTo("jobs", "CAN_VIEW", made("Job", {}));

const permissions: Subject = {
  type: "Permissions",
  async needs(_declare, service) {
    if (service.paths().length === 0) {
      for (const path of ["/a", "/b"]) service.addDirectory(path);
      for (const name of ["data", "ops", "others"]) service.addGroup(name);
    }
    return {};
  },
  args: { directoryPath: "/a", accessControls: [data] },
  objects: (service) =>
    service
      .paths()
      .map((path) => ({ path, ...service.grantsAt(path).levels }))
      .filter((levels) => "data" in levels || "ops" in levels),
  changes: [
    { args: both, writes: [PATCH], live: { data: "CAN_EDIT", ops: "CAN_READ" } },
    { args: { accessControls: [{ ...data, permissionLevel: "CAN_RUN" }] }, writes: [PUT], live: { data: "CAN_RUN" } },
    { args: { directoryPath: "/b" }, effect: "replace", live: { path: "/b", data: "CAN_EDIT" } },
  ],
  fields: {
    clusterId: movedTo("clusters", "CAN_RESTART", made("Cluster", SMALL_CLUSTER)),
    jobId: job,
    instancePoolId: movedTo("instance-pools", "CAN_ATTACH_TO", made("InstancePool", { nodeTypeId: "m5d.large" })),
    clusterPolicyId: movedTo("cluster-policies", "CAN_USE", made("ClusterPolicy", { definition: {} })),
    pipelineId: movedTo("pipelines", "CAN_RUN", madeAs(pipelines, "Pipeline")),
    sqlEndpointId: movedTo("sql/warehouses", "CAN_USE", madeAs(warehouses, "SqlWarehouse")),
    sqlQueryId: movedTo("sql/queries", "CAN_RUN", madeAs(queries, "Query")),
    alertV2Id: movedTo("alertsv2", "CAN_RUN", madeAs(dashboards, "Alert")),
    dashboardId: movedTo("dashboards", "CAN_RUN", madeAs(dashboards, "Dashboard")),
    notebookPath: movedTo("notebooks", "CAN_RUN", uploaded("Notebook", { language: "SQL" })),
    workspaceFilePath: movedTo("files", "CAN_READ", uploaded("WorkspaceFile", {})),
    authorization: movedTo("authorization", "CAN_USE", () => "tokens"),
    objectId: { ...job, with: { ...job.with, objectType: "jobs" } },
    objectType: { ...job, to: "jobs", with: { ...job.with, objectId: job.to } },
    exclusive: { to: true, effect: "none" },
  },
  lacks: { zeros: "A grant is a name and a level, and neither may be empty" },
  foreign: { add: (service) => service.grantsAt("/a").grant("others", "CAN_READ"), live: { others: "CAN_READ" } },
  removable: { args: both, live: { ops: "CAN_READ" } },
  isTakenOver: true,
};

export const subjects = [permissions];
