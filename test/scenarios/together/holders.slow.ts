import * as pulumi from "@pulumi/pulumi";
import { Directory, Notebook, Permissions, Secret, SecretAcl, SecretScope } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";

const service = emulated({ clock: "real" });

test("what a scope held is named in preview, and put back by the next deploy if --target left it out", async () => {
  const program = () => {
    const secretScope = new SecretScope("app");
    new Secret("password", { secretScope, stringValue: "hunter2-hunter2" }, { protect: true });
    new SecretAcl("readers", { scope: "app", principal: "users", permission: "READ" }, { dependsOn: secretScope });
  };
  const stack = await newStack(service);
  await stack.up(program);

  expect(await stack.preview(program, { replace: "app" })).toMatchObject({
    changes: { app: "replace", password: "update", readers: "update" },
    warnings: expect.arrayContaining([
      'Secret "password" is put back, as SecretScope "app" is made again.',
      'SecretAcl "readers" is put back, as SecretScope "app" is made again.',
    ]),
  });
  const { warnings } = await stack.up(program, { replace: "app", target: "app" });
  expect(warnings).toEqual([expect.stringContaining("its secrets and ACLs go with it")]);
  expect(service.secretScope("app").secrets).toEqual({});

  await stack.up(program);
  expect(service.secretScope("app")).toMatchObject({
    secrets: { password: "hunter2-hunter2" },
    acls: { users: "READ" },
  });
  expect((await stack.up(program)).changes).toEqual({});
  expect(stack.stateText()).not.toContain("hunter2");
});

test("grants that a failed deploy did not put back on a new notebook come with the next", async () => {
  const program = () => {
    const notebook = new Notebook("report", { path: "/etl/report", content: "SELECT 1", language: "SQL" });
    new Permissions("readers", { notebook, accessControls: [{ groupName: "users", permissionLevel: "CAN_READ" }] });
  };
  const stack = await newStack(service);
  await stack.up(program);

  service.inject({ path: /permissions/, fault: { status: 400 } });
  await stack.failing.up(program, { replace: "report" });
  expect(service.grantsAt("/etl/report").levels).toEqual({});

  await stack.up(program);
  expect(service.grantsAt("/etl/report").levels).toEqual({ users: "CAN_READ" });
});

test.each([
  ["--target", { target: "team" }, {}],
  ["deleteBeforeReplace", {}, { deleteBeforeReplace: true }],
])("a directory that is replaced under %s keeps a declared notebook", async (_way, flags, options) => {
  const program = (path: string) => () => {
    const directory = new Directory("team", { path, deleteRecursive: true }, options);
    const inOldPlace = directory.id.apply(() => "/old/report");
    new Notebook("report", { path: inOldPlace, content: "SELECT 1", language: "SQL" }, { protect: true });
  };
  const stack = await newStack(service);
  await stack.up(program("/old"));

  const { warnings } = await stack.up(program("/new"), flags);

  expect(warnings).toContain('Directory "team" stays with all that it holds, as Notebook "report" needs it.');
  expect(service.paths()).toEqual(["/new", "/old", "/old/report"]);
});

test("a directory that moves with what it declares takes the old one along", async () => {
  const program = (path: string) => () => {
    const directory = new Directory("team", { path, deleteRecursive: true });
    new Notebook("a", { path: pulumi.interpolate`${directory.path}/a`, content: "SELECT 1", language: "SQL" });
    new Notebook("b", { path: `${path}/b`, content: "SELECT 1", language: "SQL" });
  };
  const stack = await newStack(service);
  await stack.up(program("/old"));
  service.addFile("/old/scratch");

  await stack.up(program("/new"));

  expect(service.paths()).toEqual(["/new", "/new/a", "/new/b"]);
});
