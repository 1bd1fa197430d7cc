import { mapValues } from "lodash";
import {
  armId,
  conditional,
  ignoringCase,
  inPlace,
  type Json,
  type JsonObject,
  keyedBy,
  ownedByEntry,
  ownedByKey,
  type Path,
  normalisedText,
  type Rule,
  type RuleOptions,
  type RuleTable,
  writeOnly,
} from "../../diff";
import type { RulesOf } from "../core";
import type { ClusterSpec } from "./cluster-spec";
import { initScriptKey } from "./locations";

const MODE_ALIASES = new Map([
  ["DATA_SECURITY_MODE_STANDARD", "USER_ISOLATION"],
  ["DATA_SECURITY_MODE_DEDICATED", "SINGLE_USER"],
]);

export const accessMode = (mode: string): string => MODE_ALIASES.get(mode) ?? mode;

export const anyZoneIfAuto = (declared: Json): boolean => declared === "auto" || declared === "AUTO";

/** The documented values that the service fills into a specification, by path. */
export const SERVICE_DEFAULTS = {
  enableLocalDiskEncryption: false,
  "awsAttributes.availability": "SPOT_WITH_FALLBACK",
  "awsAttributes.firstOnDemand": 0,
  "awsAttributes.zoneId": "auto",
  "awsAttributes.spotBidPricePercent": 100,
  "awsAttributes.ebsVolumeCount": 0,
  "azureAttributes.availability": "ON_DEMAND_AZURE",
  "azureAttributes.firstOnDemand": 1,
  "azureAttributes.spotBidMaxPrice": -1,
  "gcpAttributes.availability": "ON_DEMAND_GCP",
  "gcpAttributes.firstOnDemand": 1,
  "gcpAttributes.zoneId": "HA",
  "gcpAttributes.usePreemptibleExecutors": false,
} as const;

/** The automatic mode reads back as the one that the service chose, which may be newer than this library. */
const isChosenMode = (mode: Json): boolean => typeof mode === "string" && !/^(NONE$|LEGACY_)/.test(mode);

/** The rules of a cluster specification. `edit` gives the rule of a field that only an edit of the whole can change. */
export function clusterSpecRules(edit: (options?: RuleOptions) => Rule): RulesOf<ClusterSpec> {
  const { effect, reason = "" } = edit();
  return {
    ...mapValues(SERVICE_DEFAULTS, (absent) => edit({ absent })),
    sparkVersion: edit(),
    numWorkers: inPlace({ reason: "a running cluster is resized" }),
    autoscale: inPlace({ reason: "a running cluster is resized" }),
    nodeTypeId: edit(),
    driverNodeTypeId: edit(),
    instancePoolId: edit(),
    driverInstancePoolId: edit(),
    workerNodeTypeFlexibility: edit({ as: ownedByKey }),
    driverNodeTypeFlexibility: edit({ as: ownedByKey }),
    sparkConf: edit({ as: ownedByKey }),
    sparkEnvVars: edit({ as: ownedByKey }),
    customTags: edit({ as: ownedByKey }),
    sshPublicKeys: edit({ as: ownedByEntry }),
    initScripts: edit({ as: keyedBy(initScriptKey, { ordered: true }) }),
    "initScripts.s3.enableEncryption": edit({ absent: false }),
    "initScripts.s3.encryptionType": edit({ absent: "sse-s3" }),
    clusterLogConf: edit(),
    "clusterLogConf.s3.enableEncryption": edit({ absent: false }),
    "clusterLogConf.s3.encryptionType": edit({ absent: "sse-s3" }),
    dockerImage: edit(),
    "dockerImage.basicAuth.password": edit({ as: writeOnly }),
    enableElasticDisk: edit(),
    dataSecurityMode: edit({
      as: normalisedText(accessMode),
      satisfiedBy: (declared, live) => declared === "DATA_SECURITY_MODE_AUTO" && isChosenMode(live),
    }),
    singleUserName: edit({ as: ignoringCase }),
    runtimeEngine: edit({
      absent: "STANDARD",
      as: normalisedText((engine) => (engine === "NULL" ? "STANDARD" : engine)),
    }),
    kind: edit(),
    isSingleNode: edit({ absent: false }),
    useMlRuntime: edit({ absent: false }),
    dependencyMode: edit({ satisfiedBy: (declared) => declared === "DEPENDENCY_MODE_AUTO" }),
    policyId: edit(),
    // The service keeps the values and forgets the flag, so turning it off leaves nothing to write.
    applyPolicyDefaultValues: conditional(reason, (_from, to) => (to === true ? effect : "none"), {
      atWorst: effect,
      as: writeOnly,
    }),
    remoteDiskThroughput: edit(),
    totalInitialRemoteDiskSize: edit(),
    awsAttributes: edit({ as: ownedByKey }),
    azureAttributes: edit({ as: ownedByKey }),
    "azureAttributes.capacityReservationGroup": edit({ as: armId }),
    "azureAttributes.logAnalyticsInfo": edit(),
    "azureAttributes.logAnalyticsInfo.logAnalyticsPrimaryKey": edit({ as: writeOnly }),
    gcpAttributes: edit({ as: ownedByKey }),
    "gcpAttributes.zoneId": edit({ as: ignoringCase, absent: SERVICE_DEFAULTS["gcpAttributes.zoneId"] }),
    "gcpAttributes.confidentialComputeType": edit({ absent: "CONFIDENTIAL_COMPUTE_TYPE_NONE" }),
    extra: edit({ as: ownedByKey }),
  };
}

/** The rules of the fields whose default follows from the rest of this specification. */
export function dependentRules(edit: (options?: RuleOptions) => Rule, spec: JsonObject): RuleTable {
  const kind = spec.isSingleNode === true || spec.useMlRuntime === true ? "CLASSIC_PREVIEW" : undefined;
  const rules = { kind: edit({ absent: kind }) };
  // A policy may give the driver and the disks other values.
  if (spec.policyId !== undefined) return rules;
  return {
    ...rules,
    driverNodeTypeId: edit({ absent: spec.nodeTypeId }),
    driverInstancePoolId: edit({ absent: spec.instancePoolId }),
    enableElasticDisk: edit({ absent: elasticDiskDefault(spec) }),
    applyPolicyDefaultValues: { effect: "none", as: writeOnly },
  };
}

/** It depends on the cloud, which a preview can tell only from the name of the node type. A pool has its own. */
function elasticDiskDefault({ nodeTypeId }: JsonObject): boolean | undefined {
  if (typeof nodeTypeId !== "string") return undefined;
  if (nodeTypeId.startsWith("Standard_")) return true;
  return /^[\w-]+\.\w+$/.test(nodeTypeId) ? false : undefined;
}

/** What the service decides whatever is declared. An edit could not put it back, so it is not drift. */
export function overriddenPaths({ isSingleNode, azureAttributes, enableElasticDisk }: ClusterSpec): Path[] {
  return [
    ...(isSingleNode === true ? [["sparkConf", "spark.master"]] : []),
    ...(azureAttributes && enableElasticDisk === false ? [["enableElasticDisk"]] : []),
  ];
}
