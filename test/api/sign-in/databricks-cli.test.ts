import { accountClient } from "../../../src/api/databricks";
import { serve } from "../server";
import { failureOf, fakeCommand, runtimeWith, save, saveProfiles } from "../setting";
import { callWorkspace, LIST, signaturesAt } from "./calls";

const prints = (token) => `echo '{"access_token": "'"${token}"'", "expiry": "2030-01-01T02:00:00.123456789+01:00"}'`;

test("one run of the CLI is shared by every caller until its token is near its end", async () => {
  const server = await serve();
  const runs = fakeCommand("databricks", prints("mine"));
  const runtime = runtimeWith({ DATABRICKS_HOST: server.url });

  await Promise.all([1, 2, 3].map(() => callWorkspace(runtime)));
  expect(runs()).toEqual([`auth token --host ${server.url}`]);
  runtime.clock.advance(55 * 60_000);
  await callWorkspace(runtime);

  expect(runs()).toHaveLength(2);
  expect(new Set(signaturesAt(server))).toEqual(new Set(["Bearer mine"]));
});

test("the CLI is asked by the host's profile, whose name stays text, or for an account by its id", async () => {
  const [workspace, account] = [await serve(), await serve()];
  const runs = fakeCommand("databricks", prints("$#"));
  saveProfiles(`[my $HOME; x]\nhost = ${workspace.url}\nauth_type = databricks-cli`);

  await callWorkspace(runtimeWith(), { host: workspace.url });
  await accountClient(runtimeWith(), { host: account.url, accountId: "a1" }).send(LIST);

  expect(runs()).toEqual(["auth token --profile my $HOME; x", `auth token --host ${account.url} --account-id a1`]);
  expect(signaturesAt(workspace)).toEqual(["Bearer 4"]);
});

test("settings for another host do not steer the CLI to that host's token", async () => {
  const server = await serve();
  const runs = fakeCommand("databricks", prints("[$DATABRICKS_HOST$DATABRICKS_CONFIG_PROFILE]"));
  saveProfiles("[other]\nhost = other.test\nauth_type = databricks-cli");

  await callWorkspace(runtimeWith({ DATABRICKS_HOST: "other.test", DATABRICKS_CONFIG_PROFILE: "other" }), {
    host: server.url,
  });

  expect([runs(), signaturesAt(server)]).toEqual([[`auth token --host ${server.url}`], ["Bearer []"]]);
});

test("the CLI and its file of profiles may be elsewhere", async () => {
  const server = await serve();
  save("tools/dbx", `#!/bin/sh\n${prints("$DATABRICKS_CONFIG_FILE")}`, 0o700);
  const file = save("profiles", `[DEFAULT]\nhost = ${server.url}`);
  await callWorkspace(runtimeWith({ DATABRICKS_CLI_PATH: "~/tools/dbx" }, { "databricks:configFile": "~/profiles" }));
  expect(signaturesAt(server)).toEqual([`Bearer ${file}`]);
});

test.each([
  ["is missing", undefined, "`databricks` is not installed, or not on the PATH"],
  ["fails", "echo SECRET; exit 3", "failed (exit code 3). Run `databricks auth login --host"],
  ["prints something else", "echo SECRET", "printed something other than a token"],
  ["waits for input", "read answer || exit 4", "failed (exit code 4)"],
  ["hangs", "exec /bin/sleep 60", "gave no token in 1 s"],
])("a CLI that %s gives a reason", async (_what, script, reason) => {
  if (script) fakeCommand("databricks", script);
  const runtime = runtimeWith({}, { "plumbline:httpTimeoutSeconds": "1" });
  const { message } = await failureOf(callWorkspace(runtime, { host: (await serve()).url }));
  expect(message).toContain(reason);
  expect(message).not.toMatch(/\bSECRET/);
});
