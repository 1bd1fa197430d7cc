import _ from "lodash";
import { Elastigroup } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { computeWith, GROUP, inOrder, START_ROLL, STOP_ROLL } from "../../providers/spot/groups.js";

const service = emulated();

const program = (imageId: string) => () => {
  const compute = computeWith({ imageId });
  new Elastigroup("workers", { ...GROUP, compute, roll: { batchSizePercentage: 50 } });
};

test("preview names the field that rolls, a failed roll gives its reason, and the next shows its progress", async () => {
  const stack = await newStack(service);
  await stack.up(program("ami-1"));
  const group = service.elastigroup("workers");
  service.clock.advance(service.durations.spotInstanceLaunch);

  expect(await stack.preview(program("ami-2"), { env: { SPOTINST_TOKEN: undefined } })).toMatchObject({
    changes: { workers: "update" },
    warnings: [
      'Elastigroup "workers" rolls its instances, if it has any: compute.launchSpecification.imageId changed.',
    ],
    requests: [],
  });

  // One batch ends before each look at a roll.
  const before = () => service.clock.advance(service.durations.spotRollBatch);
  service.inject({ method: "GET", path: /\/roll\/sbgd-/, times: Infinity, fault: { before } });

  group.failRoll("i-1 failed its health check");
  const { errors } = await stack.failing.up(program("ami-2"));
  expect(errors.join("\n")).toMatch(/Its roll sbgd-\w+ failed at 0%: .*i-1 failed its health check\./);

  const { writes, statuses } = await stack.up(program("ami-2"));
  expect(writes).toEqual(inOrder(STOP_ROLL, START_ROLL));
  expect(statuses).toContainEqual(expect.stringMatching(/roll sbgd-\w+: 50%/));
  expect(group.rolls).toEqual(["stopped", "finished"]);
  expect(_.map(group.instances, "imageId")).toEqual(["ami-2", "ami-2"]);
});
