import * as pulumi from "@pulumi/pulumi";
import { type CapacitySchedule, describeSchedule, Elastigroup } from "pulumi-plumbline";

const config = new pulumi.Config();

const capacitySchedule: CapacitySchedule = {
  timeZone: config.get("timeZone") ?? "Europe/Berlin",
  windows: [
    { days: "Mon-Fri", from: "07:00", to: "20:00", capacity: { minimum: 2, target: 2, maximum: 4 } },
    { days: "Sat", from: "09:00", to: "13:00", capacity: { minimum: 1, target: 1, maximum: 1 } },
  ],
  otherwise: { minimum: 0, target: 0, maximum: 0 },
  closedOn: ["2030-10-03", "2030-12-24..2031-01-01"],
};
console.log(describeSchedule(capacitySchedule));

const workers = new Elastigroup("workers", {
  region: config.require("region"),
  capacitySchedule,
  strategy: { risk: 100, fallbackToOd: true },
  compute: {
    product: "Linux/UNIX",
    subnetIds: config.requireObject<string[]>("subnetIds"),
    instanceTypes: { ondemand: "m6i.large", spot: ["m6i.large", "m6a.large", "m5.large"] },
    launchSpecification: {
      imageId: config.require("imageId"),
      securityGroupIds: config.requireObject<string[]>("securityGroupIds"),
      tags: [{ tagKey: "team", tagValue: "data" }],
    },
  },
  // A new image replaces the running instances, half of them at a time. At night there are none to replace.
  roll: { batchSizePercentage: 50, gracePeriod: 300 },
});

export const groupId = workers.groupId;
