import { type FieldChange, type Needed, SUBJECT, type Subject } from "../subject.js";

export const SMALL_CLUSTER = {
  sparkVersion: "16.4.x-scala2.12",
  nodeTypeId: "m5d.large",
  numWorkers: 2,
  autoterminationMinutes: 30,
};

const restarting = (to: unknown, more?: Partial<FieldChange>): FieldChange => ({ to, effect: "restart", ...more });
const pool =
  (name: string): Needed =>
  async (declare) =>
    (await declare("InstancePool", name, { nodeTypeId: "m5d.large" })).id;
const policy: Needed = async (declare) => {
  const definition = { "spark_env_vars.STAGE": { type: "unlimited", defaultValue: "dev", isOptional: true } };
  return (await declare("ClusterPolicy", "policy", { definition })).id;
};
export const ON_AZURE = { cloud: "azure", from: { nodeTypeId: "Standard_DS3_v2" } } as const;
export const ON_GCP = { cloud: "gcp", from: { nodeTypeId: "n2-standard-4" } } as const;

const clusterFields: Subject["fields"] = {
  clusterName: restarting("renamed"),
  sparkVersion: restarting("15.4.x-scala2.12"),
  autoscale: { to: { minWorkers: 1, maxWorkers: 3 }, with: { numWorkers: undefined } },
  nodeTypeId: restarting("i3.xlarge"),
  driverNodeTypeId: restarting("i3.xlarge"),
  instancePoolId: restarting(pool("workers"), { with: { nodeTypeId: undefined } }),
  driverInstancePoolId: restarting(pool("drivers"), {
    from: { nodeTypeId: undefined, instancePoolId: pool("workers") },
  }),
  workerNodeTypeFlexibility: restarting({ alternateNodeTypeIds: ["r5d.large"] }),
  driverNodeTypeFlexibility: restarting({ alternateNodeTypeIds: ["r5d.large"] }),
  sparkEnvVars: restarting({ STAGE: "prod" }, { live: { spark_env_vars: { STAGE: "prod" } } }),
  customTags: restarting({ team: "data" }),
  sshPublicKeys: restarting(["ssh-ed25519 AAAA"]),
  initScripts: restarting([{ workspace: { destination: "/Shared/init.sh" } }]),
  clusterLogConf: restarting({ dbfs: { destination: "dbfs:/logs" } }),
  dockerImage: restarting({ url: "acme/runtime:1", basicAuth: { username: "robot", password: "hunter-two" } }),
  enableElasticDisk: restarting(true),
  enableLocalDiskEncryption: restarting(true),
  dataSecurityMode: restarting("NONE"),
  singleUserName: restarting("colleague@example.com", { from: { dataSecurityMode: "SINGLE_USER" } }),
  runtimeEngine: restarting("PHOTON", { from: { nodeTypeId: "i3.xlarge" } }),
  kind: restarting("CLASSIC_PREVIEW", { from: { dataSecurityMode: undefined } }),
  isSingleNode: restarting(true, { from: { numWorkers: 0 } }),
  useMlRuntime: restarting(true),
  dependencyMode: restarting("DEPENDENCY_MODE_ENVIRONMENTS"),
  policyId: restarting(policy),
  applyPolicyDefaultValues: restarting(true, {
    from: { policyId: policy },
    live: { spark_env_vars: { STAGE: "dev" } },
    isEvent: true,
  }),
  remoteDiskThroughput: restarting(200, ON_GCP),
  totalInitialRemoteDiskSize: restarting(100, ON_GCP),
  awsAttributes: restarting({ availability: "ON_DEMAND" }),
  azureAttributes: restarting({ availability: "SPOT_AZURE" }, ON_AZURE),
  gcpAttributes: restarting({ availability: "PREEMPTIBLE_GCP" }, ON_GCP),
  extra: restarting({ novel_field: "on" }),
  autoterminationMinutes: restarting(60),
  workloadType: restarting({ clients: { jobs: false } }),
  libraries: {
    from: { libraries: undefined },
    to: [{ pypi: { package: "duckdb" } }],
    live: { libraries: ["duckdb"] },
  },
  restartOn: restarting("2", {
    objects: (service) => service.clusters().map(({ restarts }) => ({ restarts })),
    live: { restarts: 1 },
    isEvent: true,
  }),
  noWait: { to: true, effect: "none" },
  stopAfterCreate: { to: true, effect: "none" },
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
  fields: clusterFields,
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

const insteadOfPypi = (to: unknown, name: string): FieldChange => ({
  to,
  with: { pypi: undefined },
  effect: "replace",
  live: { name: expect.stringContaining(name) },
});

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
  fields: {
    clusterId: {
      to: async (declare) => (await declare("Cluster", "other", SMALL_CLUSTER)).id,
      effect: "replace",
      objects: (service) => [{ libraries: service.cluster("other").libraries }],
      live: { libraries: [expect.stringContaining("polars")] },
    },
    jar: insteadOfPypi("/Volumes/main/default/libs/etl.jar", "etl.jar"),
    whl: insteadOfPypi("/Volumes/main/default/libs/etl.whl", "etl.whl"),
    egg: {
      ...insteadOfPypi("dbfs:/libs/etl.egg", "etl.egg"),
      // Runtimes from 14.0 on take no eggs.
      from: {
        clusterId: async (declare) =>
          (await declare("Cluster", "old", { ...SMALL_CLUSTER, sparkVersion: "12.2.x-scala2.12" })).id,
      },
    },
    requirements: insteadOfPypi("/Workspace/Shared/requirements.txt", "requirements.txt"),
    maven: insteadOfPypi({ coordinates: "org.jsoup:jsoup:1.7.2" }, "jsoup"),
    cran: insteadOfPypi({ package: "ggplot2" }, "ggplot2"),
  },
  lacks: { removable: "A library is one value, and is replaced whole", zeros: "No argument may be empty" },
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
  fields: {
    definition: {
      to: { num_workers: { type: "fixed", value: 2 } },
      live: { definition: expect.stringContaining("num_workers") },
    },
    maxClustersPerUser: { to: 3 },
    libraries: { to: [{ pypi: { package: "polars" } }] },
    policyFamilyId: { to: "personal-vm", with: { definition: undefined } },
    policyFamilyDefinitionOverrides: {
      from: { definition: undefined, policyFamilyId: "personal-vm" },
      to: { "custom_tags.stage": { type: "fixed", value: "dev" } },
      live: { policy_family_definition_overrides: expect.stringContaining("custom_tags.stage") },
    },
    extra: { to: { max_clusters_per_user: 3 } },
  },
  foreign: {
    add: (service) => service.policy(SUBJECT).edit({ max_clusters_per_user: 4 }),
    live: { max_clusters_per_user: 4 },
  },
  removable: { args: { description: "For the data team" }, live: { description: "For the data team" } },
  zeros: { args: { description: "" }, sent: { description: "" }, from: { description: "For the data team" } },
};

export const subjects = [cluster, library, clusterPolicy];
