import _ from "lodash";
import { Elastigroup } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { computeWith, GROUP, inOrder, START_ROLL, STOP_ROLL, UPDATE } from "../../providers/spot/groups.js";
import { cluster } from "../compute/setting.js";
import { interrupted, killProvider } from "./interrupt.js";

const service = emulated({ clock: "real" });

test("a roll is made after a kill before it, and is stopped and repeated if it fails after a kill", async () => {
  const program = (imageId: string) => () =>
    void new Elastigroup("workers", { ...GROUP, compute: computeWith({ imageId }), roll: { batchSizePercentage: 50 } });
  const stack = await newStack(service);
  await stack.up(program("ami-1"));
  const group = service.elastigroup("workers");
  const killedAt = (path: string) =>
    interrupted(service, { method: "PUT", path }, killProvider, (options) =>
      stack.failing.up(program("ami-2"), options),
    );

  expect((await killedAt(`/aws/ec2/group/${group.id}`)).writes).toEqual(inOrder(UPDATE));
  group.failRoll();
  expect((await killedAt(`/aws/ec2/group/${group.id}/roll`)).writes).toEqual(inOrder(START_ROLL));
  const { writes, warnings } = await stack.up(program("ami-2"));

  expect(warnings).toContainEqual(expect.stringContaining("rolls its instances"));
  expect(writes).toEqual(inOrder(STOP_ROLL, START_ROLL));
  expect([group.rolls, _.map(group.instances, "imageId")]).toEqual([
    ["stopped", "finished"],
    ["ami-2", "ami-2"],
  ]);
});

test("a restart that fails after a kill is reported, and the deploy after that starts the cluster", async () => {
  const destination = "/Volumes/main/setup/init.sh";
  const scripted = () => void cluster("etl", { initScripts: [{ volumes: { destination } }] });
  const stack = await newStack(service);
  await stack.up(() => void cluster("etl"));
  const undo = service.failInitScript(destination);
  await interrupted(service, "/api/2.1/clusters/edit", killProvider, (options) => stack.failing.up(scripted, options));

  const { errors, writes } = await stack.failing.up(scripted);
  expect([errors[0], writes]).toEqual([expect.stringContaining("INIT_SCRIPT_FAILURE"), []]);

  undo();
  expect((await stack.up(scripted)).writes).toEqual(["POST /api/2.1/clusters/start"]);
  expect(service.cluster("etl")).toMatchObject({ state: "RUNNING", restarts: 1 });
});
