import _ from "lodash";
import type { Cloud } from "../../../src/emulator/index.js";
import type { Wire } from "../workspace.js";
import { addPolicy } from "./policies.js";
import { addPool } from "./pools.js";
import { type Bench, cannotTell, either, isRefused, type Probes } from "./probe.js";
import { specOf, stopped } from "./shared-cluster.js";

const SINGLE_NODE = { kind: "CLASSIC_PREVIEW", is_single_node: true, num_workers: 0 };

/** How the shared cluster reads after an edit. It is stopped, so no machine is started. */
async function edited(bench: Bench, fields: object = {}): Promise<Wire> {
  const cluster = await stopped(bench);
  await cluster.call("edit", specOf(bench, fields));
  return cluster.details();
}

const readBack = async (bench: Bench, fields: object, path: string | string[]): Promise<unknown> =>
  _.get(await edited(bench, fields), path);

/** Whether it is these further fields that get an edit refused. */
async function isRefusedFor(bench: Bench, fields: object, further: object): Promise<boolean> {
  await edited(bench, fields);
  return isRefused(edited(bench, { ...fields, ...further }));
}

function only({ offerings }: Bench, cloud: Cloud): void {
  if (offerings.cloud !== cloud) cannotTell(`It bears on ${cloud} alone.`);
}

export const clusterSettingProbes: Probes = {
  specAbsent: async (bench) => !("spec" in (await edited(bench))),
  async specHasAdditions(bench) {
    const { spec = cannotTell("The cluster has no spec.") } = await edited(bench, SINGLE_NODE);
    return _.has(spec, "custom_tags.ResourceClass");
  },
  async localCoresFollowNodeType(bench) {
    const fields = { ...SINGLE_NODE, node_type_id: bench.offerings.largerNodeTypeId };
    const master = String(await readBack(bench, fields, ["spark_conf", "spark.master"]));
    return (/^local\[\*, (\d+)\]$/.exec(master)?.[1] ?? cannotTell(`spark.master is ${master}.`)) !== "4";
  },
  async passwordsHidden(bench) {
    const docker_image = { url: "registry.invalid/probe", basic_auth: { username: "probe", password: "no-secret" } };
    return (await readBack(bench, { docker_image }, "docker_image.basic_auth.password")) !== "no-secret";
  },
  bothSizesRefused: (bench) =>
    isRefusedFor(bench, { autoscale: { min_workers: 1, max_workers: 2 }, num_workers: undefined }, { num_workers: 0 }),
  accessModeChosen: async (bench) =>
    either((await edited(bench)).data_security_mode, { on: "SINGLE_USER", off: undefined }),
  async autoModeIsDedicated(bench) {
    const fields = { kind: "CLASSIC_PREVIEW", data_security_mode: "DATA_SECURITY_MODE_AUTO" };
    return either(await readBack(bench, fields, "data_security_mode"), { on: "SINGLE_USER", off: "USER_ISOLATION" });
  },
  dependencyModeResolved: async (bench) =>
    either((await edited(bench)).dependency_mode, { on: "DEPENDENCY_MODE_CLUSTER_LIBRARIES", off: undefined }),
  deltaPreviewConfAdded: async (bench) =>
    _.has(await edited(bench), ["spark_conf", "spark.databricks.delta.preview.enabled"]),
  emptyTagsReturned: async (bench) => _.isEqual((await edited(bench)).custom_tags, {}),
  async autoZoneResolved(bench) {
    only(bench, "aws");
    return (await readBack(bench, { aws_attributes: { zone_id: "auto" } }, "aws_attributes.zone_id")) !== "auto";
  },
  async s3LogDefaultsFilled(bench) {
    only(bench, "aws");
    const cluster_log_conf = { s3: { destination: `s3://${bench.newName()}`, region: "us-east-1" } };
    return _.has(await edited(bench, { cluster_log_conf }), "cluster_log_conf.s3.canned_acl");
  },
  async azureForcesElasticDisk(bench) {
    only(bench, "azure");
    return (await readBack(bench, { enable_elastic_disk: false }, "enable_elastic_disk")) === true;
  },
  firstOnDemandFixed: (bench) =>
    isRefusedFor(bench, {}, { [`${bench.offerings.cloud}_attributes`]: { first_on_demand: 2 } }),
  async poolRefusesCloudAttributes(bench) {
    const pooled = { instance_pool_id: (await addPool(bench)).id, node_type_id: undefined };
    return isRefusedFor(bench, pooled, { enable_elastic_disk: true });
  },
  async updateAppliesPolicyDefaults(bench) {
    const rules = { "custom_tags.plumbline": { type: "unlimited", defaultValue: "probe", isOptional: true } };
    const fields = { policy_id: await addPolicy(bench, rules), apply_policy_default_values: true };
    if (!(await readBack(bench, fields, "custom_tags.plumbline"))) cannotTell("An edit applies no default either.");
    const cluster = await stopped(bench);
    await cluster.call("update", { update_mask: "custom_tags", cluster: { custom_tags: { team: "data" } } });
    return _.has(await cluster.details(), "custom_tags.plumbline");
  },
  async serverDefaultsSatisfyPolicy(bench) {
    const { nodeTypeId } = bench.offerings;
    const policy_id = await addPolicy(bench, { driver_node_type_id: { type: "allowlist", values: [nodeTypeId] } });
    const fields = { policy_id, driver_node_type_id: nodeTypeId };
    return !(await isRefusedFor(bench, fields, { driver_node_type_id: undefined }));
  },
};
