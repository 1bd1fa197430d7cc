import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import _ from "lodash";
import { ACCOUNT_AREAS, WORKSPACE_AREAS } from "../../src/cli/export/areas.js";
import { exportCommand } from "../../src/cli/export/command.js";
import { exportProgram } from "../../src/cli/export/export.js";
import { SWITCHES } from "../../src/emulator/index.js";
import { emulated } from "../direct/index.js";
import { temporaryFolder } from "../engine/folders.js";
import { PASSWORD, SPEC } from "./estate.js";
import { addWholeAccount, addWholeWorkspace, DASHBOARD_NAMES } from "./export-estates.js";
import { exported, exportedTo, runtimeOn } from "./programs.js";

const ALL = { all: true };
const declared = (text: string, type = "\\w+") =>
  [...text.matchAll(new RegExp(`new (${type})\\(\\s*"([^"]*)"`, "g"))].map(([, kind, name]) => `${kind} ${name}`);
const typesIn = (text: string) => _.uniq(declared(text).map((each) => each.split(" ")[0])).sort();
const typesOf = (areas) => areas.flatMap(({ kinds }) => _.map(Object.values(kinds).flat(), "type")).sort();
const oneLine = (text: string) => text.replace(/\s+/g, " ");

describe.each([
  ["off", {}],
  ["on", _.mapValues(SWITCHES, () => true)],
])("with the unverified behaviours %s", (_state, switches) => {
  const service = emulated({ metastore: true, switches });

  test("--all declares an object of every type by reads alone, and nothing that the service made", async () => {
    addWholeWorkspace(service);
    service.clock.advance(3_600_000);
    service.clearLog();
    const { text, notes } = await exported(service, ALL);

    expect(service.writes()).toEqual([]);
    expect(typesIn(text)).toEqual(typesOf(WORKSPACE_AREAS));
    expect(text + notes.join()).not.toContain(PASSWORD);
    expect(text).not.toMatch(
      /information_schema|USE_MARKETPLACE|IS_OWNER|deployer@|pauseStatus|forceDestroy|__unitystorage|dbfs:\/pipelines|unity\.catalog\./,
    );
    expect(declared(text, "Catalog|Group|SqlWarehouse").sort()).toEqual([
      "Catalog sales",
      "Catalog shop",
      "Group config",
      "Group process.exit-7",
      "SqlWarehouse BI",
    ]);
    expect(notes).toEqual(
      expect.arrayContaining([
        'Skipped 2 × Group ("admins" and "users"): each is built in.',
        expect.stringMatching(/^Skipped Group "analysts" .* is the account's/),
        expect.stringMatching(/^Skipped Dashboard "draft" .* would publish it/),
        expect.stringMatching(/^SecretScope "etl\/prod" .* values cannot be read/),
        expect.stringMatching(/^Job "report" .* is paused/),
      ]),
    );
    expect(notes.join()).not.toMatch(/cannot be declared|by its adoption|no argument takes/);
    for (const part of [
      "allowClusterCreate: true",
      'storageRoot: "s3://lake/sales"',
      "policyId: personalComputePolicy.id",
      "warehouseId: starterWarehouse.id",
      "groupId: adminsGroup.id",
      "catalog: salesCatalog, schema: salesRawSchema",
      'catalogName: salesCatalog.name, schemaName: "default"',
      '{ principal: adaUser, privileges: ["SELECT", "USE_SCHEMA"] }',
      "userName: adaUser.userName",
      "roles: [etlProfile]",
      "maxTokenLifetimeDays: 90",
    ])
      expect(oneLine(text)).toContain(part);
  });

  test("--account declares an object of every type that its cloud has", async () => {
    addWholeAccount(service);
    service.clock.advance(3_600_000);
    const { text, notes } = await exported(service, { account: true });

    expect(typesIn(text)).toEqual(_.without(typesOf(ACCOUNT_AREAS), "GcpNetwork", "GcpWorkspace"));
    expect(notes.join()).not.toMatch(/cannot be declared|by its adoption|no argument takes/);
    expect(text).not.toContain("default-policy");
  });
});

describe("an export of everything", () => {
  const service = emulated({ metastore: true });

  test("is not the default", async () => {
    addWholeWorkspace(service);
    expect(typesIn((await exported(service)).text)).toEqual(["Cluster", "ClusterPolicy", "InstancePool", "Job"]);
  });

  test("leaves out what is excluded, with its contents and grants, and names it as text", async () => {
    addWholeWorkspace(service);
    const exclude = [{ name: /^sales$/ }, { type: "User", name: /(?:)/ }, { type: "Job", name: /^BI$/ }];
    const { text } = await exported(service, { ...ALL, exclude });

    expect(declared(text, "Catalog|Schema|Volume|User|SqlWarehouse")).toEqual([
      "Catalog shop",
      "Schema main.raw",
      "SqlWarehouse BI",
    ]);
    expect(text).not.toContain("USE_SCHEMA");
    expect(oneLine(text)).toContain('catalog: "sales", schema: "raw"');
    expect(oneLine(text)).toMatch(/memberIds: \[ ?"\d+", etlBotPrincipal\.id/);
  });

  test("finds a match inside what does not match", async () => {
    addWholeWorkspace(service);
    const { text, notes } = await exported(service, { ...ALL, match: /\.inbox$/ });

    expect(declared(text)).toEqual(["Volume sales.raw.inbox", "Grants sales.raw.inbox"]);
    expect(notes.join()).not.toContain("Skipped");
  });

  test("goes on without what the caller may not list or read, and says so", async () => {
    addWholeWorkspace(service);
    const fault = { status: 403, code: "PERMISSION_DENIED", message: "Only admins may." };
    for (const path of [/\/pipelines$/, /permissions\/jobs/, /\/volumes$/, /ip-access-lists/, /scim\/v2\/Users/])
      service.inject({ path, fault, times: Infinity });
    const { text, notes } = await exported(service, ALL);

    expect(_.difference(typesOf(WORKSPACE_AREAS), typesIn(text))).toEqual(["IpAccess", "Pipeline", "User", "Volume"]);
    expect(notes).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/^Skipped every Pipeline, as they cannot be listed\. .*Only admins may/),
        'Skipped 3 × Permissions ("all", "load" and "report"): each may not be read by the caller.',
        expect.stringMatching(/^Skipped 10 × list of Volume .* 7 more/),
      ]),
    );
  });

  test("leaves out a metastore that is Databricks' own, and says how to get it", async () => {
    service.metastores.add({ name: "automatic", region: "us-east-1", owner: "" });
    service.metastores.add({ name: "europe", region: "eu-west-1" });
    const { text, notes } = await exported(service, { account: true, only: ["metastores"] });

    expect(declared(text)).toContain("Metastore europe");
    expect(text).not.toContain("automatic");
    expect(notes).toContainEqual(expect.stringMatching(/^Skipped Metastore "automatic" .* give it an admin/));
  });

  test("takes a token lifetime of 0 for a number, and not for a secret", async () => {
    service.conf.set({ maxTokenLifetimeDays: "0" });
    const { text, keys } = await exported(service, { only: ["settings"] });

    expect(text).toContain("maxTokenLifetimeDays: 0");
    expect(keys).toEqual([]);
  });

  test("says once that there is no metastore", async () => {
    service.setMetastore(null);
    const { notes } = await exported(service, ALL);
    expect(notes.filter((note) => note.includes("metastore"))).toEqual([
      expect.stringMatching(/^Skipped Unity Catalog\./),
    ]);
  });

  test.each([
    [{ status: 400, message: "Broken." }],
    [{ status: 403, code: "PERMISSION_DENIED", message: "Invalid access token." }],
  ])("ends at %j, and writes nothing", async (fault) => {
    service.inject({ path: /jobs\/list/, fault, times: Infinity });
    const parent = temporaryFolder();

    await expect(exportedTo(join(parent, "infra"), service, ALL)).rejects.toThrow(fault.message);
    expect(readdirSync(parent)).toEqual([]);
  });

  test("reads no user by itself, and tells how far it is", async () => {
    for (const index of _.range(150)) service.addUser(`user${index}@example.com`);
    const shown = [];
    service.clearLog();
    const selection = { only: ["people"] };
    await exportProgram(await runtimeOn(service, selection), selection, _.noop, (text) => shown.push(text));

    expect(service.requests.length).toBeLessThan(15);
    expect(shown).toContain("User: read 152 of 152");
  });

  test("keeps a dashboard that holds a credential out of the files", async () => {
    const serialized_dashboard = JSON.stringify({ datasets: [{ query: `SELECT jdbc('x;password=${PASSWORD}')` }] });
    const { id } = service.warehouses.add({ name: "bi", cluster_size: "Small", max_num_clusters: 1 });
    service.dashboards.add({ display_name: "leaky", warehouse_id: id, serialized_dashboard }).publish({});
    const folder = temporaryFolder();
    const { keys } = await exportedTo(folder, service, { only: ["dashboards"] });

    expect(keys).toHaveLength(1);
    for (const name of readdirSync(folder)) expect(readFileSync(join(folder, name), "utf8")).not.toContain(PASSWORD);
  });

  test("is a project with a file for each area, and for each dashboard", async () => {
    addWholeWorkspace(service);
    const folder = temporaryFolder();
    await exportedTo(folder, service, ALL);
    const read = (path: string) => readFileSync(join(folder, path), "utf8");

    const areas = _.map(WORKSPACE_AREAS, ({ name }) => `${name}.ts`);
    const others = [
      "Pulumi.yaml",
      "connection.ts",
      "dashboards",
      "export-notes.txt",
      "index.ts",
      "package.json",
      "tsconfig.json",
    ];
    expect(readdirSync(folder).sort()).toEqual([...areas, ...others].sort());
    const dashboards = readdirSync(join(folder, "dashboards"));
    expect(dashboards).toEqual(DASHBOARD_NAMES.map(() => expect.stringMatching(/^(?!con\.)[a-z\d-]+\.lvdash\.json$/)));
    expect(read("dashboards/sales.lvdash.json")).toContain('"big": 12345678901234567890');
    expect(read("jobs.ts")).toContain('import { etlCluster, warmPool } from "./compute";');
    expect(read("export-notes.txt")).toMatch(/^Skipped Group "users" \(\d+\): it is built in\.$/m);
  });

  test("takes the library from where the current project has it, and from no registry by guess", async () => {
    service.addCluster({ ...SPEC, cluster_name: "etl" });
    const home = temporaryFolder();
    const sourceIn = async (folder: string) => {
      const { notes } = await exportedTo(folder, service);
      const { dependencies } = JSON.parse(readFileSync(join(home, folder, "package.json"), "utf8"));
      return [dependencies["pulumi-plumbline"], notes.at(-3).trim()];
    };
    const before = process.cwd();
    process.chdir(home);
    try {
      expect(await sourceIn("one")).toEqual([undefined, "npm install <the tarball or git URL of pulumi-plumbline>"]);
      writeFileSync(
        join(home, "package.json"),
        JSON.stringify({ dependencies: { "pulumi-plumbline": "file:ours.tgz" } }),
      );
      expect(await sourceIn("two")).toEqual(["file:../ours.tgz", "npm install"]);
    } finally {
      process.chdir(before);
    }
  });

  test("refuses a folder that has a project, before any call", async () => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, "Pulumi.yaml"), "theirs");
    service.clearLog();

    await expect(exportedTo(folder, service, ALL)).rejects.toThrow("already has Pulumi.yaml. Nothing was written.");
    expect(service.requests).toEqual([]);
  });

  test.each([
    [{ only: ["workspaces"] }, "A workspace has no workspaces to export. Add --account"],
    [{ account: true, only: ["jobs"] }, "An account has no jobs to export. Remove --account"],
    [{ only: ["permissions"] }, "Grants and permissions come with their objects"],
    [{ exclude: [{ type: "Users", name: /a/ }] }, "--exclude names the type Users, and there is none"],
  ])("refuses %j", async (selection, message) => {
    await expect(exported(service, selection)).rejects.toThrow(message);
  });
});

test("--exclude may be repeated, and may name a type", () => {
  const command = exportCommand();
  command.parseOptions(["--exclude", "^tmp", "--exclude", "User:@old", "--exclude", "Prod[:]x"]);
  expect(command.opts().exclude).toEqual([{ name: /^tmp/ }, { type: "User", name: /@old/ }, { name: /Prod[:]x/ }]);
});
