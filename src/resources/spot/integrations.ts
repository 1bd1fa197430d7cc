import { isEmpty } from "lodash";
import { z } from "zod";
import { count, extraField, oneOf, text } from "../core";

const autoScale = z.strictObject({
  /** Turns the autoscaler on. It then owns `capacity.target`. */
  isEnabled: z.boolean().optional(),
  /** Lets Spot choose the headroom. */
  isAutoConfig: z.boolean().optional(),
  /** Seconds between two scalings. */
  cooldown: count.optional(),
  /** Spare room, so that new tasks need not wait for an instance. */
  headroom: z
    .strictObject({
      /** The CPU units in one unit of room. 1024 are one vCPU. */
      cpuPerUnit: count.optional(),
      /** The MiB of memory in one unit of room. */
      memoryPerUnit: count.optional(),
      /** How many units are kept free. */
      numOfUnits: count.optional(),
      ...extraField,
    })
    .optional(),
  /** The custom attributes that the group's instances have, for tasks with placement constraints. */
  attributes: z
    .array(
      z.strictObject({
        /** The attribute. */
        key: text,
        /** Its value. */
        value: z.string().optional(),
      }),
    )
    .optional(),
  /** How it scales down. */
  down: z
    .strictObject({
      /** For how many periods an instance must be spare before it goes. */
      evaluationPeriods: count.optional(),
      /** The greatest share of the spare instances that goes at once. */
      maxScaleDownPercentage: z.number().min(0).max(100).optional(),
      ...extraField,
    })
    .optional(),
  /** Also removes instances that run tasks which belong to no service. Default: `false`. */
  shouldScaleDownNonServiceTasks: z.boolean().optional(),
  ...extraField,
});

const ecs = z.strictObject({
  /** The ECS cluster that the instances join. */
  clusterName: text.optional(),
  /** Sizes the group by the cluster's tasks. */
  autoScale: autoScale.optional(),
  /** Keeps the group on the newest ECS-optimized AMI. */
  optimizeImages: z
    .strictObject({
      /** Turns that on. A changed `imageId` is then no drift. */
      shouldOptimizeEcsAmi: z.boolean().optional(),
      /** When the image may change. Default: `"always"`. */
      performAt: oneOf("always", "never", "timeWindow").optional(),
      /** For `"timeWindow"`: UTC spans such as `"Mon:03:00-Wed:02:30"`. */
      timeWindows: z.array(text).optional(),
    })
    .optional(),
  ...extraField,
});

const codeDeploy = z.strictObject({
  /** The deployment groups whose application a new instance gets. */
  deploymentGroups: z
    .array(
      z.strictObject({
        /** The application. */
        applicationName: text,
        /** Its deployment group. */
        deploymentGroupName: text,
      }),
    )
    .optional(),
  /** Cleans up after a deployment that fails. */
  cleanUpOnFailure: z.boolean().optional(),
  /** Terminates an instance whose deployment fails. */
  terminateInstanceOnFailure: z.boolean().optional(),
  ...extraField,
});

const domain = z.strictObject({
  /** The hosted zone. */
  hostedZoneId: text,
  /** The records that list the instances. */
  recordSets: z
    .array(
      z.strictObject({
        /** The record's name. */
        name: text,
        /** Lists public addresses in place of private ones. */
        usePublicIp: z.boolean().optional(),
        ...extraField,
      }),
    )
    .optional(),
  ...extraField,
});

export const integrationsSchema = z.strictObject({
  /** Amazon ECS. With it, `roll` rolls the cluster, which drains its tasks. */
  ecs: ecs.optional(),
  /** AWS CodeDeploy. */
  codeDeploy: codeDeploy.optional(),
  /** Amazon Route 53. */
  route53: z
    .strictObject({
      /** The zones in which instances are registered. */
      domains: z.array(domain).optional(),
    })
    .optional(),
  ...extraField,
});

interface Integrated {
  readonly thirdPartiesIntegration?: z.infer<typeof integrationsSchema>;
}

export function hasEcs({ thirdPartiesIntegration }: Integrated): boolean {
  return !isEmpty(thirdPartiesIntegration?.ecs);
}

/** Kubernetes, Nomad and Docker Swarm have an autoscaler in the same place as ECS, so every integration is looked at. */
export function hasAutoscaler({ thirdPartiesIntegration = {} }: Integrated): boolean {
  const integrations = Object.values(thirdPartiesIntegration) as (z.infer<typeof ecs> | null)[];
  return integrations.some((integration) => integration?.autoScale?.isEnabled === true);
}
