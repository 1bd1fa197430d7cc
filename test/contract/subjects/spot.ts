import {
  computeWith,
  DAY,
  NIGHTLY,
  officeHours,
  onCpu,
  scaleTo,
  START_ROLL,
  UPDATE,
} from "../../providers/spot/groups.js";
import { type Needed, SUBJECT, type Subject } from "../subject.js";

const disk = (ebs: object) => [{ deviceName: "/dev/xvda", ebs: { volumeType: "gp3", ...ebs } }];
const TAGS = [
  { tagKey: "team", tagValue: "data" },
  { tagKey: "env", tagValue: "test" },
];
const compute = (launch = {}, more = {}) =>
  computeWith({ tags: TAGS, userData: "#!/bin/sh", blockDeviceMappings: disk({ volumeSize: 20 }), ...launch }, more);
const launched = (launchSpecification: object) => ({ compute: { launchSpecification } });
const objects: Subject["objects"] = (service) => service.elastigroups().map(({ fields }) => fields);

const THEIR_TAG = { tagKey: "owner", tagValue: "finance" };
const THEIR_TASK = { taskType: "roll", cronExpression: "0 3 29 2 *", batchSizePercentage: 10, isEnabled: false };

/** Two more accounts for each start of the service, whose clock is new too. */
const accounts = new WeakMap<object, string[]>();
const inAccount =
  (index: number): Needed =>
  (_declare, service) => {
    if (!accounts.has(service.clock)) accounts.set(service.clock, [service.addSpotAccount(), service.addSpotAccount()]);
    return accounts.get(service.clock)?.[index];
  };

export const subjects: Subject[] = [
  {
    type: "Elastigroup",
    args: {
      region: "eu-central-1",
      capacity: { minimum: 0, target: 2, maximum: 4 },
      strategy: { risk: 100 },
      compute: compute(),
      roll: { batchSizePercentage: 50, gracePeriod: 60 },
    },
    objects,
    disruptions: (service) => service.elastigroups()[0]?.rolls.length ?? 0,
    changes: [
      { args: { description: "batch" }, writes: [UPDATE], live: { description: "batch" } },
      {
        args: { capacity: { minimum: 0, target: 1, maximum: 1 } },
        writes: [UPDATE],
        live: { capacity: { target: 1 } },
      },
      {
        args: { compute: compute({ imageId: "ami-2" }) },
        effect: "roll",
        field: "compute.launchSpecification.imageId",
        writes: [UPDATE, START_ROLL],
        live: launched({ imageId: "ami-2" }),
      },
      { args: { compute: compute({ tags: TAGS.slice(1) }) }, writes: [UPDATE] },
      { args: { roll: { batchSizePercentage: 25 } }, effect: "none" },
      {
        args: { compute: compute({}, { product: "Windows" }) },
        effect: "replace",
        field: "compute.product",
        live: { compute: { product: "Windows" } },
      },
    ],
    fields: {
      accountId: {
        from: { accountId: inAccount(0) },
        to: inAccount(1),
        effect: "replace",
        objects: (service) =>
          service.elastigroups().map(({ accountId }) => ({ isMoved: accountId === accounts.get(service.clock)?.[1] })),
        live: { isMoved: true },
      },
      name: { to: "renamed" },
      region: { to: "eu-west-1", effect: "replace" },
      strategy: { to: { risk: 50, availabilityVsCost: "cheapest" }, from: { roll: undefined } },
      thirdPartiesIntegration: { to: { ecs: { clusterName: "apps" } } },
      extra: { to: { description: "batch" } },
      autoApplyTags: { to: false, effect: "none" },
      statefulDeallocation: { to: { shouldDeleteVolumes: true }, effect: "none" },
    },
    foreign: {
      add: (service) => service.elastigroup(SUBJECT).edit(launched({ tags: [...TAGS, THEIR_TAG] })),
      live: launched({ tags: expect.arrayContaining([THEIR_TAG]) }),
    },
    removable: {
      args: { extra: { thirdPartiesIntegration: { ecs: { clusterName: "apps" } } } },
      live: { thirdPartiesIntegration: { ecs: { clusterName: "apps" } } },
    },
    zeros: {
      from: {
        strategy: { drainingTimeout: 60, onDemandCount: 1, fallbackToOd: true },
        compute: compute({ blockDeviceMappings: disk({ encrypted: true }) }),
      },
      args: {
        strategy: { drainingTimeout: 0, onDemandCount: 0, fallbackToOd: false },
        compute: compute({ blockDeviceMappings: disk({ encrypted: false }), healthCheckGracePeriod: 0 }),
      },
      sent: {
        group: {
          strategy: { drainingTimeout: 0, onDemandCount: 0, fallbackToOd: false },
          ...launched({ blockDeviceMappings: [{ ebs: { encrypted: false } }], healthCheckGracePeriod: 0 }),
        },
      },
    },
  },
  {
    type: "Elastigroup",
    variant: "scheduled",
    args: {
      capacitySchedule: officeHours(),
      scaling: { up: [onCpu()] },
      compute: computeWith(
        {},
        { subnetIds: undefined, availabilityZones: [{ name: "eu-central-1a", subnetIds: ["subnet-1", "subnet-2"] }] },
      ),
    },
    objects,
    changes: [
      {
        args: { capacitySchedule: officeHours({ to: "18:00" }) },
        isNoDrift: true,
        writes: [UPDATE],
        live: {
          scheduling: {
            tasks: expect.arrayContaining([expect.objectContaining({ cronExpression: "0 16 * 4-9 1-5" })]),
          },
        },
      },
      { args: { capacitySchedule: officeHours({ days: "weekdays", from: "7am" }) }, effect: "none" },
      {
        args: { scaling: { up: [onCpu("busy", { threshold: 60.5 })] } },
        writes: [UPDATE],
        live: { scaling: { up: [{ threshold: 60.5 }] } },
      },
    ],
    fields: {
      capacity: { to: { unit: "weight" }, effect: "replace" },
      capacitySchedule: {
        from: { capacity: DAY, capacitySchedule: undefined },
        to: officeHours(),
        live: { scheduling: { tasks: expect.arrayContaining([expect.objectContaining({ taskType: "scale" })]) } },
      },
    },
    foreign: {
      add(service) {
        const group = service.elastigroup(SUBJECT);
        group.edit({ scheduling: { tasks: [THEIR_TASK, ...(group.fields.scheduling as typeof NIGHTLY).tasks] } });
      },
      live: { scheduling: { tasks: expect.arrayContaining([THEIR_TASK]) } },
    },
    removable: {
      args: { scheduling: { tasks: [scaleTo({ maximum: 8 }, "30 12 * * *")] } },
      live: { scheduling: { tasks: expect.arrayContaining([expect.objectContaining({ scaleMaxCapacity: 8 })]) } },
    },
    zeros: {
      from: { scaling: { up: [onCpu("busy", { cooldown: 60 })] } },
      args: { scaling: { up: [onCpu("busy", { cooldown: 0, threshold: 0, isEnabled: false })] } },
      sent: { group: { scaling: { up: [{ cooldown: 0, threshold: 0, isEnabled: false }] } } },
    },
  },
];
