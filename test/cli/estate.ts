import type { Emulator } from "../../src/emulator/index.js";
import { computeWith, DAY, GROUP, NIGHTLY, onCpu } from "../providers/spot/groups.js";

export const RUNTIME = { spark_version: "17.3.x-scala2.13" };
export const SPEC = { ...RUNTIME, node_type_id: "m5d.large", num_workers: 1 };
export const PASSWORD = "s3cr3t-w0rd";

export const NAMES = [
  'say "hi"',
  "it's",
  "`${process.exit(7)}`",
  "back\\slash\\",
  "two\nlines */ // \u2028\u202e\u001b[2J",
  "данные",
  "数据 🚀",
  "class",
  "config",
  "workspace",
  "Cluster",
  "__proto__",
  "constructor",
  "2024 load",
  "a::b",
  "twin",
  "twin",
  "Twin",
  "!!!",
  "",
];

export const fixed = (value: unknown) => ({ type: "fixed", value });

export const notebook = (task_key: string, more = {}) => ({
  task_key,
  notebook_task: { notebook_path: `/${task_key}` },
  ...more,
});

/** A workspace that people have clicked together. */
export function addEstate(service: Emulator) {
  const docker = { url: "acme/image:1", basic_auth: { username: "bot", password: PASSWORD } };
  const pool = service.addPool({ instance_pool_name: "warm", node_type_id: "m5d.large", max_capacity: 8 });
  service.addPool({ instance_pool_name: "images", node_type_id: "m5d.large", preloaded_docker_images: [docker] });
  const policy = service.addPolicy({
    name: "team",
    definition: {
      instance_pool_id: fixed(pool.id),
      "custom_tags.team": fixed("data"),
      "spark_conf.spark.speculation": fixed("true"),
      autotermination_minutes: fixed(30),
    },
  });
  const governed = { ...RUNTIME, num_workers: 1, policy_id: policy.id, custom_tags: { mine: "yes" } };
  const etl = service.addCluster({ cluster_name: "etl", ...governed });
  etl.install("numpy");
  service.addCluster({
    cluster_name: "pooled",
    ...RUNTIME,
    instance_pool_id: pool.id,
    autoscale: { min_workers: 0, max_workers: 2 },
  });
  service.addCluster({
    cluster_name: "solo",
    ...SPEC,
    num_workers: undefined,
    is_single_node: true,
    kind: "CLASSIC_PREVIEW",
  });
  service.addCluster({
    cluster_name: "boxed",
    ...SPEC,
    docker_image: docker,
    spark_env_vars: { DB_PASSWORD: PASSWORD },
  });
  const load = service.addJob({
    name: "load",
    schedule: { quartz_cron_expression: "0 0 3 * * ?", timezone_id: "UTC" },
    job_clusters: [
      { job_cluster_key: "main", new_cluster: { ...RUNTIME, num_workers: 2, instance_pool_id: pool.id } },
      { job_cluster_key: "boxed", new_cluster: { ...SPEC, docker_image: docker } },
    ],
    tasks: [
      notebook("extract", { existing_cluster_id: etl.id }),
      notebook("store", { job_cluster_key: "main", depends_on: [{ task_key: "extract" }] }),
      { task_key: "submit", spark_submit_task: { parameters: ["a.jar"] }, new_cluster: SPEC },
    ],
  });
  service.addJob({ name: "all", continuous: {}, tasks: [{ task_key: "run", run_job_task: { job_id: load.id } }] });
  return { pool, policy, etl, load };
}

/** Each name as that of a cluster, as a key and a value in its settings, and in a job that runs on it. */
export function addOddNames(service: Emulator) {
  const spark_conf = Object.fromEntries(NAMES.filter(Boolean).map((name) => [name, name]));
  const clusters = NAMES.map((cluster_name) => service.addCluster({ ...SPEC, cluster_name, spark_conf }));
  service.addJob({
    name: NAMES.join(),
    tasks: clusters.map(({ id }, index) => notebook(`task${index}`, { existing_cluster_id: id })),
  });
  return clusters;
}

export const USER_DATA = '#!/bin/sh\necho "${HOME}" `date` é\n';

export function addGroups(service: Emulator) {
  const strategy = { availabilityVsCost: "balanced", risk: 100 };
  const base = { ...GROUP, strategy, capacity: { ...DAY, unit: "instance" } };
  const launch = {
    monitoring: false,
    userData: Buffer.from(USER_DATA).toString("base64"),
    iamRole: { arn: "arn:aws:iam::123456789012:instance-profile/worker" },
    tags: [
      { tagKey: "empty", tagValue: "" },
      { tagKey: "api_token", tagValue: PASSWORD },
    ],
    blockDeviceMappings: [{ deviceName: "/dev/xvda", ebs: { volumeSize: 50, volumeType: "gp3" } }],
  };
  const tasks = [...NIGHTLY.tasks, NIGHTLY.tasks[0]].map((task) => ({ ...task, isEnabled: true }));
  const scaling = { up: [onCpu("busy", { action: { type: "adjustment", adjustment: "1" } })] };
  const zones = { subnetIds: undefined, availabilityZones: [{ name: "eu-central-1a", subnetIds: ["subnet-1"] }] };
  return [
    service.addElastigroup({ ...base, name: "workers", compute: computeWith(launch), scheduling: { tasks }, scaling }),
    service.addElastigroup({ ...base, name: NAMES[2], compute: computeWith({ monitoring: false }, zones) }),
  ];
}
