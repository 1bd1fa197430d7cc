import { version } from "../../package.json";
import { SWITCHES } from "../../src/emulator/index.js";
import { emulated } from "../direct/index.js";
import { commandLine } from "./command-line.js";
import { addGroups, SPEC } from "./estate.js";

const service = emulated({ clock: "real" });

const { machine, plumbline } = commandLine(service);

test("it has help, a version and the emulator", async () => {
  expect((await plumbline("--help")).stdout).toMatch(/^Usage: pulumi-plumbline [^]*export[^]*doctor[^]*emulator/);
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
