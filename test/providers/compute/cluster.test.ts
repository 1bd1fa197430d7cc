import { type Declare, type Declared, DirectStack, emulated } from "../../direct/index.js";
import { EDIT, etl } from "./setting.js";

const service = emulated();
let stack: DirectStack;
beforeEach(() => void (stack = new DirectStack(service)));

const details = () => service.cluster("etl").details;
const fixing = (name: string, team: string) =>
  service.addPolicy({ name, definition: { [`custom_tags.${name}`]: { type: "fixed", value: team } } }).id;

test("a cluster with every field is sent whole, and is quiet", async () => {
  const program = etl({
    driverNodeTypeId: "m5d.xlarge",
    sparkConf: { "spark.sql.ansi.enabled": "true" },
    sparkEnvVars: { my_var: "a b" },
    customTags: { costCentre: "42" },
    sshPublicKeys: ["ssh-rsa AAAA"],
    initScripts: [{ workspace: { destination: "/Shared/b.sh" } }, { volumes: { destination: "/Volumes/a/b/c/a.sh" } }],
    clusterLogConf: { s3: { destination: "s3://logs/etl", region: "eu-west-1" } },
    dockerImage: { url: "registry.example.com/etl:1", basicAuth: { username: "etl", password: "hunter2-docker" } },
    enableElasticDisk: true,
    enableLocalDiskEncryption: true,
    dataSecurityMode: "DATA_SECURITY_MODE_DEDICATED",
    singleUserName: "Deployer@Example.com",
    runtimeEngine: "STANDARD",
    awsAttributes: { availability: "SPOT", zoneId: "auto", firstOnDemand: 1, spotBidPricePercent: 90 },
    workloadType: { clients: { jobs: true, notebooks: false } },
    libraries: [
      { jar: "/Volumes/a/b/c/a.jar" },
      { whl: "/Volumes/a/b/c/a.whl" },
      { requirements: "/Workspace/requirements.txt" },
      { maven: { coordinates: "a:b:1", exclusions: ["c:d"] } },
      { cran: { package: "dplyr" } },
    ],
  });
  await stack.up(program);
  expect(details()).toMatchObject({ spark_env_vars: { my_var: "a b" }, custom_tags: { costCentre: "42" } });
  expect(service.cluster("etl").libraries).toHaveLength(5);
  expect(stack.stateText()).not.toContain("hunter2");
  await stack.expectQuiet(program);
});

test("an undeclared driver type follows the workers'", async () => {
  await stack.up(etl());
  await stack.up(etl({ nodeTypeId: "m5d.xlarge" }));
  expect(details()).toMatchObject({ node_type_id: "m5d.xlarge", driver_node_type_id: "m5d.xlarge" });
});

test("a single node that gains workers loses what the server added", async () => {
  await stack.up(etl({ isSingleNode: true, numWorkers: undefined }));
  expect((await stack.up(etl())).writes).toEqual([EDIT]);
  expect(details().spark_conf).toBeUndefined();
  expect(details().custom_tags).toBeUndefined();
});

test("a cluster that changes its policy loses what the old one fixed", async () => {
  await stack.up(etl({ policyId: fixing("old", "data") }));
  await stack.up(etl({ policyId: fixing("new", "web") }));
  expect(details().custom_tags).toEqual({ new: "web" });
});

test("a cluster moves into a pool, is edited there, and moves out again", async () => {
  const { id: instancePoolId } = service.addPool({ instance_pool_name: "warm", node_type_id: "m5d.xlarge" });
  const pooled = { nodeTypeId: undefined, instancePoolId };
  await stack.up(etl());
  for (const args of [pooled, { ...pooled, sparkConf: { a: "1" } }, {}]) {
    expect((await stack.up(etl(args))).writes).toEqual([EDIT]);
    await stack.expectQuiet(etl(args));
  }
  expect(details()).toMatchObject({ node_type_id: "m5d.large" });
  expect(details().instance_pool_id).toBeUndefined();
});

test("a switch between a fixed size and autoscaling is a resize", async () => {
  await stack.up(etl());
  for (const args of [{ numWorkers: undefined, autoscale: { minWorkers: 1, maxWorkers: 3 } }, { numWorkers: 4 }]) {
    expect((await stack.up(etl(args))).writes).toEqual(["POST /api/2.1/clusters/resize"]);
    await stack.expectQuiet(etl(args));
  }
});

test("a named zone that becomes auto is written, though the live zone would satisfy it", async () => {
  await stack.up(etl({ awsAttributes: { zoneId: "us-east-1a" } }));
  expect((await stack.up(etl({ awsAttributes: { zoneId: "auto" } }))).writes).toEqual([EDIT]);
});

test("an edit that would erase someone else's hidden password is refused", async () => {
  service.switches.passwordsHidden = true;
  await stack.up(etl());
  service.cluster("etl").edit({ docker_image: { url: "etl:1", basic_auth: { username: "etl", password: "theirs" } } });
  expect(await stack.failing.up(etl({ sparkConf: { a: "1" } }))).toMatchObject({
    errors: [expect.stringContaining("Declare dockerImage.basicAuth")],
    writes: [],
  });
});

test("an ignored image keeps its hidden password through an edit, and one that someone else set stops the edit", async () => {
  service.switches.passwordsHidden = true;
  const dockerImage = { url: "etl:1", basicAuth: { username: "etl", password: "hunter2" } };
  const program = (a: string) => etl({ dockerImage, sparkConf: { a } }, { ignoreChanges: ["dockerImage"] });
  await stack.up(program("1"));
  service.cluster("etl").edit({ docker_image: { url: "etl:2" } });
  const { requests } = await stack.up(program("2"));
  expect(requests.find(({ write }) => write).body.docker_image).toEqual({
    url: "etl:2",
    basic_auth: dockerImage.basicAuth,
  });

  service.cluster("etl").edit({ docker_image: { basic_auth: { username: "ci", password: "theirs" } } });
  expect(await stack.failing.up(program("3"))).toMatchObject({
    errors: [expect.stringContaining("take it out of ignoreChanges")],
    writes: [],
  });
});

test("noWait leaves a new cluster pending", async () => {
  await stack.up(etl({ noWait: true, libraries: [{ pypi: { package: "polars" } }] }));
  expect(service.cluster("etl")).toMatchObject({ state: "PENDING", libraries: ["polars"] });
});

test("a pinned cluster can be destroyed", async () => {
  await stack.up(etl({ isPinned: true }));
  await stack.destroy();
  expect(service.clusters()).toEqual([]);
});

test("a cluster that was deleted by hand is made again after a refresh, and its destroy succeeds", async () => {
  await stack.up(etl());
  service.cluster("etl").delete();
  expect((await stack.up(etl(), { refresh: true })).changes).toEqual({ etl: "create" });
  service.cluster("etl").delete();
  await stack.destroy();
  expect(stack.state).toEqual([]);
});

test("a library on a stopped cluster neither starts it nor waits", async () => {
  const program = (name: string) => async (declare: Declare) => {
    const { id } = (await etl({ stopAfterCreate: true })(declare)) as { id: string };
    await declare("Library", "library", { clusterId: id, pypi: { package: name } });
  };
  await stack.up(program("polars"));
  const { infos, statuses } = await stack.up(program("duckdb"));
  expect({ infos, statuses }).toEqual({
    infos: [`Library "library" is installed at the cluster's next start.`],
    statuses: [],
  });
  expect(service.cluster("etl")).toMatchObject({ state: "TERMINATED", starts: 0, libraries: ["duckdb"] });
});

test.each([false, true])("a resize that loses a race with autoscaling is sent again (odd code: %s)", async (isOdd) => {
  service.switches.busyResizeIsInvalidParameter = isOdd;
  await stack.up(etl());
  service.inject({ path: /resize/, fault: { before: () => service.cluster("etl").autoscale(30_000) } });
  const { requests } = await stack.up(etl({ numWorkers: 5 }));
  expect(requests.filter(({ write }) => write)).toMatchObject([{ status: 400 }, { status: 200 }]);
  expect(service.cluster("etl")).toMatchObject({ restarts: 0, details: { num_workers: 5 } });
});

test("the order of a library's exclusions means nothing", async () => {
  const program = (exclusions: string[]) => async (declare: Declare) => {
    const { id } = (await etl({ libraries: [{ maven: { coordinates: "a:b:1", exclusions } }] })(declare)) as Declared;
    await declare("Library", "library", { clusterId: id, maven: { coordinates: "x:y:1", exclusions } });
  };
  await stack.up(program(["c:d", "e:f"]));
  await stack.expectQuiet(program(["e:f", "c:d"]));
});

test("a library that is also set for all clusters can be dropped, and stays with a warning", async () => {
  const polars = { pypi: { package: "polars" } };
  service.installOnAllClusters(polars);
  await stack.up(etl());
  await stack.up(etl({ libraries: [polars] }));
  expect((await stack.up(etl())).warnings).toEqual([expect.stringContaining("keeps pypi:polars, which the workspace")]);
  await stack.expectQuiet(etl());
});
