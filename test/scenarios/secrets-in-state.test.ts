import * as pulumi from "@pulumi/pulumi";
import { Directory, SecretScope } from "../../src/index.js";
import { emulated } from "../direct/index.js";
import { newStack } from "../engine/index.js";
import { cluster } from "./compute/setting.js";

const service = emulated({ clock: "real" });

test("a Docker password in extra, and a secret name whose edit is deferred, stay encrypted", async () => {
  const extra = { docker_image: { url: "etl:1", basic_auth: { username: "ci", password: "hunter2-docker" } } };
  const program = (name: string) => () => {
    cluster("etl", { clusterName: pulumi.secret(name), restartPolicy: "defer", extra });
    cluster("from-output", { extra: pulumi.output(extra) });
  };
  const stack = await newStack(service);

  await stack.up(program("hunter2-old"));
  expect(stack.stateText()).not.toContain("hunter2");
  expect((await stack.up(program("hunter2-new"))).writes).toEqual([]);
  await stack.refresh();

  expect(stack.resource("etl").outputs.defaultTags).toMatchObject({ ClusterName: "hunter2-old" });
  expect(stack.stateText()).not.toContain("hunter2");
});

test("preview warns of a secret path and a secret scope name, which become ids", async () => {
  const stack = await newStack(service);

  const { warnings, output } = await stack.preview(() => {
    new Directory("team", { path: pulumi.secret("/hunter2") });
    new SecretScope("vault", { name: pulumi.secret("hunter2") });
  });

  expect(warnings.sort()).toEqual([
    expect.stringMatching(/^Directory "team" has a secret in path, which becomes part of its id/),
    expect.stringMatching(/^SecretScope "vault" has a secret in name, which becomes part of its id/),
  ]);
  expect(output).not.toContain("hunter2");
});

test('a secret name that ignoreChanges: ["*"] keeps stays encrypted once the program drops it', async () => {
  const program = (args: object) => () => void cluster("etl", args, { ignoreChanges: ["*"] });
  const stack = await newStack(service);
  await stack.up(program({ clusterName: pulumi.secret("hunter2") }));

  expect((await stack.up(program({}))).changes).toEqual({});
  await stack.refresh();

  expect(stack.stateText()).not.toContain("hunter2");
});
