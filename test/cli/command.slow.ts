import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import execa from "execa";
import { bin, version } from "../../package.json";
import { Runtime } from "../../src/api/runtime.js";
import { formatFindings } from "../../src/cli/doctor/findings.js";
import { examineDatabricks } from "../../src/cli/doctor/sign-in.js";
import { examineVersions } from "../../src/cli/doctor/versions.js";
import { startEmulator, SWITCHES } from "../../src/emulator/index.js";
import { emulated } from "../direct/index.js";
import { CHECKOUT, temporaryFolder } from "../engine/folders.js";
import { addGroups, SPEC } from "./estate.js";

const service = emulated({ clock: "real" });

/** A home folder that is also the whole PATH, with a stand-in for the Pulumi CLI. */
function machine({ cli = "v3.277.0", config = {}, files = {} } = {}) {
  const home = temporaryFolder();
  const script = `#!/bin/sh\nif [ "$1" = version ]; then echo ${cli}; else echo '${JSON.stringify(config)}'; fi\n`;
  for (const [name, content] of Object.entries({ pulumi: script, ...files })) {
    mkdirSync(join(home, name, ".."), { recursive: true });
    writeFileSync(join(home, name), content, { mode: 0o700 });
  }
  return { HOME: home, PATH: home, PLUMBLINE_SPOT_URL: service.url };
}

function plumbline(line: string, env: object = machine()) {
  const args = [join(CHECKOUT, bin.plumbline), ...line.split(" ")];
  return execa(process.execPath, args, { cwd: CHECKOUT, env, extendEnv: false, reject: false });
}

test("it has help, a version and the emulator", async () => {
  expect((await plumbline("--help")).stdout).toMatch(/export[^]*doctor[^]*emulator/);
  expect((await plumbline("--version")).stdout).toBe(version);
  expect((await plumbline("emulator --list-switches")).stdout).toContain(Object.keys(SWITCHES)[0]);
});

test.each([
  ["export --only cluster", "Give any of pools, policies, clusters, jobs"],
  ["export --match *", "Write .* for any text"],
  ["export --spot --only jobs", "cannot be used with"],
  ["export --profile nope", "The profile [nope], named by --profile, is not in"],
  ["export", "No Databricks workspace is given. Set DATABRICKS_HOST"],
  ["export --spot", "No Spot token is given"],
])("%s gets one line that says what to do, and no program", async (line, message) => {
  const { exitCode, stdout, stderr } = await plumbline(line);
  expect([exitCode, stdout, stderr.split("\n")]).toEqual([1, "", [expect.stringContaining(message)]]);
});

describe("--profile comes before the environment", () => {
  test("for a workspace, which the program then names", async () => {
    service.addCluster({ ...SPEC, cluster_name: "etl" });
    const files = { ".databrickscfg": `[prod]\nhost = ${service.url}\ntoken = ${service.env.DATABRICKS_TOKEN}\n` };
    const env = { ...machine({ files }), DATABRICKS_HOST: service.url, DATABRICKS_TOKEN: "stale" };
    const { stdout, stderr } = await plumbline("export --profile prod --only clusters,pools --match ^e", env);

    expect(stderr).toBe("Exported 1 × Cluster.");
    expect(stdout).toContain(`const workspace = { host: "${service.url}", auth: { profile: "prod" } };`);
  });

  test("for Spot", async () => {
    addGroups(service);
    const { SPOTINST_TOKEN: token, SPOTINST_ACCOUNT: account } = service.env;
    const files = { ".spotinst/credentials": `[prod]\ntoken = ${token}\naccount = ${account}\n` };
    const env = { ...machine({ files }), SPOTINST_TOKEN: "stale" };
    const { exitCode, stdout } = await plumbline("doctor --spot --profile prod", env);

    expect(stdout).toMatch(/ok +Sign-in +a token, from token in profile \[prod\]/);
    expect(stdout).toContain(`${account} at ${service.url}, with 2 Elastigroups`);
    expect([exitCode, stdout.includes(token)]).toEqual([0, false]);
  });
});

describe("doctor", () => {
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
});
