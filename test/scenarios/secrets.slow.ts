import { inspect } from "node:util";
import * as pulumi from "@pulumi/pulumi";
import type { ClusterArgs } from "../../src/index.js";
import { emulated } from "../direct/index.js";
import { newStack, type Result, type Stack } from "../engine/index.js";
import { cluster } from "./compute/setting.js";

const service = emulated({ clock: "real" });
const IN_MAP = "hunter2-in-a-map";
const IN_LIST = "hunter2-in-a-list";
const program = (args: ClusterArgs) => () => void cluster("etl", args);
const nested = () => ({
  sparkEnvVars: { PASSWORD: pulumi.secret(IN_MAP), STAGE: "prod" },
  sshPublicKeys: ["ssh-rsa plain", pulumi.secret(`ssh-rsa ${IN_LIST}`)],
});

function expectHidden(stack: Stack, { output, warnings, errors, infos }: Result<unknown>): void {
  expect([stack.stateText(), output, ...warnings, ...errors, ...infos].join("\n")).not.toContain("hunter2");
}

test("nested secrets stay hidden as they go missing, come back, and wait to be removed", async () => {
  const stack = await newStack(service);
  expectHidden(stack, await stack.up(() => program(nested())()));
  const etl = service.cluster("etl");
  const deployed = { spark_env_vars: { PASSWORD: IN_MAP }, ssh_public_keys: ["ssh-rsa plain", `ssh-rsa ${IN_LIST}`] };
  expect(etl.details).toMatchObject(deployed);

  etl.edit({ spark_env_vars: { PASSWORD: null }, ssh_public_keys: null });
  const missing = await stack.refresh();
  expect(missing.warnings).toEqual([expect.stringContaining("has drifted")]);
  expectHidden(stack, missing);
  etl.edit(deployed);
  expectHidden(stack, await stack.refresh());

  const without = program({ restartPolicy: "defer" });
  const deferred = await stack.up(without, { args: ["--diff"] });
  expect(deferred.writes).toEqual([]);
  expectHidden(stack, deferred);
  expectHidden(stack, await stack.up(without, { refresh: true }));
  // The hash of a guessable secret gives it away.
  expect(stack.resource("etl").outputs.drift).toContainEqual(expect.objectContaining({ hash: expect.any(String) }));
  expect(stack.stateText()).not.toContain('"hash"');

  etl.stop();
  const removed = await stack.up(without, { refresh: true });
  expect(removed.writes).toEqual(["POST /api/2.1/clusters/edit"]);
  expect(inspect(etl.details)).not.toContain("hunter2");
  expectHidden(stack, removed);
  expect(stack.resource("etl").outputs.drift).toEqual([]);
  await stack.expectQuiet(without);
});

test("a secret that a policy's error echoes is scrubbed", async () => {
  const { id: policyId } = service.addPolicy({
    name: "strict",
    definition: { "spark_env_vars.PASSWORD": { type: "allowlist", values: ["none"] } },
  });
  const stack = await newStack(service);
  const refused = await stack.failing.up(() => program({ ...nested(), policyId })());
  expect(refused.errors[0]).toMatch(/PASSWORD.*\[secret\]/);
  expectHidden(stack, refused);
});

test("a plain value that is later marked secret leaves the state, with no write", async () => {
  const stack = await newStack(service);
  await stack.up(program({ sparkEnvVars: { PASSWORD: IN_MAP } }));
  const marked = await stack.up(() => program({ sparkEnvVars: { PASSWORD: pulumi.secret(IN_MAP) } })());
  expect(marked).toMatchObject({ changes: { etl: "update" }, writes: [] });
  expectHidden(stack, marked);
});
