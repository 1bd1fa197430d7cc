import { join } from "node:path";
import * as pulumi from "@pulumi/pulumi";
import execa from "execa";
import { bin } from "../../package.json";
import { Cluster, ClusterPolicy } from "../../src/index.js";
import { SMALL_CLUSTER } from "../contract/subjects/compute.js";
import { emulated } from "../direct/index.js";
import { temporaryFolder } from "../engine/folders.js";
import { CHECKOUT, newStack, type Stack } from "../engine/index.js";

const service = emulated({ clock: "real" });

async function drift(stack: Stack, flags: string[], env = {}) {
  const args = [join(CHECKOUT, bin.plumbline), "drift", `--cwd=${stack.folder}`, ...flags];
  return execa(process.execPath, args, { env: await stack.env(env), extendEnv: false, reject: false });
}

test("it reads a real stack's state, masks its secrets, and changes neither the state nor the service", async () => {
  const stack = await newStack(service);
  await stack.up(() => void new Cluster("etl", { ...SMALL_CLUSTER, sparkEnvVars: { A: pulumi.secret("hunter2") } }));
  expect(await drift(stack, ["--stack=test"])).toMatchObject({
    exitCode: 0,
    stdout: "1 resource: all as declared.",
    stderr: "",
  });
  service.cluster("etl").edit({ autotermination_minutes: 60, spark_env_vars: { A: "hunter3" } });
  const before = stack.stateText();
  service.clearLog();

  const { exitCode, stdout } = await drift(stack, ["--stack=test", "--json"]);

  expect(JSON.parse(stdout).resources).toMatchObject([
    {
      name: "etl",
      findings: [
        { kind: "drift", path: "autoterminationMinutes", live: 60, effect: "restart" },
        { kind: "drift", path: "sparkEnvVars.A", declared: "[secret]", live: "[secret]" },
      ],
    },
  ]);
  expect({ exitCode, writes: service.writes(), state: stack.stateText() }).toEqual({
    exitCode: 2,
    writes: [],
    state: before,
  });
});

test("a missing stack, project, CLI or passphrase gives one line with the fix", async () => {
  const stack = await newStack(service);
  const withPassphrase = {
    cwd: stack.folder,
    env: await stack.env({ PULUMI_CONFIG_PASSPHRASE: "right" }),
    extendEnv: false,
  };
  await execa("pulumi", ["stack", "init", "locked", "--no-select"], withPassphrase);
  await execa("pulumi", ["config", "set", "--secret", "--stack=locked", "a", "b"], withPassphrase);

  for (const [flags, env, fix] of [
    [["--stack=nope"], {}, "pulumi stack ls"],
    [[], {}, "No stack is selected. Pass --stack"],
    [["--stack=test", `--cwd=${temporaryFolder()}`], {}, "the folder that holds Pulumi.yaml"],
    [["--stack=test"], { PATH: temporaryFolder() }, "`pulumi` is not on the PATH. Install it"],
    [["--stack=locked"], {}, "Set PULUMI_CONFIG_PASSPHRASE or"],
    [["--stack=locked"], { PULUMI_CONFIG_PASSPHRASE: "wrong" }, "passphrase is wrong"],
  ] as const) {
    const { exitCode, stdout, stderr } = await drift(stack, [...flags], env);
    expect([exitCode, stdout, stderr.split("\n")]).toEqual([1, "", [expect.stringContaining(fix)]]);
  }
});

test("the first preview holds a cluster against a policy that has no id yet", async () => {
  const { warnings } = await (
    await newStack(service)
  ).preview(() => {
    const policy = new ClusterPolicy("small", { definition: { num_workers: { type: "fixed", value: 7 } } });
    new Cluster("etl", { ...SMALL_CLUSTER, policy });
  });

  expect(warnings).toEqual([
    expect.stringContaining('Cluster "etl" breaks ClusterPolicy "small": numWorkers must be 7'),
  ]);
});
