import { Runtime } from "../../src/api/runtime.js";
import { formatFindings } from "../../src/cli/doctor/findings.js";
import { examineDatabricks } from "../../src/cli/doctor/sign-in.js";
import { examineVersions } from "../../src/cli/doctor/versions.js";
import { startEmulator } from "../../src/emulator/index.js";
import { emulated } from "../direct/index.js";
import { commandLine } from "./command-line.js";

const service = emulated({ clock: "real" });
const { machine, plumbline } = commandLine(service);

test("says where, how, why and as whom, with a stack's config first, and prints no secret", async () => {
  const config = {
    "databricks:clientId": { value: service.clientId },
    "databricks:clientSecret": { value: service.clientSecret, secret: true },
  };
  const env = { ...machine({ config }), ...service.env };
  const [plain, ofStack] = [await plumbline("doctor", env), await plumbline("doctor --stack dev", env)];

  expect([plain.exitCode, ofStack.exitCode]).toEqual([0, 0]);
  expect(plain.stdout).toContain(`${service.url}, from DATABRICKS_HOST`);
  expect(plain.stdout).toMatch(/Sign-in +pat, from DATABRICKS_TOKEN[^]*ok +Signed in as +deployer@example.com/);
  expect(ofStack.stdout).toMatch(/Sign-in +oauth-m2m, from databricks:client/);
  expect(ofStack.stdout).toMatch(new RegExp(`ok +Signed in as +${service.clientId}`));
  for (const secret of [service.clientSecret, env.DATABRICKS_TOKEN])
    expect(plain.stdout + ofStack.stdout).not.toContain(secret);
  expect(service.writes()).toEqual([]);
});

test("finds a fault in no settings, a refused token and a host that is down", async () => {
  const gone = await startEmulator();
  await gone.close();
  for (const [settings, fault] of [
    [{}, /fault +Workspace +No Databricks workspace is given/],
    [{ DATABRICKS_HOST: service.url }, /fault +Signed in as +Found no credentials/],
    [{ DATABRICKS_HOST: service.url, DATABRICKS_TOKEN: "wrong-token" }, /fault +Signed in as .*403/],
    [{ DATABRICKS_HOST: gone.url, DATABRICKS_TOKEN: "wrong-token" }, /fault +Signed in as .*ECONNREFUSED/],
  ]) {
    const { exitCode, stdout } = await plumbline("doctor", { ...machine(), ...settings });
    expect([exitCode, stdout]).toEqual([1, expect.stringMatching(fault)]);
    expect(stdout).not.toContain("wrong-token");
  }
});

test.each([
  ["oauth", /fault +Account sign-in +Cannot use DATABRICKS_AUTH_TYPE/],
  ["oauth-m2m", /fault +Account sign-in [^]*DATABRICKS_CLIENT_SECRET are not set/],
])("finds a fault in an account that stands alone and cannot be signed in to by %s", async (type, fault) => {
  const env = { ...machine(), DATABRICKS_ACCOUNT_ID: service.accountId, DATABRICKS_AUTH_TYPE: type };
  expect(formatFindings(await examineDatabricks(new Runtime({ env })))).toMatch(fault);
});

test("judges the versions of Node, the CLI and the program's packages", async () => {
  const sdk = JSON.stringify({ version: "3.260.0", engines: { node: ">=22" } });
  const env = machine({ cli: "v3.100.0", files: { "node_modules/@pulumi/pulumi/package.json": sdk } });
  const findings = await examineVersions(new Runtime({ env }), { node: "18.20.0", folder: env.HOME });

  expect(findings.map(({ verdict, text }) => `${verdict} ${text}`)).toEqual([
    expect.stringMatching(/^fault 18.20.0 is not supported. Install a version in >=20/),
    expect.stringMatching(/^fault 3.100.0 is not supported/),
    expect.stringMatching(/^fault 3.260.0 needs Node >=22/),
    expect.stringMatching(/^fault is not installed in .*npm install pulumi-plumbline/),
  ]);
});

test("examines Azure too, and ends with 0 on a note and with 1 on a fault there", async () => {
  const env = { ...machine(), ...service.env, ...service.azureEnv };
  const good = await plumbline("doctor", env);
  const bad = await plumbline("doctor", { ...env, ARM_CLIENT_SECRET: "wrong-secret" });

  expect([good.exitCode, good.stdout]).toEqual([0, expect.stringMatching(/note +Metastore[^]*ok +Azure subscription/)]);
  expect([bad.exitCode, bad.stdout]).toEqual([1, expect.stringMatching(/fault +Azure token/)]);
});
