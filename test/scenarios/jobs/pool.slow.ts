import _ from "lodash";
import { Cluster, InstancePool, Job, Permissions } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { task } from "../../providers/jobs/setting.js";

const service = emulated({ clock: "real" });

const program = (nodeTypeId: string) => () => {
  const instancePool = new InstancePool("workers", { nodeTypeId });
  const spec = { sparkVersion: "16.4.x-scala2.12", instancePool, numWorkers: 2 };
  for (const name of ["running", "stopped"]) new Cluster(name, { ...spec, autoterminationMinutes: 20 });
  new Job("etl", { tasks: [task("load", { newCluster: spec })] });
  new Permissions("use", { instancePool, accessControls: [{ groupName: "users", permissionLevel: "CAN_ATTACH_TO" }] });
};

test("a pool is replaced under its own name, and its clusters, jobs and grants move to the new one", async () => {
  const stack = await newStack(service);
  await stack.up(program("m5d.large"));
  service.cluster("stopped").stop();
  const ids = () => _.map([...service.clusters(), ...service.jobs()], "id");
  const [before, oldPool] = [ids(), service.pool("workers").id];

  const preview = await stack.preview(program("i3.xlarge"));
  expect(preview.changes).toMatchObject({ workers: "replace", running: "update", stopped: "update", etl: "update" });
  expect(preview.warnings.toSorted()).toEqual([
    expect.stringContaining('Cluster "running" restarts if it is running: instancePoolId is not known yet.'),
    expect.stringContaining('Cluster "stopped" restarts if it is running: instancePoolId is not known yet.'),
    'InstancePool "workers" will be replaced: nodeTypeId changed (a pool holds one kind of machine).',
    expect.stringContaining('Permissions "use" may be replaced: instancePoolId is not known yet'),
  ]);

  await stack.up(program("i3.xlarge"));
  const { id } = service.pool("workers");
  expect(id).not.toBe(oldPool);
  expect([ids(), service.pools().length]).toEqual([before, 1]);
  const moved = { instance_pool_id: id, driver_instance_pool_id: id, node_type_id: "i3.xlarge" };
  expect(service.cluster("running")).toMatchObject({ state: "RUNNING", restarts: 1, details: moved });
  expect(service.cluster("stopped")).toMatchObject({ state: "TERMINATED", starts: 0, details: moved });
  expect(service.job("etl").settings).toMatchObject({ tasks: [{ new_cluster: moved }] });
  expect(service.grantsOn("instance-pools", id).levels).toMatchObject({ users: "CAN_ATTACH_TO" });
  await stack.expectQuiet(program("i3.xlarge"));
});
