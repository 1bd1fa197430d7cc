import type * as pulumi from "@pulumi/pulumi";
import { isEmpty } from "lodash";
import { z } from "zod";
import { armId, inPlace, option, ownedByKey, replace, writeOnly } from "../../diff";
import { INSTEAD_OF_PROVIDER_CONFIG, workspaceField, workspaceRule } from "../connections";
import { atMostOneOf, type Definition, ifExistsField, type Inputs, type Outputs, Resource } from "../core";
import { anyZoneIfAuto } from "./cluster-spec-rules";
import { poolSpec } from "./pool-spec";

const schema = z.strictObject({ ...workspaceField, ...poolSpec.shape, ...ifExistsField });

export type InstancePoolDeclaration = z.infer<typeof schema>;

const MACHINE = "a pool holds one kind of machine";
const DISKS = "a pool's disks are set at create";
const PRELOADED = "what a pool preloads is set at create";
const CLOUD = "a pool's cloud settings are set at create";
const ZONE = "a pool stays in its zone";

export const instancePoolDefinition: Definition<InstancePoolDeclaration> = {
  type: "InstancePool",
  schema,
  rules: {
    workspace: workspaceRule,
    instancePoolName: inPlace(),
    // A pool of a fleet type can report one of the fleet's members.
    nodeTypeId: replace(MACHINE, {
      satisfiedBy: (declared) => typeof declared === "string" && declared.includes("-fleet."),
    }),
    nodeTypeFlexibility: replace(MACHINE, { as: ownedByKey }),
    minIdleInstances: inPlace({ absent: 0 }),
    maxCapacity: inPlace(),
    idleInstanceAutoterminationMinutes: inPlace({ absent: 60 }),
    customTags: inPlace({ as: ownedByKey }),
    enableElasticDisk: replace(DISKS),
    diskSpec: replace(DISKS, { as: ownedByKey }),
    preloadedSparkVersions: replace(PRELOADED),
    preloadedDockerImages: replace(PRELOADED),
    "preloadedDockerImages.basicAuth.password": replace(PRELOADED, { as: writeOnly }),
    remoteDiskThroughput: inPlace(),
    totalInitialRemoteDiskSize: inPlace(),
    awsAttributes: replace(CLOUD, { as: ownedByKey }),
    "awsAttributes.zoneId": replace(ZONE, { satisfiedBy: anyZoneIfAuto }),
    azureAttributes: replace(CLOUD, { as: ownedByKey }),
    "azureAttributes.capacityReservationGroup": replace(CLOUD, { as: armId }),
    gcpAttributes: replace(CLOUD, { as: ownedByKey }),
    "gcpAttributes.zoneId": replace(ZONE, { satisfiedBy: anyZoneIfAuto }),
    extra: inPlace({ as: ownedByKey }),
    ifExists: option(),
  },
  nameField: "instancePoolName",
  secrets: ["preloadedDockerImages.*.basicAuth.password"],
  insteadOf: {
    ...INSTEAD_OF_PROVIDER_CONFIG,
    instancePoolId: "It is an output. To take over a pool that exists, use the import option.",
    instancePoolFleetAttributes: `The API does not document it. Give a fleet as nodeTypeId, such as "md-fleet.xlarge".`,
  },
  checks: [
    (args, report) => atMostOneOf(args, ["awsAttributes", "azureAttributes", "gcpAttributes"], report),
    ({ minIdleInstances = 0, maxCapacity = Infinity }, report) => {
      if (minIdleInstances > maxCapacity)
        report("minIdleInstances", "is above maxCapacity. Lower it, or raise maxCapacity.");
    },
  ],
  advice: [
    ({ args, applied }) =>
      isEmpty(args.customTags) && !isEmpty(applied?.customTags)
        ? "keeps its tags, unless someone else has added one: the service cannot remove a pool's last tag."
        : undefined,
  ],
};

export interface InstancePoolArgs extends Inputs<InstancePoolDeclaration> {}

export interface InstancePool extends Outputs<InstancePoolDeclaration> {}

/**
 * A pool of instances that clusters start from. Its name, sizes and tags change in place. Any other change replaces it,
 * and the clusters and jobs that use it move to the new one.
 *
 * @example
 * const pool = new InstancePool("workers", {
 *   nodeTypeId: getNodeTypeOutput({ localDisk: true }).id,
 *   maxCapacity: 20,
 *   idleInstanceAutoterminationMinutes: 15,
 * });
 */
export class InstancePool extends Resource {
  /** The pool's id. */
  readonly instancePoolId: pulumi.Output<string>;

  constructor(name: string, args: InstancePoolArgs, opts?: pulumi.CustomResourceOptions) {
    super(instancePoolDefinition, name, args, opts);
    this.instancePoolId = this.id;
  }
}
