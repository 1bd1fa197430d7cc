import * as pulumi from "@pulumi/pulumi";
import { Elastigroup } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { DAY, GROUP, monday, NIGHTLY, OFF, officeHours } from "../../providers/spot/groups.js";
import { sent } from "../../providers/spot/setting.js";

const service = emulated({ clock: "real" });

const workers = (description: string) => () =>
  void new Elastigroup("workers", { ...GROUP, scheduling: NIGHTLY, description });

test("a group scales to zero at night, and a deploy at night leaves it there", async () => {
  service.clock.set(monday("12:00"));
  const stack = await newStack(service);
  const zeros = { scaleMinCapacity: 0, scaleTargetCapacity: 0, scaleMaxCapacity: 0 };
  const scheduled = { capacity: DAY, scheduling: { tasks: [zeros, { scaleTargetCapacity: 2 }] } };
  expect(sent(await stack.up(workers("old")))).toMatchObject([scheduled]);
  const group = service.elastigroup("workers");
  expect(group.fields).toMatchObject(scheduled);

  service.clock.set(monday("23:00"));
  expect(group.capacity).toEqual(OFF);
  const result = await stack.up(workers("new"), { refresh: true });
  expect([sent(result), result.warnings]).toEqual([[{ description: "new" }], []]);
  expect(group).toMatchObject({ capacity: OFF, instances: [] });

  const { changes, warnings } = await stack.refresh();
  expect({ changes, warnings }).toEqual({ changes: {}, warnings: [] });
  expect(stack.resource("workers").outputs.drift).toEqual([]);

  service.clock.set("2030-01-08T07:00:00Z");
  expect(group.capacity).toEqual(DAY);
});

test("the tasks of a secret schedule reach Spot, and are encrypted in state", async () => {
  const stack = await newStack(service);
  await stack.up(() => void new Elastigroup("workers", { ...GROUP, capacitySchedule: pulumi.secret(officeHours()) }));
  expect(JSON.stringify(service.elastigroup("workers").fields)).toContain("* 3-10");
  expect(stack.stateText()).not.toContain("* 3-10");
});
