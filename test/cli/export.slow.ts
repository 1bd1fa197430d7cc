import fc from "fast-check";
import _ from "lodash";
import { Runtime } from "../../src/api/runtime.js";
import { writeProgram } from "../../src/cli/export/program.js";
import { DryRun } from "../../src/cli/export/dry-run.js";
import { SWITCHES } from "../../src/emulator/index.js";
import { instancePool } from "../../src/providers/compute/instance-pool.js";
import { clusterDefinition } from "../../src/resources/compute/cluster.js";
import { DirectStack, emulated } from "../direct/index.js";
import {
  addEstate,
  addGroups,
  addOddNames,
  fixed,
  NAMES,
  notebook,
  PASSWORD,
  RUNTIME,
  SPEC,
  USER_DATA,
} from "./estate.js";
import { argsOf, direct, exported, resourcesIn, typeErrors } from "./programs.js";

async function expectQuietAdoption(service, text) {
  const stack = new DirectStack(service);
  expect(await stack.up(direct(text))).toMatchObject({ writes: [], warnings: [] });
  await stack.expectQuiet(direct(text));
}

describe.each([
  ["off", {}],
  ["on", _.mapValues(SWITCHES, () => true)],
])("with the unverified behaviours %s", (_state, switches) => {
  const service = emulated({ switches });

  test("a workspace is exported by reads alone, and adopted with no write", async () => {
    addEstate(service);
    service.clock.advance(3_600_000);
    service.clearLog();
    const { text, notes } = await exported(service);

    expect(service.writes()).toEqual([]);
    expect(notes).toContain("Exported 2 × InstancePool, 1 × ClusterPolicy, 4 × Cluster and 2 × Job.");
    expect(text + notes.join()).not.toContain(PASSWORD);
    await expectQuietAdoption(service, text);
  });

  test("what a policy, a pool or a single node brings is left out", async () => {
    addEstate(service);
    const { text } = await exported(service);
    const derived = ["nodeTypeId", "driverNodeTypeId", "driverInstancePoolId", "awsAttributes", "enableElasticDisk"];

    expect(_.pick(argsOf(text, "etl"), ...derived, "instancePoolId", "autoterminationMinutes")).toEqual({});
    expect(argsOf(text, "etl").customTags).toEqual({ mine: "yes" });
    expect(_.pick(argsOf(text, "pooled"), ...derived, "numWorkers")).toEqual({});
    expect(_.pick(_.find(argsOf(text, "load").jobClusters, { jobClusterKey: "main" }).newCluster, derived)).toEqual({});
    expect(text).not.toMatch(/ResourceClass|spark\.master|runIf|source:|timeoutSeconds|MULTI_TASK|emailNotifications/);
  });

  test("Elastigroups are adopted with no write", async () => {
    addGroups(service);
    const { text, notes } = await exported(service, { spot: true });

    expect(argsOf(text, "workers").compute.launchSpecification.userData).toBe(USER_DATA);
    expect(argsOf(text, "workers").compute).not.toHaveProperty("availabilityZones");
    expect(notes.slice(0, 2)).toEqual([
      expect.stringMatching(/^Elastigroup "workers" .* moves capacity.minimum, .* by itself/),
      "Exported 2 × Elastigroup.",
    ]);
    await expectQuietAdoption(service, text);
  });
});

describe.each([
  ["azure", "Standard_DS3_v2"],
  ["gcp", "n2-highmem-4"],
])("on %s", (cloud, node_type_id) => {
  const service = emulated({ cloud });

  test("a pool, a cluster and a job are adopted with no write", async () => {
    service.addPool({ instance_pool_name: "warm", node_type_id });
    service.addCluster({ ...SPEC, cluster_name: "etl", node_type_id });
    service.addJob({ name: "load", tasks: [notebook("a", { new_cluster: { ...SPEC, node_type_id } })] });
    const { text } = await exported(service);
    expect(resourcesIn(text)).toHaveLength(3);
    await expectQuietAdoption(service, text);
  });
});

describe("an export", () => {
  const service = emulated();

  test("compiles under strict tsc", async () => {
    addEstate(service);
    addOddNames(service);
    addGroups(service);
    const programs = [await exported(service), await exported(service, { spot: true })].map(({ text }) => text);
    const [error, ...others] = typeErrors(...programs, programs[0].replace("numWorkers: 1", 'numWorkers: "1"'));
    expect([error, others]).toEqual([expect.stringMatching(/^exported2\.ts.*TS2322/), []]);
  });

  test("declares of a cluster what was asked for, at the size that it has now", async () => {
    const aws_attributes = { availability: "SPOT" };
    const policy = service.addPolicy({
      name: "lenient",
      definition: { autotermination_minutes: { type: "unlimited", defaultValue: 45 } },
    });
    const rest = { aws_attributes, policy_id: policy.id, apply_policy_default_values: true };
    const cluster = service.addCluster({ ...SPEC, ...rest, cluster_name: "etl", custom_tags: { Vendor: "us" } });
    cluster.resize({ autoscale: { min_workers: 0, max_workers: 3 } });
    cluster.pin();
    const { text } = await exported(service);

    expect(argsOf(text, "etl")).toEqual({
      clusterName: "etl",
      sparkVersion: RUNTIME.spark_version,
      nodeTypeId: "m5d.large",
      autoscale: { minWorkers: 0, maxWorkers: 3 },
      awsAttributes: aws_attributes,
      customTags: { Vendor: "us" },
      policyId: policy.id,
      applyPolicyDefaultValues: true,
      isPinned: true,
    });
    await expectQuietAdoption(service, text);
  });

  test("refers to what it exports by variable, and to the rest by id", async () => {
    const { pool, policy, etl, load } = addEstate(service);
    const whole = (await exported(service)).text;
    for (const { id } of [pool, policy, etl, load]) expect(whole.split(id)).toHaveLength(2);
    for (const use of ["value: warmPool.id", "policy: teamPolicy", "existingCluster: etlCluster", "job: loadJob"])
      expect(whole).toContain(use);

    const { text } = await exported(service, { only: ["jobs", "pools"], match: /^(load|warm|etl)$/ });
    expect(_.map(resourcesIn(text), "name")).toEqual(["warm", "load"]);
    expect(text).toContain("instancePool: warmPool");
    expect(text).toContain(`existingClusterId: "${etl.id}"`);
  });

  test("keeps one id among jobs that run each other", async () => {
    const running = ({ id }) => ({ tasks: [{ task_key: "run", run_job_task: { job_id: id } }] });
    const ping = service.addJob({ name: "ping", tasks: [notebook("a")] });
    ping.edit(running(service.addJob({ name: "pong", ...running(ping) })));
    const { text } = await exported(service);
    expect(text.match(/runJobTask: \{ \w+/g)).toEqual(["runJobTask: { jobId", "runJobTask: { job"]);
    await expectQuietAdoption(service, text);
  });

  test("skips what is not a program's to manage, and says why", async () => {
    service.addCluster({ ...SPEC, cluster_name: "etl" });
    service.addCluster({ ...SPEC, cluster_name: "job-1-run-2", cluster_source: "JOB" });
    service.addCluster({ ...SPEC, cluster_name: "dlt", cluster_source: "PIPELINE" });
    service.addJob({ name: "bundled", deployment: { kind: "BUNDLE" }, tasks: [notebook("a")] });
    const { text, notes } = await exported(service);

    expect(_.map(resourcesIn(text), "name")).toEqual(["etl"]);
    // A workspace can hold thousands of clusters of jobs and pipelines, so they are not even listed.
    expect(notes.join()).not.toMatch(/job-1-run-2|dlt/);
    expect(notes).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/^Skipped .*ClusterPolicy .*"Personal Compute".* is built in/),
        expect.stringMatching(/^Skipped Job "bundled" .*: it is deployed by a bundle/),
      ]),
    );
  });

  test("leaves out libraries that are not the cluster's own, or that failed", async () => {
    service.installOnAllClusters("everywhere");
    service.failLibrary("broken");
    const cluster = service.addCluster({ ...SPEC, cluster_name: "etl" });
    for (const name of ["numpy", "broken", "leaving"]) cluster.install(name);
    service.clock.advance(3_600_000);
    cluster.uninstall("leaving");
    const { text, notes } = await exported(service, { only: ["clusters"] });

    expect(argsOf(text, "etl").libraries).toEqual([{ pypi: { package: "numpy" } }]);
    expect(notes[0]).toMatch(/could not install pypi:broken, which stays undeclared/);
    await expectQuietAdoption(service, text);
  });

  test("leaves undeclared what no argument takes, and skips what could not be declared", async () => {
    service.addJob({ name: "novel", performance_target: "WARP", tasks: [notebook("a")] });
    service.addPool({ instance_pool_name: "both", node_type_id: "m5d.large" });
    service.addAnswerField("gcp_attributes.zone_id", "HA");
    const { text, notes } = await exported(service, { only: ["jobs", "pools"] });

    expect(notes).toEqual([
      expect.stringMatching(/^Skipped InstancePool "both" .*cannot be declared as it is\. .*gcpAttributes/),
      expect.stringMatching(/^Job "novel" .* stay, undeclared: performanceTarget\.$/),
      "Exported 1 × Job.",
    ]);
    await expectQuietAdoption(service, text);
  });

  test("declares a group's binary user data in Base64, and leaves an integration with credentials undeclared", async () => {
    const [group] = addGroups(service);
    const userData = Buffer.from([0x1f, 0x8b, 0xff]).toString("base64");
    group.edit({
      thirdPartiesIntegration: { rancher: { secretKey: PASSWORD } },
      compute: { launchSpecification: { userData } },
    });
    const { text, notes } = await exported(service, { spot: true, match: /workers/ });

    expect(text).not.toMatch(/userData:|rancher/);
    expect(argsOf(text, "workers").compute.launchSpecification.userDataBase64).toBe(userData);
    expect(notes.join("\n")).toMatch(/undeclared: thirdPartiesIntegration.rancher/);
    await expectQuietAdoption(service, text);
  });

  test("turns credentials into config secrets, and no mere mention of one", async () => {
    const open = {
      "fs.azure.account.key.lake": "{{secrets/lake/key}}",
      "fs.azure.sas.token.provider.type": "com.acme.Provider",
      "spark.acme.token.refresh": "true",
      "spark.acme.url": "https://example.com:8443/a@b",
    };
    const closed = {
      "fs.azure.account.key.pond": PASSWORD,
      "spark.hadoop.javax.jdo.option.ConnectionPassword": PASSWORD,
    };
    service.addCluster({ ...SPEC, cluster_name: "etl", spark_conf: { ...open, ...closed } });
    service.cluster("etl").install({ pypi: { package: "mine", repo: `https://bot:${PASSWORD}@example.com/simple` } });
    service.addPolicy({ name: "typed", definition: { "spark_env_vars.API_KEY": fixed(PASSWORD) } });
    service.addPolicy({ name: "text", definition: { "spark_env_vars.PGPASSWORD": { ...fixed(PASSWORD), note: "x" } } });
    const parameters = ["--password", PASSWORD, `--db=jdbc:x://db;password=${PASSWORD}`, "plain"];
    service.addJob({
      name: "load",
      parameters: [{ name: "clientSecret", default: PASSWORD }],
      tasks: [{ task_key: "a", new_cluster: SPEC, spark_python_task: { python_file: "/a.py", parameters } }],
    });
    const { text, notes, keys } = await exported(service);

    expect(text + notes.join()).not.toContain(PASSWORD);
    expect(argsOf(text, "etl").sparkConf).toMatchObject(open);
    expect(new Set(keys).size).toBe(8);
    expect([...text.matchAll(/requireSecret\(\s*"(\w+)"/g)].map(([, key]) => key).sort()).toEqual(keys.sort());
    expect(notes.join("\n")).toMatch(/--secret loadJobClientSecret\n +is parameters\[0\]\.default of Job "load"/);
  });

  test.each([
    ...["DB_PASS", "SNOWFLAKE_PW", "GITHUB_PAT", "OPENAI_KEY", "DB_CREDENTIALS", "DBPWD", "CLIENTSECRET"].map(
      (name) => [name, PASSWORD, true],
    ),
    ["fs.azure.account.key.data-provider.blob.core.windows.net", PASSWORD, true],
    ["PIP_INDEX_URL", `https://${PASSWORD}@example.com/simple`, true],
    ["HEADER", `Bearer ${PASSWORD}${PASSWORD}`, true],
    ["DATABRICKS", `dapi${"0".repeat(32)}`, true],
    ["PEM", `-----BEGIN PRIVATE KEY-----\n${PASSWORD}\n-----END PRIVATE KEY-----`, true],
    ["kafka.sasl.jaas.config", `Plain required\n  password="${PASSWORD}";`, true],
    ["fs.azure.sas.token.provider.type.lake.dfs.core.windows.net", "com.acme.Provider", false],
    ["fs.s3a.aws.credentials.provider", "com.acme.Provider", false],
    ["partition_key", "day", false],
    ["BYPASS", "cache", false],
    ["MAX_TOKENS", "100", false],
    ["LAKE", "abfss://raw@lake.dfs.core.windows.net/", false],
  ])("takes the setting %s = %j for a credential: %s", async (name, value, isSecret) => {
    service.addCluster({ ...SPEC, cluster_name: "etl", spark_conf: { [name]: value } });
    expect((await exported(service, { only: ["clusters"] })).keys).toHaveLength(isSecret ? 1 : 0);
  });

  test("does not print the password in the address of a library that failed", async () => {
    const address = `git+https://bot:${PASSWORD}@example.com/mine`;
    service.failLibrary(address);
    service.addCluster({ ...SPEC, cluster_name: "etl" }).install(address);
    service.clock.advance(3_600_000);
    const { text, notes } = await exported(service, { only: ["clusters"] });

    expect(notes[0]).toContain("could not install");
    expect(text + notes.join()).not.toContain(PASSWORD);
  });

  test("keeps odd names as text, and gives each resource a name of its own", async () => {
    const clusters = addOddNames(service);
    const { text } = await exported(service);
    const resources = _.filter(resourcesIn(text), { type: "Cluster" });

    expect(_.map(resources, "args.clusterName").sort()).toEqual([...NAMES].sort());
    expect(Object.entries(resources[0].args.sparkConf)).toEqual(Object.entries(clusters[0].details.spark_conf));
    expect(_.uniqBy(resources, "name")).toHaveLength(NAMES.length);
    expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}\p{Zl}]/u);
    await expectQuietAdoption(service, text);
  });

  test("notices arguments whose adoption would write", async () => {
    const live = { instancePoolName: "warm", nodeTypeId: "m5d.large", maxCapacity: 8 };
    const dryRun = new DryRun(new Runtime({ env: service.env }), instancePool, {});
    expect(await dryRun.obstacleTo("1", live, live)).toBeUndefined();
    expect(await dryRun.obstacleTo("1", { ...live, maxCapacity: 9 }, live)).toBe(
      "would have maxCapacity changed by its adoption.",
    );
  });

  test("of nothing is an error", async () => {
    await expect(exported(service, { match: /none/ })).rejects.toThrow("Found nothing to export. Widen --only");
  });
});

test("any name, key and value comes back from the program as it went in", async () => {
  const odd = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string({ unit: fc.constantFrom(..."\"'`$\\{}\n\ud800*/u") }),
    fc.constantFrom(...NAMES),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(odd, odd, odd), { minLength: 1, maxLength: 5 }), async (triples) => {
      const adoptees = triples.map(([name, key, value], index) => ({
        definition: clusterDefinition,
        id: `${index}${value}`,
        name,
        args: { clusterName: name, sparkConf: { [key]: value, ["__proto__"]: name } },
      }));
      const resources = resourcesIn((await writeProgram(adoptees, {})).text);
      expect(resources.map(({ id, args }) => JSON.stringify([id, args]))).toEqual(
        adoptees.map(({ id, args }) => JSON.stringify([id, args])),
      );
      expect(_.uniqBy(resources, "name")).toHaveLength(triples.length);
    }),
    { seed: 9, numRuns: 100 },
  );
});
