import { readFileSync } from "node:fs";
import { join } from "node:path";
import _ from "lodash";
import { emulated } from "../direct/index.js";
import { CHECKOUT, newStack } from "../engine/index.js";
import { DAY, inOrder, OFF, UPDATE } from "../providers/spot/groups.js";

const service = emulated({ clock: "real" });
const folder = join(CHECKOUT, "examples/office-hours");
const config = { region: "eu-central-1", imageId: "ami-1", subnetIds: '["subnet-1"]', securityGroupIds: '["sg-1"]' };

const HOUR = 3_600_000;
const SATURDAY = { minimum: 1, target: 1, maximum: 1 };
const asked = (day: number, hour: number) =>
  day < 5 && _.inRange(hour, 7, 20) ? DAY : day === 5 && _.inRange(hour, 9, 13) ? SATURDAY : OFF;

/** The group in the middle of each hour of the week that starts at this local midnight. */
function week(monday: string) {
  return _.times(7 * 24, (hour) => {
    service.clock.set(Date.parse(monday) + (hour + 0.5) * HOUR);
    const { capacity, instances } = service.elastigroup("workers");
    expect({ hour, capacity }).toEqual({ hour, capacity: asked(Math.floor(hour / 24), hour % 24) });
    return instances;
  }).flat();
}

test("the group keeps Berlin's office hours in winter and in summer, and runs the hours that the chart says", async () => {
  service.clock.set("2030-01-06T23:00:00+01:00");
  const stack = await newStack(service, { folder, config });
  const { infos, warnings, outputs } = await stack.up();
  expect({ warnings, outputs }).toEqual({ warnings: [], outputs: { groupId: service.elastigroup("workers").id } });

  const [, chart] = /```text\n(.*?)\n```/s.exec(readFileSync(join(folder, "README.md"), "utf8"));
  const linesOf = (text: string) => text.split("\n").map(_.trim);
  expect(infos.flatMap(linesOf)).toEqual(linesOf(chart));
  expect(chart).toContain(`${week("2030-01-07T00:00:00+01:00").length} instance-hours a week`);

  // It is Sunday night, so a new image wakes nothing and rolls nothing.
  const newImage = { config: { imageId: "ami-2" } };
  expect((await stack.up(undefined, newImage)).writes).toEqual(inOrder(UPDATE));
  expect(service.elastigroup("workers")).toMatchObject({ capacity: OFF, rolls: [] });

  expect(_.countBy(week("2030-07-01T00:00:00+02:00"), "imageId")).toEqual({ "ami-2": 134 });

  service.clock.set("2030-12-27T12:00:00+01:00");
  expect(service.elastigroup("workers").capacity).toEqual(OFF);
  await stack.expectQuiet(undefined, newImage);
  expect(week("2031-12-22T00:00:00+01:00")).toHaveLength(134);
});
