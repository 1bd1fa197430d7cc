import _ from "lodash";
import { clustersOf } from "../../../src/api/compute/clusters.js";
import { LiveCluster, PACKAGES } from "../clusters.js";
import { owned, theOwned } from "../owned.js";
import type { Offerings } from "../offerings.js";
import type { LiveSubject } from "../subject.js";
import type { Workspace } from "../workspace.js";

const [FIRST, SECOND, THEIRS] = PACKAGES;
const pypi = (name: string) => ({ pypi: { package: name } });
const theCluster = async (workspace: Workspace) =>
  new LiveCluster(workspace, (await theOwned(workspace, "Cluster")).id);

/** It stops by itself, should the run be killed. */
const smallCluster = (workspace: Workspace, { sparkVersion, nodeTypeId }: Offerings) => ({
  clusterName: workspace.name("cluster"),
  sparkVersion,
  nodeTypeId,
  numWorkers: 1,
  autoterminationMinutes: 30,
  kind: "CLASSIC_PREVIEW",
  dataSecurityMode: "DATA_SECURITY_MODE_DEDICATED",
});

const cluster: LiveSubject = {
  type: "Cluster",
  makes: ["Cluster"],
  sharesStack: true,
  stage: async (workspace, offerings) => ({
    args: {
      ...smallCluster(workspace, offerings),
      singleUserName: await workspace.me(),
      sparkConf: { "spark.speculation": "true" },
      libraries: [pypi(FIRST)],
    },
    objects: async () =>
      Promise.all(
        (await owned(workspace, "Cluster")).map(async ({ id, details }) => ({
          ...details,
          libraries: await new LiveCluster(workspace, id).libraries(),
          isPinned: await clustersOf(workspace.http).isPinned(id, { phase: "inspect" }),
        })),
      ),
    disruptions: async () => (await theCluster(workspace)).restarts(),
    // The restart comes last, so that no other change has to undo it.
    changes: [
      { args: { numWorkers: 2 }, writes: ["POST /api/2.1/clusters/resize"], live: { num_workers: 2 } },
      { args: { isPinned: true }, writes: ["POST /api/2.1/clusters/pin"], live: { isPinned: true } },
      { args: { restartPolicy: "defer" }, effect: "none" },
      {
        args: { sparkConf: { "spark.speculation": "false" } },
        effect: "restart",
        writes: ["POST /api/2.1/clusters/edit"],
        live: { spark_conf: { "spark.speculation": "false" } },
      },
    ],
    foreign: {
      async add() {
        const it = await theCluster(workspace);
        const custom_tags = { ...((await it.atRest()).custom_tags as object), plumbline: "theirs" };
        await it.call("update", { update_mask: "custom_tags", cluster: { custom_tags } });
        await workspace.settle();
        await it.atRest();
        await it.install(THEIRS);
      },
      live: { custom_tags: { plumbline: "theirs" }, libraries: expect.arrayContaining([THEIRS]) },
    },
    removable: {
      args: { libraries: [FIRST, SECOND].map(pypi) },
      live: { libraries: expect.arrayContaining([SECOND]) },
    },
    zeros: { args: { numWorkers: 0 }, sent: { num_workers: 0 } },
  }),
};

const library: LiveSubject = {
  type: "Library",
  makes: ["Cluster"],
  sharesStack: true,
  async stage(workspace, offerings) {
    const host = { ...smallCluster(workspace, offerings), singleUserName: await workspace.me() };
    return {
      needs: async (declare) => ({ clusterId: (await declare("Cluster", "host", host)).id }),
      args: pypi(FIRST),
      async objects() {
        const libraries = await (await theCluster(workspace)).libraries();
        return _.without(libraries, THEIRS).map((name) => ({ name, libraries }));
      },
      disruptions: async () => (await theCluster(workspace)).restarts(),
      changes: [{ args: pypi(SECOND), effect: "replace", live: { name: SECOND } }],
      foreign: {
        add: async () => (await theCluster(workspace)).install(THEIRS),
        live: { libraries: expect.arrayContaining([THEIRS]) },
      },
      isTakenOver: true,
    };
  },
};

const clusterPolicy: LiveSubject = {
  type: "ClusterPolicy",
  makes: ["ClusterPolicy"],
  async stage(workspace) {
    const renamed = { name: workspace.name("renamed") };
    const described = { description: "For the data team" };
    return {
      args: { name: workspace.name("policy"), definition: { "custom_tags.team": { type: "fixed", value: "data" } } },
      objects: async () => _.map(await owned(workspace, "ClusterPolicy"), "details"),
      changes: [{ args: renamed, writes: ["POST /api/2.0/policies/clusters/edit"], live: renamed }],
      foreign: {
        async add() {
          const kept = _.pick((await theOwned(workspace, "ClusterPolicy")).details, "policy_id", "name", "definition");
          await workspace.post("2.0/policies/clusters/edit", { ...kept, ...described, max_clusters_per_user: 4 });
        },
        live: { max_clusters_per_user: 4 },
      },
      removable: { args: described, live: described },
      zeros: { args: { description: "" }, sent: { description: "" }, from: described },
    };
  },
};

/** It never holds a machine. */
const instancePool: LiveSubject = {
  type: "InstancePool",
  makes: ["InstancePool"],
  async stage(workspace, { nodeTypeId, largerNodeTypeId }) {
    const writes = ["POST /api/2.0/instance-pools/edit"];
    const renamed = workspace.name("renamed");
    return {
      args: { instancePoolName: workspace.name("pool"), nodeTypeId, maxCapacity: 1, customTags: { team: "data" } },
      objects: async () => _.map(await owned(workspace, "InstancePool"), "details"),
      changes: [
        { args: { maxCapacity: 2 }, writes, live: { max_capacity: 2 } },
        { args: { instancePoolName: renamed }, writes, live: { instance_pool_name: renamed } },
        { args: { nodeTypeId: largerNodeTypeId }, effect: "replace", live: { node_type_id: largerNodeTypeId } },
      ],
      foreign: {
        async add() {
          const { details } = await theOwned(workspace, "InstancePool");
          const kept = _.pick(details, "instance_pool_id", "instance_pool_name", "node_type_id", "max_capacity");
          const custom_tags = { ...(details.custom_tags as object), plumbline: "theirs" };
          await workspace.post("2.0/instance-pools/edit", { ...kept, custom_tags });
        },
        live: { custom_tags: { plumbline: "theirs" } },
      },
      removable: { args: { customTags: { team: "data", stage: "test" } }, live: { custom_tags: { stage: "test" } } },
      zeros: {
        args: { idleInstanceAutoterminationMinutes: 0, minIdleInstances: 0 },
        sent: { idle_instance_autotermination_minutes: 0, min_idle_instances: 0 },
        from: { idleInstanceAutoterminationMinutes: 10 },
      },
    };
  },
};

export const subjects = [cluster, library, clusterPolicy, instancePool];
