import { readFileSync } from "node:fs";
import _ from "lodash";
import { looksSecret } from "../../src/cli/credential-text.js";
import { asJson } from "../../src/cli/drift/json.js";
import { asMarkdown } from "../../src/cli/drift/markdown.js";
import { exitCodeOf } from "../../src/cli/drift/report.js";
import { asTable } from "../../src/cli/drift/table.js";
import { Progress } from "../../src/cli/progress.js";
import { TEMPORARY_LABEL } from "../../src/resources/ip-access/lists.js";
import { driftOf } from "../direct/drift.js";
import { type Declare, emulated, secret } from "../direct/index.js";
import { deployed } from "../providers/access/setting.js";
import { etl } from "../providers/compute/setting.js";
import { add, allow, PLACES } from "../providers/ip-access/setting.js";
import { SPEC, task } from "../providers/jobs/setting.js";
import { GROUP } from "../providers/spot/groups.js";
import { workers } from "../providers/spot/setting.js";

const service = emulated();
const upTo = (maxValue: number) => ({ "autoscale.max_workers": { type: "range", maxValue, isOptional: true } });
const reportOf = (stack) => driftOf(stack, service);
const findingsOf = async (stack) => _.flatMap((await reportOf(stack)).resources, "findings");
const codesOf = (report) => [exitCodeOf(report, {}), exitCodeOf(report, { strict: true })];

test("a raised limit and a grant by hand show as the guide has them, with no write", async () => {
  const stack = await deployed(service, async (declare) => {
    await declare("ClusterPolicy", "data-team", { definition: upTo(50) });
    const { id: clusterId } = await declare("Cluster", "etl", { ...SPEC, autoterminationMinutes: 20 });
    await declare("Permissions", "etl", {
      clusterId,
      accessControls: [{ userName: service.addUser("ada@example.com").name, permissionLevel: "CAN_RESTART" }],
    });
  });
  expect(asTable(await reportOf(stack))).toBe("3 resources: all as declared.");
  expect(codesOf(await reportOf(stack))).toEqual([0, 0]);

  service.grantsOn("clusters", service.cluster("etl").id).grant("users", "CAN_MANAGE");
  expect(codesOf(await reportOf(stack))).toEqual([0, 2]);
  service.policy("data-team").edit({ definition: JSON.stringify(upTo(5000)) });
  const report = await reportOf(stack);

  expect(readFileSync("docs/drift.md", "utf8")).toContain(asTable(report));
  expect({ codes: codesOf(report), writes: service.writes() }).toEqual({ codes: [2, 2], writes: [] });
});

test("others' libraries, settings, tasks and run-as are listed; a policy's values and a Library's are not", async () => {
  const definition = {
    "custom_tags.team": { type: "fixed", value: "data" },
    "spark_conf.level": { type: "unlimited", defaultValue: "1" },
  };
  const stack = await deployed(service, async (declare) => {
    const { id: policyId } = await declare("ClusterPolicy", "small", { definition });
    const governed = { policyId, applyPolicyDefaultValues: true };
    const { id: clusterId } = await declare("Cluster", "etl", { ...SPEC, ...governed });
    await declare("Library", "polars", { clusterId, pypi: { package: "polars" } });
    await declare("Job", "nightly", { tasks: [task("load", { newCluster: { ...SPEC, ...governed } })] });
  });
  expect(await findingsOf(stack)).toEqual([]);

  service.cluster("etl").install("numpy");
  service.cluster("etl").edit({ spark_conf: { level: "2" } });
  service.job("nightly").editTask("audit", { notebook_task: { notebook_path: "/audit" } });
  service.job("nightly").edit({ run_as: { user_name: service.addUser("ada@example.com").name } });

  expect(_.sortBy(await findingsOf(stack), "path")).toMatchObject([
    { kind: "added", live: { pypi: { package: "numpy" } } },
    { kind: "added", path: "runAs.userName", live: "ada@example.com" },
    { kind: "added", path: "sparkConf.level", live: "2" },
    { kind: "added", path: "tasks.audit" },
  ]);
});

test("a missing object, deferred work and a failed read are each told, and the last makes the exit code 1", async () => {
  const program = (args: object) => async (declare: Declare) => {
    await etl({ restartPolicy: "defer", ...args })(declare);
    await declare("Job", "nightly", { tasks: [task("load")] });
  };
  const stack = await deployed(service, program({}));
  await stack.up(program({ sparkConf: { a: "1" } }));
  expect(await findingsOf(stack)).toEqual([
    { kind: "deferred", path: "sparkConf.a", declared: "1", effect: "restart" },
  ]);
  expect(codesOf(await reportOf(stack))).toEqual([0, 0]);

  service.job("nightly").delete();
  expect(asTable(await reportOf(stack))).toContain('Job "nightly"\n  gone: It no longer exists.');
  expect(codesOf(await reportOf(stack))).toEqual([2, 2]);

  service.inject({ path: /clusters\/get/, times: Infinity, fault: { status: 403, message: "Not yours" } });
  const report = await reportOf(stack);
  expect(asTable(report)).toMatch(/error: .*Not yours[^]*2 resources: 1 gone, 1 could not be read\.$/);
  expect(codesOf(report)).toEqual([1, 1]);
});

test("secrets, and what looks like a credential, are masked", async () => {
  const stack = await deployed(service, etl({ sparkEnvVars: { A: secret("hunter2-old"), PLAIN: "1" } }));
  service.cluster("etl").edit({
    spark_env_vars: {
      A: "hunter2-new",
      PLAIN: "is hunter2-old",
      DB_PASSWORD: "hunter2-db",
      URL: "jdbc://u:hunter2-url@h",
    },
  });
  service.cluster("etl").install({ whl: "https://ci:hunter2-whl@example.com/a.whl" });

  const findings = await findingsOf(stack);

  expect(findings).toHaveLength(5);
  expect(JSON.stringify(findings)).not.toContain("hunter2");
  expect(_.find(findings, { path: "sparkEnvVars.PLAIN" })).toMatchObject({ declared: "1", live: "is [secret]" });
});

test("names with Markdown, control characters and quotes stay text", async () => {
  const name = 'a|b `c` <img> @all "q"\n\x1b[31m\u202e';
  const stack = await deployed(service, (declare) => declare("Cluster", name, { ...SPEC, clusterName: "etl" }));
  service.cluster("etl").edit({ spark_conf: { [name]: name } });
  const report = await reportOf(stack);

  for (const text of [asTable(report), asMarkdown(report), asJson(report)])
    expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  expect(JSON.parse(asJson(report))).toEqual(report);
  expect(asTable(report).split("\n")).toHaveLength(5);
  const row = asMarkdown(report).split("\n").at(-1);
  expect(row.split(/(?<!\\)\|/)).toHaveLength(7);
  expect(asMarkdown(report).replace(/(`+)(?!`).*?(?<!`)\1(?!`)/g, "")).not.toMatch(/<img>|@all|`/);
});

test("many clusters share lists, in fewer calls than a refresh or as many", async () => {
  const libraries = [{ pypi: { package: "polars" } }];
  const stack = await deployed(service, (declare) =>
    Promise.all(_.times(8, (index) => declare("Cluster", `c${index}`, { ...SPEC, libraries }))),
  );

  await reportOf(stack);

  expect(service.requests).toHaveLength(2);
});

test("clusters that declare no libraries take one call more than a refresh, however many they are", async () => {
  const stack = await deployed(service, (declare) =>
    Promise.all(_.times(8, (index) => declare("Cluster", `c${index}`, SPEC))),
  );
  service.cluster("c3").install("numpy");

  expect((await reportOf(stack)).resources).toMatchObject([{ name: "c3", findings: [{ kind: "added" }] }]);
  expect(service.requests).toHaveLength(2);

  service.inject({ path: /all-cluster-statuses/, times: Infinity, fault: { status: 400, message: "Too many" } });
  expect((await reportOf(stack)).resources).toMatchObject([{ name: "c3", findings: [{ kind: "added" }] }]);
});

test("what a single node, a policy's defaults or a warehouse's workspace brings is nobody's addition", async () => {
  service.switches.pipelineClustersFilled = true;
  const byDefault = (defaultValue) => ({ type: "unlimited", defaultValue });
  const definition = (level: number) => ({
    "custom_tags.team": { type: "fixed", value: "data" },
    "spark_conf.level": byDefault(level),
    "spark_conf.cache": byDefault(true),
    "init_scripts.0.workspace.destination": byDefault("/setup.sh"),
  });
  const stack = await deployed(service, async (declare) => {
    const { id: policyId } = await declare("ClusterPolicy", "small", { definition: definition(1) });
    const governed = { policyId, applyPolicyDefaultValues: true };
    const single = { ..._.omit(SPEC, "numWorkers"), isSingleNode: true, ...governed };
    await declare("Cluster", "etl", single);
    await declare("Job", "nightly", { tasks: [task("load", { newCluster: single })] });
    await declare("Pipeline", "orders", { libraries: [{ notebook: { path: "/a" } }], clusters: [governed] });
    await declare("SqlWarehouse", "bi", { clusterSize: "Small" });
  });
  expect(await findingsOf(stack)).toEqual([]);

  service.policy("small").edit({ definition: JSON.stringify(definition(2)) });
  expect(_.map((await reportOf(stack)).resources, "type")).not.toContain("Cluster");
});

test("a pipeline's changed run-as is an addition", async () => {
  const stack = await deployed(service, (declare) =>
    declare("Pipeline", "orders", { libraries: [{ notebook: { path: "/a" } }] }),
  );
  service.pipelines.get("orders").edit({ run_as: { user_name: service.addUser("ada@example.com").name } });

  expect(asTable(await reportOf(stack))).toMatch(/added +runAs.*ada@example.com/);
});

test("a member shows by name, and a grant with its level however long the name", async () => {
  const [team, { name }] = [service.addGroup("team"), service.addUser(`${"a".repeat(50)}@example.com`)];
  const stack = await deployed(service, async (declare) => {
    await declare("GroupMembers", "team", { groupId: team.id, memberIds: [] });
    const { id: clusterId } = await declare("Cluster", "etl", SPEC);
    await declare("Permissions", "etl", {
      clusterId,
      accessControls: [{ groupName: "team", permissionLevel: "CAN_RESTART" }],
    });
  });
  team.addMembers(service.addUser("grace@example.com"));
  service.grantsOn("clusters", service.cluster("etl").id).grant(name, "CAN_MANAGE");

  expect(asTable(await reportOf(stack))).toMatch(/memberIds\["\d+"\] +- +"grace@example.com"[^]*"CAN_MANAGE"/);
});

test("long values are cut around their difference", async () => {
  const long = (end: string) => `${"x".repeat(100)}-${end}`;
  const stack = await deployed(service, etl({ sparkConf: { a: long("old") } }));
  service.cluster("etl").edit({ spark_conf: { a: long("new") } });

  expect(asTable(await reportOf(stack))).toMatch(/…x+-old" +…x+-new"/);
});

test("a secret of config or of another resource is masked wherever it was pasted", async () => {
  const stack = await deployed(service, async (declare) => {
    await declare("Cluster", "other", { ...SPEC, sparkEnvVars: { A: secret("hunter2-other") } });
    await etl()(declare);
  });
  service.cluster("etl").edit({ spark_env_vars: { B: "hunter2-other", C: "hunter2-config" } });

  const { resources } = await driftOf(stack, service, {}, { secrets: ["hunter2-config"] });

  expect(_.map(resources[0].findings, "live")).toEqual(["[secret]", "[secret]"]);
});

test("a secret script that is declared in Base64 is not shown decoded", async () => {
  const encoded = (text: string) => Buffer.from(text).toString("base64");
  const compute = _.merge({}, GROUP.compute, {
    launchSpecification: { userDataBase64: secret(encoded("join hunter2")) },
  });
  const stack = await deployed(service, workers({ compute }));
  service.elastigroup("workers").edit({ compute: { launchSpecification: { userData: encoded("join hunter3") } } });

  expect(await findingsOf(stack)).toMatchObject([{ kind: "drift", declared: "[secret]", live: "[secret]" }]);
});

test.each([
  ["export AWS_SECRET_ACCESS_KEY='abc'", true],
  ["login --password abc", true],
  ["db:\n  password: abc", true],
  ["-Dservice.api_key=abc", true],
  [`ghp_${"a".repeat(36)}`, true],
  ["https://hooks.slack.com/services/T0/B0/abc", true],
  ["login --password $FROM_ENV --token --verbose", false],
  ["token_enabled=true secret_scope=prod", false],
  ["arn:aws:secretsmanager:eu-west-1:123456789012:secret:db", false],
])("whether %j looks like a credential: %s", (text, isSecret) => {
  expect(looksSecret("script", text)).toBe(isSecret);
});

test("state that cannot be opened, and replacements that stopped half-way, are told with no call", async () => {
  const names = ["newer", "replaced", "pending"];
  const stack = await deployed(service, async (declare) => {
    for (const name of names) await declare("ClusterPolicy", name, { definition: {} });
  });
  const [newer, replaced, pending] = names.map((name) => _.find(stack.state, { name }));
  _.set(newer, "outputs.__plumbline.version", 99);
  Object.assign(replaced, { isCondemned: true });
  Object.assign(pending, { isPendingReplacement: true });

  expect(await findingsOf(stack)).toEqual([
    { kind: "error", message: expect.stringContaining("Upgrade the package") },
    { kind: "deferred", message: "An object that it replaced waits to be deleted." },
    { kind: "gone" },
  ]);
  expect(service.requests).toEqual([]);
});

test("what a refresh would warn of is in the report", async () => {
  const stack = await deployed(service, (declare) =>
    declare("IpAccess", "office", { lists: [{ label: "office", listType: "ALLOW", ipAddresses: ["203.0.113.0/24"] }] }),
  );
  add(PLACES[0].listsOf(service), allow(TEMPORARY_LABEL, "0.0.0.0/0"));

  expect(await findingsOf(stack)).toContainEqual({
    kind: "warning",
    message: expect.stringContaining("covers every address"),
  });
});

test("progress shows on a terminal only, once a run has lasted", () => {
  const now = jest.spyOn(Date, "now");
  const drawn = (isTTY: boolean, after: number) => {
    const write = jest.fn();
    now.mockReturnValue(0);
    const progress = new Progress({ isTTY, write });
    now.mockReturnValue(after);
    progress.show("Read 1 of 2");
    progress.clear();
    return write.mock.calls.flat();
  };
  expect([drawn(true, 1000), drawn(true, 10), drawn(false, 1000)]).toEqual([
    ["\r\x1b[KRead 1 of 2", "\r\x1b[K"],
    [],
    [],
  ]);
  now.mockRestore();
});
