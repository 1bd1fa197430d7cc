import { SUBJECT, type Subject } from "../subject.js";

export const SMALL_CLUSTER = {
  sparkVersion: "16.4.x-scala2.12",
  nodeTypeId: "m5d.large",
  numWorkers: 2,
  autoterminationMinutes: 30,
};

const cluster: Subject = {
  type: "Cluster",
  args: {
    ...SMALL_CLUSTER,
    dataSecurityMode: "DATA_SECURITY_MODE_AUTO",
    sparkConf: { "spark.speculation": "true" },
    libraries: [{ pypi: { package: "polars" } }],
  },
  objects: (service) =>
    service.clusters().map(({ details, libraries, isPinned }) => ({ ...details, libraries, isPinned })),
  disruptions: (service) => service.cluster(SUBJECT).restarts,
  changes: [
    { args: { numWorkers: 3 }, writes: ["POST /api/2.1/clusters/resize"], live: { num_workers: 3 } },
    { args: { isPinned: true }, writes: ["POST /api/2.1/clusters/pin"], live: { isPinned: true } },
    {
      args: { sparkConf: { "spark.speculation": "false" } },
      effect: "restart",
      writes: ["POST /api/2.1/clusters/edit"],
      live: { spark_conf: { "spark.speculation": "false" } },
    },
    { args: { restartPolicy: "defer" }, effect: "none" },
  ],
  foreign: {
    add(service) {
      service.cluster(SUBJECT).edit({ custom_tags: { owner: "finance" } });
      service.cluster(SUBJECT).install("numpy");
    },
    live: { custom_tags: { owner: "finance" }, libraries: expect.arrayContaining(["numpy"]) },
  },
  removable: { args: { sparkEnvVars: { STAGE: "prod" } }, live: { spark_env_vars: { STAGE: "prod" } } },
  zeros: {
    args: {
      numWorkers: 0,
      autoterminationMinutes: 0,
      workloadType: { clients: { jobs: false } },
      customTags: { a: "" },
    },
    sent: {
      num_workers: 0,
      autotermination_minutes: 0,
      workload_type: { clients: { jobs: false } },
      custom_tags: { a: "" },
    },
    from: {},
  },
};

const library: Subject = {
  type: "Library",
  needs: async (declare) => ({ clusterId: (await declare("Cluster", "host", SMALL_CLUSTER)).id }),
  args: { pypi: { package: "polars==1.9.0" } },
  objects: (service) =>
    service
      .clusters()
      .flatMap(({ libraries }) => libraries.filter((name) => name !== "numpy").map((name) => ({ name, libraries }))),
  disruptions: (service) => service.cluster("host").restarts,
  changes: [{ args: { pypi: { package: "duckdb" } }, effect: "replace", live: { name: "duckdb" } }],
  foreign: {
    add: (service) => service.cluster("host").install("numpy"),
    live: { libraries: expect.arrayContaining(["numpy"]) },
  },
  isTakenOver: true,
};

const clusterPolicy: Subject = {
  type: "ClusterPolicy",
  args: { definition: { "custom_tags.team": { type: "fixed", value: "data" } } },
  objects: (service) => service.policies().map(({ details }) => details),
  changes: [{ args: { name: "renamed" }, writes: ["POST /api/2.0/policies/clusters/edit"], live: { name: "renamed" } }],
  foreign: {
    add: (service) => service.policy(SUBJECT).edit({ max_clusters_per_user: 4 }),
    live: { max_clusters_per_user: 4 },
  },
  removable: { args: { description: "For the data team" }, live: { description: "For the data team" } },
  zeros: { args: { description: "" }, sent: { description: "" }, from: { description: "For the data team" } },
};

export const subjects = [cluster, library, clusterPolicy];
