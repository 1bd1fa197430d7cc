import { z } from "zod";
import { count, extraField, oneOf, softLimit, text, textMap } from "../core";
import { awsAttributes, azureAttributes, gcpAttributes } from "./cloud-attributes";
import { clusterLogConf, initScript } from "./locations";

export const nodeTypeFlexibility = z.strictObject({
  /** Node types to fall back on, in order, when the cloud has none of the first choice. */
  alternateNodeTypeIds: z.array(text).optional(),
  /** The context id for EC2 fleets. */
  awsContextId: text.optional(),
});

export const dockerImage = z.strictObject({
  /** The image's URL. */
  url: text,
  /** The sign-in to its registry. */
  basicAuth: z
    .strictObject({
      /** The user name. */
      username: text,
      /** The password, best as `{{secrets/scope/key}}`: others can read a plain one. It is always kept secret. */
      password: text,
    })
    .optional(),
});

/** What a cluster is made of, be it a cluster of its own or a job's. */
export const clusterSpecFields = {
  /** The runtime, such as `"16.4.x-scala2.12"`: see `getSparkVersion`. Required unless a policy supplies it. */
  sparkVersion: text.optional(),
  /** A fixed number of workers. Give this or `autoscale`, unless a policy or `isSingleNode` sets the size. */
  numWorkers: count.optional(),
  /** The bounds within which the number of workers follows the load. */
  autoscale: z
    .strictObject({
      /** The fewest workers. */
      minWorkers: count.optional(),
      /** The most workers. */
      maxWorkers: count.optional(),
    })
    .optional(),
  /** The workers' kind of machine: see `getNodeType`. Required unless a pool or a policy supplies it. */
  nodeTypeId: text.optional(),
  /** The driver's kind of machine. Default: that of the workers. */
  driverNodeTypeId: text.optional(),
  /** The pool that the workers come from. */
  instancePoolId: text.optional(),
  /** The pool that the driver comes from. Default: that of the workers. */
  driverInstancePoolId: text.optional(),
  /** Other kinds of machine that may be used as workers. */
  workerNodeTypeFlexibility: nodeTypeFlexibility.optional(),
  /** Other kinds of machine that may be used as the driver. */
  driverNodeTypeFlexibility: nodeTypeFlexibility.optional(),
  /** Spark settings. Only the declared keys are owned. */
  sparkConf: textMap.optional(),
  /** Environment variables. Only the declared keys are owned. */
  sparkEnvVars: textMap.optional(),
  /** Tags for the cluster's cloud resources, 45 at most. Only the declared keys are owned. */
  customTags: softLimit(textMap, { max: 45 }).optional(),
  /** Public keys that may log in to the nodes, 10 at most. Only the declared keys are owned. */
  sshPublicKeys: softLimit(z.array(text), { max: 10 }).optional(),
  /** Scripts that each node runs as it starts, in order. Only the declared scripts are owned. */
  initScripts: z.array(initScript).optional(),
  /** Where the logs are delivered. */
  clusterLogConf: clusterLogConf.optional(),
  /** A container image for the nodes. */
  dockerImage: dockerImage.optional(),
  /** Adds disks when the workers run short. Default: `false` on AWS, `true` on Azure. */
  enableElasticDisk: z.boolean().optional(),
  /** Encrypts the nodes' local disks. Default: `false`. */
  enableLocalDiskEncryption: z.boolean().optional(),
  /** The access mode. Default: the workspace's choice. */
  dataSecurityMode: oneOf(
    "DATA_SECURITY_MODE_AUTO",
    "DATA_SECURITY_MODE_STANDARD",
    "DATA_SECURITY_MODE_DEDICATED",
    "NONE",
    "SINGLE_USER",
    "USER_ISOLATION",
    "LEGACY_TABLE_ACL",
    "LEGACY_PASSTHROUGH",
    "LEGACY_SINGLE_USER",
    "LEGACY_SINGLE_USER_STANDARD",
  ).optional(),
  /** Who may use a dedicated cluster. Default: the caller. */
  singleUserName: text.optional(),
  /** The query engine. Default: `"STANDARD"`. */
  runtimeEngine: oneOf("STANDARD", "PHOTON", "NULL").optional(),
  /** The kind of compute. Default: `"CLASSIC_PREVIEW"` with `isSingleNode` or `useMlRuntime`, which need it; else none. */
  kind: oneOf("CLASSIC_PREVIEW").optional(),
  /** Runs Spark on the driver alone. Default: `false`. */
  isSingleNode: z.boolean().optional(),
  /** Uses the machine-learning form of the runtime. Default: `false`. */
  useMlRuntime: z.boolean().optional(),
  /** Whether dependencies come from environments or from the cluster's libraries. */
  dependencyMode: oneOf(
    "DEPENDENCY_MODE_AUTO",
    "DEPENDENCY_MODE_ENVIRONMENTS",
    "DEPENDENCY_MODE_CLUSTER_LIBRARIES",
  ).optional(),
  /** The cluster policy that governs the cluster. */
  policyId: text.optional(),
  /** Also takes the policy's default values, and not only its fixed ones, for what is not declared. Each edit takes the newest. Default: `false`. */
  applyPolicyDefaultValues: z.boolean().optional(),
  /** The throughput of a GCP Hyperdisk, in Mb/s. */
  remoteDiskThroughput: count.optional(),
  /** The first total size of the GCP Hyperdisks, in GB. */
  totalInitialRemoteDiskSize: count.optional(),
  /** Settings for AWS. */
  awsAttributes: awsAttributes.optional(),
  /** Settings for Azure. */
  azureAttributes: azureAttributes.optional(),
  /** Settings for Google Cloud. */
  gcpAttributes: gcpAttributes.optional(),
  ...extraField,
};

export const clusterSpec = z.strictObject(clusterSpecFields);

export type ClusterSpec = z.infer<typeof clusterSpec>;

/** The values that are kept secret, and that reads may hide. */
export const CLUSTER_SPEC_SECRETS = [
  "dockerImage.basicAuth.password",
  "azureAttributes.logAnalyticsInfo.logAnalyticsPrimaryKey",
];
