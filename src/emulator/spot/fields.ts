import _ from "lodash";
import { z } from "zod";
import { isWire, type Wire } from "../kernel/wire";
import { invalid } from "./envelope";

/** A block that takes these typed fields, and the named others with any value. An unknown key is refused. */
function block<Shape extends z.ZodRawShape>(typed: Shape, others = ""): z.ZodObject<Shape, z.core.$strict> {
  const untyped = others.split(/\s+/).map((name) => [name, z.unknown().optional()]);
  return z.strictObject({ ...Object.fromEntries(others ? untyped : []), ...typed } as Shape);
}

const count = z.int().min(0);
const size = count.optional();
const operand = z.union([z.int(), z.string()]).optional();

const task = block(
  {
    taskType: z.enum([
      "scale",
      "scaleUp",
      "scaleDown",
      "percentageScaleUp",
      "percentageScaleDown",
      "statefulUpdateCapacity",
      "statefulRecycle",
      "roll",
      "clusterRoll",
      "backup_ami",
    ]),
    cronExpression: z.string().optional(),
    frequency: z.enum(["hourly", "daily", "weekly", "continuous"]).optional(),
    startTime: z.iso.datetime().optional(),
    isEnabled: z.boolean().optional(),
    scaleMinCapacity: size,
    scaleTargetCapacity: size,
    scaleMaxCapacity: size,
    minCapacity: size,
    targetCapacity: size,
    maxCapacity: size,
    adjustment: size,
    adjustmentPercentage: size,
    batchSizePercentage: size,
  },
  "gracePeriod",
);

const action = block({
  type: z.string(),
  adjustment: operand,
  minTargetCapacity: operand,
  maxTargetCapacity: operand,
  minimum: operand,
  target: operand,
  maximum: operand,
});

const METRIC =
  "policyName metricName namespace statistic extendedStatistic unit source dimensions period evaluationPeriods cooldown";
const simplePolicies = z
  .array(
    block(
      { action: action.optional(), adjustment: size, minTargetCapacity: size, maxTargetCapacity: size },
      `${METRIC} threshold operator isEnabled stepAdjustments shouldResumeStateful`,
    ),
  )
  .optional();

const launchSpecification = block(
  {
    securityGroupIds: z.array(z.string()),
    monitoring: z.boolean(),
    imageId: z.string().optional(),
    userData: z.base64().optional(),
    shutdownScript: z.base64().optional(),
    tags: z.array(block({ tagKey: z.string(), tagValue: z.string().optional() })).optional(),
    iamRole: block({ name: z.string().optional(), arn: z.string().optional() }).optional(),
  },
  `images keyPair ebsOptimized tenancy blockDeviceMappings networkInterfaces metadataOptions creditSpecification cpuOptions
   loadBalancersConfig loadBalancerNames healthCheckType healthCheckGracePeriod autoHealing resourceTagSpecification itf
   healthCheckUnhealthyDurationBeforeReplacement`,
);

const group = block(
  {
    name: z.string().min(1),
    region: z.string().optional(),
    capacity: block({ minimum: count, target: count, maximum: count, unit: z.enum(["instance", "weight"]) }),
    strategy: block(
      { availabilityVsCost: z.string(), risk: z.number().min(0).max(100).optional() },
      `onDemandCount fallbackToOd drainingTimeout utilizeReservedInstances utilizeCommitments restrictSingleAz
       considerODPricing maxReplacementsPercentage spinUpTime minimumInstanceLifetime immediateODRecoverThreshold
       lifetimePeriod revertToSpot scalingStrategy signals persistence`,
    ),
    compute: block(
      {
        product: z.string(),
        instanceTypes: block({}, "ondemand onDemandTypes spot resourceRequirements preferredSpot weights"),
        subnetIds: z.array(z.string()).optional(),
        launchSpecification,
      },
      "availabilityZones preferredAvailabilityZones elasticIps privateIps volumeAttachments",
    ),
    scaling: block(
      {
        up: simplePolicies,
        down: simplePolicies,
        target: z.array(block({ target: z.number() }, `${METRIC} maxCapacityPerScale predictive isEnabled`)).optional(),
      },
      "multipleMetrics",
    ).optional(),
    scheduling: block({ tasks: z.array(task).optional() }).optional(),
  },
  "description thirdPartiesIntegration logging",
);

const rollRequest = block(
  { batchSizePercentage: z.int().min(1).max(100), gracePeriod: count },
  "healthCheckType drainingTimeout strategy",
);

const clusterRollRequest = block({
  roll: block({
    batchSizePercentage: z.int().min(1).max(100),
    batchMinHealthyPercentage: z.int().min(1).max(100).optional(),
    comment: z.string().max(256).optional(),
  }),
});

const flag = z.boolean().optional();
const deallocation = block({
  shouldDeleteImages: flag,
  shouldDeleteVolumes: flag,
  shouldDeleteSnapshots: flag,
  shouldDeleteNetworkInterfaces: flag,
});
const deleteRequest = block({ statefulDeallocation: deallocation.optional() }, "amiBackup beanstalk");

export type Deallocation = z.infer<typeof deallocation>;
export type GroupFields = z.infer<typeof group>;
export type Task = z.infer<typeof task>;

export interface RollRequest {
  readonly batchSizePercentage: number;
  readonly gracePeriod?: number;
}

const LAUNCH = "compute.launchSpecification";
const EXCLUSIVE = [
  ["compute.instanceTypes", "ondemand", "onDemandTypes"],
  ["compute.instanceTypes", "spot", "resourceRequirements"],
  [LAUNCH, "imageId", "images"],
  [`${LAUNCH}.iamRole`, "name", "arn"],
] as const;

/** A whole group, as a create gives it or an update leaves it. A `null` counts as present. */
export function readGroup(sent: unknown, takesUnknown: boolean): GroupFields {
  const fields = read(group, sent, ["group"], takesUnknown ? ["unrecognized_keys", "invalid_value"] : []);
  for (const [parent, one, other] of EXCLUSIVE) {
    if (_.has(fields, `${parent}.${one}`) && _.has(fields, `${parent}.${other}`)) {
      throw invalid(["group", ...parent.split(".")], `contains a conflict between exclusive peers [${one}, ${other}]`);
    }
  }
  if (fields.compute.subnetIds ? !fields.region : !_.has(fields.compute, "availabilityZones")) {
    throw invalid(["group", "compute"], "needs availabilityZones, or subnetIds and a region");
  }
  const { minimum, target, maximum } = fields.capacity;
  if (minimum > target) throw invalid(["group", "capacity", "minimum"], `must be less than or equal to ${target}`);
  if (target > maximum) throw invalid(["group", "capacity", "target"], `must be less than or equal to ${maximum}`);
  return fields;
}

export function readRollRequest(sent: unknown): RollRequest {
  return read(rollRequest, sent, []);
}

export function readClusterRollRequest(sent: unknown): RollRequest {
  return read(clusterRollRequest, sent, []).roll;
}

export function readDeallocation(sent: unknown): Deallocation | undefined {
  return read(deleteRequest, sent ?? {}, []).statefulDeallocation;
}

const NEVER_UPDATED = ["id", "createdAt", "updatedAt", "region", "capacity.unit", "compute.product"];

/** The changes that an update asks for. An empty list clears nothing. */
export function readChanges(sent: unknown, ignoresEmptyLists: boolean): Wire {
  if (!isWire(sent)) throw invalid(["group"], "is required");
  const immutable = NEVER_UPDATED.find((path) => _.has(sent, path));
  if (immutable) throw invalid(["group", ...immutable.split(".")], "is not allowed");
  const withoutEmptyLists = (object: Wire, path: string[]): Wire => {
    const empty = Object.keys(object).filter((key) => _.isEqual(object[key], []));
    if (empty[0] && !ignoresEmptyLists) throw invalid([...path, empty[0]], "must contain at least 1 items");
    return _.mapValues(_.omit(object, empty), (value, key) =>
      isWire(value) ? withoutEmptyLists(value, [...path, key]) : value,
    );
  };
  return withoutEmptyLists(sent, ["group"]);
}

function read<T>(schema: z.ZodType<T>, sent: unknown, root: string[], tolerated: readonly string[] = []): T {
  const { data, error } = schema.safeParse(sent);
  const issue = error?.issues.find(({ code }) => !tolerated.includes(code));
  if (!issue) return data ?? (sent as T);
  const path = [...root, ...issue.path];
  if (issue.code === "unrecognized_keys") throw invalid([...path, ...issue.keys.slice(0, 1)], "is not allowed");
  throw invalid(path, _.has(sent, issue.path) ? `is not valid (${issue.message})` : "is required");
}
