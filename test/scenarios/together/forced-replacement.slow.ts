import type * as pulumi from "@pulumi/pulumi";
import _ from "lodash";
import {
  AzureWorkspace,
  ClusterPolicy,
  Elastigroup,
  InstancePool,
  Job,
  SecretScope,
  WorkspaceFile,
} from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { GROUP } from "../../providers/spot/groups.js";

const service = emulated({ clock: "real" });

const tasks = [{ taskKey: "load", notebookTask: { notebookPath: "/etl/load" } }];
const FORCED = /would be destroyed and made again, because that is forced \(by --replace/;

test("an imported job outlives every way of forcing a replacement", async () => {
  const { id } = service.addJob({
    name: "etl",
    tasks: [{ task_key: "load", notebook_task: { notebook_path: "/etl/load" } }],
  });
  const program =
    (options: (scope: SecretScope) => pulumi.CustomResourceOptions = () => ({})) =>
    () => {
      const scope = new SecretScope("app");
      const usual = { import: id, replacementTrigger: "one", replaceWith: [scope], deleteBeforeReplace: true };
      new Job("etl", { tasks }, { ...usual, ...options(scope) });
    };
  const stack = await newStack(service);
  await stack.up(program());
  const refused = { errors: expect.arrayContaining([expect.stringMatching(FORCED)]) };

  expect(await stack.failing.preview(program(), { replace: "etl" })).toMatchObject(refused);
  expect(await stack.failing.up(program(), { replace: "etl" })).toMatchObject({ ...refused, writes: [] });
  expect(await stack.failing.up(program(() => ({ replacementTrigger: "two" })))).toMatchObject(refused);
  expect(await stack.up(program(), { replace: "app" })).toMatchObject({
    steps: { app: "replace", etl: "same" },
    warnings: expect.arrayContaining([
      expect.stringContaining("is not replaced along with what its replaceWith names"),
    ]),
  });
  const deletedWith = program((scope) => ({ deletedWith: scope }));
  expect(await stack.failing.up(deletedWith, { replace: "app" })).toMatchObject(refused);
  await stack.cli(["state", "taint", "--yes", stack.resource("etl").urn]);
  expect(await stack.failing.up(program())).toMatchObject(refused);

  expect(_.map(service.jobs(), "id")).toEqual([id]);
});

test("--replace makes a new object, first where its name allows, and also with ifExists", async () => {
  const program = () => {
    new Elastigroup("workers", { ...GROUP, ifExists: "adopt" });
    new Job("etl", { tasks });
    new InstancePool("warm", { nodeTypeId: "i3.xlarge" });
    new ClusterPolicy("small", { definition: {}, ifExists: "adopt" });
    new WorkspaceFile("setup", { path: "/etl/setup.sh", content: "true" });
  };
  const ids = () => [
    ...[service.elastigroups(), service.jobs(), service.pools()].map((all) => _.map(all, "id").join()),
    service.policy("small").id,
    service.objectAt("/etl/setup.sh").id,
  ];
  const stack = await newStack(service);
  await stack.up(program);
  const before = ids();

  const { writes } = await stack.up(program, { replace: ["workers", "etl", "warm", "small", "setup"] });

  expect(ids().filter((id) => before.some((old) => id.includes(old)))).toEqual([]);
  const order = (part: string) =>
    writes
      .filter((write) => write.includes(part))
      .map((write) => /create|delete/.exec(write)?.[0] ?? write.split(" ")[0]);
  expect(order("/jobs/")).toEqual(["create", "delete"]);
  expect(order("/aws/ec2/")).toEqual(["POST", "DELETE"]);
  expect(order("/instance-pools/")).toEqual(["delete", "create"]);
  await stack.expectQuiet(program);
});

test("--replace of a workspace needs allowReplace, and then replaces it", async () => {
  const program = (allowReplace: boolean) => () =>
    void new AzureWorkspace("analytics", {
      resourceGroupName: "data",
      location: "westeurope",
      ifExists: "adopt",
      allowReplace,
    });
  const stack = await newStack(service, { env: service.azureEnv });
  await stack.up(program(false));
  const { workspaceId } = service.azure.workspace("analytics");

  expect(await stack.failing.up(program(false), { replace: "analytics" })).toMatchObject({
    errors: expect.arrayContaining([expect.stringMatching(FORCED)]),
    writes: [],
  });
  await stack.up(program(true), { replace: "analytics" });
  expect(service.azure.workspace("analytics").workspaceId).not.toBe(workspaceId);

  // What a refresh finds gone is a create, and no forced replacement.
  service.azure.workspace("analytics").delete();
  await stack.up(program(false), { refresh: true });
});
