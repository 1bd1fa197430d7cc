import {
  armId,
  conditional,
  ignoringCase,
  inPlace,
  type Json,
  keyedBy,
  ownedByEntry,
  ownedByKey,
  type Path,
  respelt,
  type Rule,
  type RuleOptions,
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

/** The rules of a cluster specification. `edit` gives the rule of a field that only an edit of the whole can change. */
export function clusterSpecRules(edit: (options?: RuleOptions) => Rule): RulesOf<ClusterSpec> {
  const { effect, reason = "" } = edit();
  return {
    sparkVersion: edit(),
    numWorkers: inPlace({ reason: "a running cluster is resized" }),
    autoscale: inPlace({ reason: "a running cluster is resized" }),
    nodeTypeId: edit(),
    driverNodeTypeId: edit(),
    instancePoolId: edit(),
    driverInstancePoolId: edit(),
    workerNodeTypeFlexibility: edit(),
    driverNodeTypeFlexibility: edit(),
    sparkConf: edit({ as: ownedByKey }),
    sparkEnvVars: edit({ as: ownedByKey }),
    customTags: edit({ as: ownedByKey }),
    sshPublicKeys: edit({ as: ownedByEntry }),
    initScripts: edit({ as: keyedBy(initScriptKey, { ordered: true }) }),
    clusterLogConf: edit(),
    dockerImage: edit(),
    "dockerImage.basicAuth.password": edit({ as: writeOnly }),
    enableElasticDisk: edit(),
    enableLocalDiskEncryption: edit({ absent: false }),
    dataSecurityMode: edit({
      as: respelt(accessMode),
      satisfiedBy: (declared, live) =>
        declared === "DATA_SECURITY_MODE_AUTO" && (live === "USER_ISOLATION" || live === "SINGLE_USER"),
    }),
    singleUserName: edit({ as: ignoringCase }),
    runtimeEngine: edit({ absent: "STANDARD" }),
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
    "awsAttributes.zoneId": edit({ satisfiedBy: anyZoneIfAuto }),
    azureAttributes: edit({ as: ownedByKey }),
    "azureAttributes.capacityReservationGroup": edit({ as: armId }),
    "azureAttributes.logAnalyticsInfo": edit(),
    "azureAttributes.logAnalyticsInfo.logAnalyticsPrimaryKey": edit({ as: writeOnly }),
    gcpAttributes: edit({ as: ownedByKey }),
    "gcpAttributes.zoneId": edit({ satisfiedBy: anyZoneIfAuto }),
    extra: edit({ as: ownedByKey }),
  };
}

/** What the service decides whatever is declared. An edit could not put it back, so it is no drift. */
export function overriddenPaths({ isSingleNode, azureAttributes, enableElasticDisk }: ClusterSpec): Path[] {
  return [
    ...(isSingleNode === true ? [["sparkConf", "spark.master"]] : []),
    ...(azureAttributes && enableElasticDisk === false ? [["enableElasticDisk"]] : []),
  ];
}
