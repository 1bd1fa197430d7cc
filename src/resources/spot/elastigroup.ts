import type * as pulumi from "@pulumi/pulumi";
import { type Definition, type Inputs, type Outputs, Resource } from "../core";
import { groupAdvice } from "./advice";
import { withPlainZones } from "./availability-zones";
import { groupChecks } from "./checks";
import { expandSchedule } from "./expansion";
import { serverManagedPaths } from "./server-managed";
import { withRegion } from "./region";
import { groupRules, rulesForOptions } from "./rules";
import { type ElastigroupDeclaration, elastigroupSchema, type GroupArgs } from "./schema";
import { LAUNCH, SCRIPTS, withDecodedScripts } from "./scripts";
import { holdsData, rollOfStateful, unwantedDeletion } from "./stateful";

export const elastigroupDefinition: Definition<GroupArgs> = {
  type: "Elastigroup",
  schema: elastigroupSchema,
  spelling: "camelCase",
  rules: groupRules,
  rulesFor: rulesForOptions,
  outputs: ["lastSeen"],
  computed: { scheduleTasks: ["capacitySchedule"] },
  expand: (args) => withRegion(withPlainZones(withDecodedScripts(expandSchedule(args)))),
  aliases: Object.fromEntries(SCRIPTS.map((field) => [`${LAUNCH}.${field}Base64`, `${LAUNCH}.${field}`])),
  reveals: {
    // A task's key holds its time in another spelling than the declared one, which no search for the secret would find.
    "scheduling.tasks": ["capacitySchedule", "scheduling.tasks.*.cronExpression", "scheduling.tasks.*.startTime"],
    capacity: ["capacitySchedule"],
  },
  serverManaged: serverManagedPaths,
  nameField: "name",
  foreignProviders: { packages: ["spotinst"], fields: ["accountId"] },
  insteadOf: {
    desiredCapacity: "Write capacity: { minimum, target, maximum }.",
    minSize: "Write capacity.minimum.",
    maxSize: "Write capacity.maximum.",
    scheduledTasks: "Write scheduling: { tasks }, or capacitySchedule for local time.",
    updatePolicy: "Write roll: { batchSizePercentage }. It rolls only for a change that needs it.",
    integrationEcs: "Write thirdPartiesIntegration: { ecs }.",
    "scheduling.tasks.timeZone": "Spot's tasks know only UTC. For local time, use capacitySchedule.",
  },
  checks: groupChecks,
  advice: groupAdvice,
  objection: rollOfStateful,
  holdsData,
  obstacle: unwantedDeletion,
};

export interface ElastigroupArgs extends Inputs<ElastigroupDeclaration> {}

export interface Elastigroup extends Outputs<ElastigroupDeclaration> {}

/**
 * A Spot Elastigroup on AWS. Capacity that a task, a policy or an autoscaler moves is left to it, so a deploy at night wakes nothing,
 * and instances are rolled only for a change that needs it.
 *
 * @example
 * const workers = new Elastigroup("workers", {
 *   region: "eu-central-1",
 *   capacitySchedule: {
 *     timeZone: "Europe/Berlin",
 *     windows: [{ days: "Mon-Fri", from: "07:00", to: "20:00", capacity: { minimum: 2, target: 2, maximum: 4 } }],
 *     otherwise: { minimum: 0, target: 0, maximum: 0 },
 *   },
 *   strategy: { risk: 100 },
 *   compute: {
 *     product: "Linux/UNIX",
 *     subnetIds: ["subnet-0a1b2c3d"],
 *     instanceTypes: { ondemand: "m6i.large", spot: ["m6i.large", "m6a.large"] },
 *     launchSpecification: { imageId: "ami-0a1b2c3d", securityGroupIds: ["sg-0a1b2c3d"] },
 *   },
 *   roll: { batchSizePercentage: 50, gracePeriod: 300 },
 * });
 */
export class Elastigroup extends Resource {
  /** The group's id, such as `sig-1b656b92`. */
  readonly groupId: pulumi.Output<string>;

  constructor(name: string, args: ElastigroupArgs, opts?: pulumi.CustomResourceOptions) {
    super(elastigroupDefinition, name, args, opts);
    this.groupId = this.id;
  }
}
