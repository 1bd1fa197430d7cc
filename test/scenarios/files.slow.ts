import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as pulumi from "@pulumi/pulumi";
import { Cluster, Directory, InstancePool, Job, Notebook, Permissions, WorkspaceFile } from "../../src/index.js";
import { emulated } from "../direct/index.js";
import { newStack, temporaryFolder } from "../engine/index.js";

const service = emulated({ clock: "real" });
const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");
const IMPORT = "POST /api/2.0/workspace/import";

test("code is uploaded when it changes, restarts what depends on it, and stays out of state", async () => {
  const source = join(temporaryFolder(), "setup.sh");
  const program = (password: string, seed: string) => () => {
    const directory = new Directory("etl", { path: "/etl" });
    const at = (name: string) => pulumi.interpolate`${directory.path}/${name}`;
    const setup = new WorkspaceFile("setup", { path: at("setup.sh"), source });
    new WorkspaceFile("login", { path: at("login"), content: pulumi.secret(password) });
    const scratch = new Notebook(
      "scratch",
      { path: at("scratch"), content: seed, language: "SQL" },
      { ignoreChanges: ["content"] },
    );
    const cluster = new Cluster("etl", {
      sparkVersion: "15.4.x-scala2.12",
      nodeTypeId: "i3.xlarge",
      numWorkers: 1,
      autoterminationMinutes: 20,
      restartOn: setup.contentHash,
    });
    const accessControls = (permissionLevel: string) => [{ groupName: "users", permissionLevel }];
    new Permissions("folder", { directory, accessControls: accessControls("CAN_READ") });
    new Permissions("scratch", { notebook: scratch, accessControls: accessControls("CAN_EDIT") });
    new Permissions("cluster", { cluster, accessControls: accessControls("CAN_RESTART") });
    const job = new Job("nightly", {
      tasks: [{ taskKey: "a", notebookTask: { notebookPath: scratch.workspacePath } }],
    });
    new Permissions("job", { job, accessControls: accessControls("CAN_VIEW") });
    const instancePool = new InstancePool("warm", { nodeTypeId: "i3.xlarge" });
    new Permissions("pool", { instancePool, accessControls: accessControls("CAN_ATTACH_TO") });
    return { hash: setup.contentHash, workspacePath: setup.workspacePath, url: scratch.url };
  };
  const stack = await newStack(service);
  writeFileSync(source, "echo one");

  const { outputs } = await stack.up(program("first-password", "SELECT 'seeded'"));
  expect(outputs).toEqual({
    hash: sha256("echo one"),
    workspacePath: "/Workspace/etl/setup.sh",
    url: `${service.url}/editor/notebooks/${service.objectAt("/etl/scratch").id}`,
  });
  expect(service.grantsAt("/etl").levels).toEqual({ users: "CAN_READ" });
  expect(service.grantsOn("clusters", service.cluster("etl").id).levels).toMatchObject({ users: "CAN_RESTART" });
  expect(service.grantsOn("jobs", service.job("nightly").id).levels).toEqual({
    "deployer@example.com": "IS_OWNER",
    users: "CAN_VIEW",
  });
  expect(service.grantsOn("instance-pools", service.pool("warm").id).levels).toMatchObject({ users: "CAN_ATTACH_TO" });

  service.objectAt("/etl/scratch").edit("SELECT 'by hand'");
  writeFileSync(source, "echo two");
  const changed = program("second-password", "SELECT 'seeded anew'");
  const preview = await stack.preview(changed);
  expect(preview.changes).toEqual({ setup: "update", login: "update", "Cluster:etl": "update" });
  expect(preview.warnings).toEqual([expect.stringContaining("restarts if it is running: restartOn changed")]);

  const { writes } = await stack.up(changed, { refresh: true });
  expect(writes.sort()).toEqual([IMPORT, IMPORT, "POST /api/2.1/clusters/restart"]);
  expect(service.objectAt("/etl/login").content.toString()).toBe("second-password");
  for (const hidden of ["-password", "seeded", sha256("second-password")])
    expect(stack.stateText()).not.toContain(hidden);

  await stack.up(changed, { replace: "Notebook:scratch" });
  expect(service.objectAt("/etl/scratch").content.toString()).toContain("seeded anew");
  expect(service.grantsAt("/etl/scratch").levels).toEqual({ users: "CAN_EDIT" });
  await stack.expectQuiet(changed);

  expect(await stack.destroy()).toMatchObject({ warnings: [] });
  expect(service.paths()).toEqual([]);
});
