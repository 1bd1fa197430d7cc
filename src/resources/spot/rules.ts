import { mapValues } from "lodash";
import {
  asSet,
  conditional,
  ignoringCase,
  inPlace,
  type Json,
  type JsonObject,
  keyedBy,
  member,
  numberOrText,
  option,
  ownedByEntry,
  ownedByKey,
  replace,
  normalisedText,
  roll,
  type Rule,
  type RuleOptions,
  type RuleTable,
  UNKNOWN,
  type Value,
  whole,
} from "../../diff";
import { type RulesOf, rulesUnder } from "../core";
import { repeatsZone } from "./availability-zones";
import { plainCron } from "./cron";
import { OPERANDS_OF_ACTIONS } from "./scaling";
import type { GroupArgs } from "./schema";
import { LAUNCH } from "./scripts";
import { plainTime, taskKey } from "./tasks";

export const ONLY_NEW = "it reaches only new instances";

const forNew = (options?: RuleOptions): Rule => roll(ONLY_NEW, options);
const byTagKey = { as: keyedBy("tagKey") };

/** A classic balancer is known by its name, and any other by its ARN if it has one. */
function balancerKey(balancer: Json): string {
  const arn = member(balancer, "type") === "CLASSIC" ? undefined : member(balancer, "arn");
  return (arn ?? member(balancer, "name")) as string;
}

const launchRules: RuleTable = {
  extra: forNew({ as: ownedByKey }),
  images: forNew({ as: asSet }),
  securityGroupIds: forNew({ as: asSet }),
  monitoring: forNew({ clearWith: false }),
  userData: forNew({ as: whole, absent: "" }),
  shutdownScript: forNew({ as: whole, absent: "" }),
  ebsOptimized: forNew({ absent: false }),
  tenancy: forNew({ absent: "default" }),
  metadataOptions: forNew(),
  blockDeviceMappings: forNew({ as: keyedBy("deviceName") }),
  "blockDeviceMappings.ebs.volumeType": forNew({ as: ignoringCase }),
  networkInterfaces: forNew({ as: keyedBy("deviceIndex") }),
  "networkInterfaces.groups": forNew({ as: asSet }),
  "networkInterfaces.privateIpAddresses": forNew({ as: asSet }),
  resourceTagSpecification: forNew({ as: ownedByKey }),
  ...Object.fromEntries(
    ["volumes", "snapshots", "enis", "amis"].map((kind) => [
      `resourceTagSpecification.${kind}.shouldTag`,
      forNew({ absent: false }),
    ]),
  ),
  tags: inPlace({ ...byTagKey, reason: "running instances are retagged, unless autoApplyTags is false" }),
  "tags.tagValue": inPlace({ absent: "" }),
  loadBalancersConfig: inPlace({ as: ownedByKey }),
  "loadBalancersConfig.loadBalancers": inPlace({ as: keyedBy(balancerKey) }),
  loadBalancerNames: inPlace({ as: ownedByEntry }),
  healthCheckType: inPlace(),
  healthCheckGracePeriod: inPlace({ absent: 300 }),
  healthCheckUnhealthyDurationBeforeReplacement: inPlace(),
  autoHealing: inPlace({ absent: true }),
};

const actionRules = Object.fromEntries(OPERANDS_OF_ACTIONS.map((field) => [field, inPlace({ as: numberOrText })]));

function policyRules(list: string, particular: RuleTable): RuleTable {
  return {
    [list]: inPlace({ as: keyedBy("policyName") }),
    ...rulesUnder(list, {
      statistic: inPlace({ absent: "average" }),
      source: inPlace({ absent: "cloudWatch" }),
      period: inPlace({ absent: 300 }),
      evaluationPeriods: inPlace({ absent: 1 }),
      cooldown: inPlace({ absent: 300 }),
      dimensions: inPlace({ as: asSet }),
      ...particular,
    }),
  };
}

const simplePolicyRules = (operator: string): RuleTable => ({
  operator: inPlace({ absent: operator }),
  isEnabled: inPlace({ absent: true }),
  stepAdjustments: inPlace({ as: asSet }),
  ...rulesUnder("action", actionRules),
  ...rulesUnder("stepAdjustments.action", actionRules),
});

const isAllOnDemand = (risk: Value): boolean => (risk ?? 0) === 0;

export const groupRules: RulesOf<GroupArgs> = {
  // Not an option: when an account is named for the first time, or no longer, the group is looked for there.
  accountId: conditional("a group cannot move to another account", (from, to) => (from && to ? "replace" : "none")),
  name: inPlace(),
  description: inPlace({ absent: "" }),
  region: replace("a group stays in its region"),
  capacity: inPlace({
    as: ownedByKey,
    reason: "a number that a task, a policy or an autoscaler moves is sent only when it changes",
  }),
  "capacity.unit": replace("Spot takes the unit only at create", { absent: "instance" }),
  capacitySchedule: { ...option(), reason: "it becomes scheduled tasks, and a change applies what is due now" },
  scheduleTasks: option(),

  strategy: inPlace({ as: ownedByKey }),
  "strategy.risk": conditional(ONLY_NEW, (_from, to) => (isAllOnDemand(to) ? "roll" : "inPlace"), {
    atWorst: "roll",
    absent: 0,
  }),
  "strategy.availabilityVsCost": inPlace({ clearWith: "balanced" }),
  "strategy.fallbackToOd": inPlace({ absent: true }),
  "strategy.drainingTimeout": inPlace({ absent: 120 }),
  "strategy.considerODPricing": inPlace({ absent: false }),
  "strategy.scalingStrategy.terminationPolicy": inPlace({ absent: "default" }),
  "strategy.revertToSpot.performAt": inPlace({ absent: "always" }),
  "strategy.revertToSpot.timeWindows": inPlace({ as: asSet }),
  "strategy.signals": inPlace({ as: asSet }),
  "strategy.signals.timeout": inPlace({ absent: 1800 }),

  compute: inPlace(),
  "compute.extra": inPlace({ as: ownedByKey }),
  "compute.product": replace("Spot takes the product only at create"),
  "compute.instanceTypes": forNew({ as: ownedByKey }),
  "compute.instanceTypes.onDemandTypes": forNew({ as: asSet }),
  "compute.instanceTypes.spot": forNew({ as: asSet }),
  "compute.instanceTypes.preferredSpot": forNew({ as: asSet }),
  "compute.instanceTypes.weights": forNew({ as: asSet }),
  ...rulesUnder("compute.instanceTypes.resourceRequirements", {
    excludedInstanceFamilies: forNew({ as: asSet }),
    excludedInstanceGenerations: forNew({ as: asSet }),
    excludedInstanceTypes: forNew({ as: asSet }),
  }),
  "compute.availabilityZones": forNew({ as: keyedBy("name") }),
  "compute.availabilityZones.subnetIds": forNew({ as: asSet }),
  "compute.subnetIds": forNew({ as: asSet }),
  "compute.preferredAvailabilityZones": forNew({ as: asSet }),
  "compute.elasticIps": forNew({ as: asSet }),
  "compute.privateIps": forNew({ as: asSet }),
  "compute.volumeAttachments": forNew({ as: ownedByKey }),
  "compute.volumeAttachments.volumes": forNew({ as: asSet }),
  [LAUNCH]: forNew(),
  ...rulesUnder(LAUNCH, launchRules),

  scaling: inPlace({ as: ownedByKey }),
  ...policyRules("scaling.up", simplePolicyRules("gte")),
  ...policyRules("scaling.down", simplePolicyRules("lte")),
  ...policyRules("scaling.target", { maxCapacityPerScale: inPlace({ as: numberOrText }) }),
  "scaling.multipleMetrics.metrics": inPlace({ as: keyedBy("name") }),
  "scaling.multipleMetrics.metrics.dimensions": inPlace({ as: asSet }),
  "scaling.multipleMetrics.expressions": inPlace({ as: keyedBy("name") }),

  scheduling: inPlace({ as: ownedByKey }),
  "scheduling.tasks": inPlace({ as: keyedBy(taskKey) }),
  "scheduling.tasks.cronExpression": inPlace({ as: normalisedText(plainCron) }),
  "scheduling.tasks.startTime": inPlace({ as: normalisedText(plainTime) }),

  thirdPartiesIntegration: inPlace({ as: ownedByKey }),
  ...rulesUnder("thirdPartiesIntegration", {
    "ecs.autoScale.attributes": inPlace({ as: asSet }),
    "ecs.autoScale.shouldScaleDownNonServiceTasks": inPlace({ absent: false }),
    "ecs.optimizeImages.timeWindows": inPlace({ as: asSet }),
    "codeDeploy.deploymentGroups": inPlace({ as: asSet }),
    "route53.domains": inPlace({ as: asSet }),
    "route53.domains.recordSets": inPlace({ as: asSet }),
  }),

  roll: option(),
  statefulDeallocation: option(),
  allowReplace: option(),
  autoApplyTags: option(),
  ifExists: option(),
  extra: inPlace({ as: ownedByKey }),
};

/** Only the change that leaves a group all on demand reaches only new instances. `onDemandCount` overrides `risk`. */
function mixRules({ strategy }: JsonObject): RuleTable {
  const [risk, count] = [member(strategy, "risk"), member(strategy, "onDemandCount")];
  const keepsSpot = count !== undefined || (risk !== UNKNOWN && !isAllOnDemand(risk));
  if (keepsSpot) return { "strategy.risk": inPlace({ absent: 0 }) };
  return { "strategy.risk": forNew({ absent: 0 }), "strategy.onDemandCount": forNew() };
}

/** Without `roll`, a field that reaches only new instances changes in place, and keeps its reason for a warning. */
export function rulesForOptions(args: JsonObject): RuleTable {
  const tags = { [`${LAUNCH}.tags`]: forNew(byTagKey), [`${LAUNCH}.tags.tagValue`]: forNew({ absent: "" }) };
  const table: RuleTable = {
    ...groupRules,
    ...mixRules(args),
    ...(repeatsZone(args) && { "compute.availabilityZones": forNew({ as: asSet }) }),
    ...((args.autoApplyTags ?? true) !== true && tags),
  };
  if (args.roll !== undefined) return table;
  return mapValues(table, (rule): Rule => (rule.effect === "roll" ? { ...rule, effect: "inPlace" } : rule));
}
