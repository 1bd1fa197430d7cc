import { emulated, invalid, OK, refused, SPEC } from "../client";

const pypi = (name) => ({ pypi: { package: name } });
const NUMPY = pypi("numpy==2.1.0");

/** A running cluster, and the library calls on it. */
async function running(switches = {}, fields = {}) {
  const client = await emulated({ switches, durations: { libraryInstall: 1000 } });
  const cluster = client.emulator.addCluster({ ...SPEC, ...fields });
  const send =
    (name) =>
    (...libraries) =>
      client.post(`libraries/${name}`, { cluster_id: cluster.id, libraries });
  const listed = async () =>
    (await client.get("libraries/cluster-status", { cluster_id: cluster.id })).body.library_statuses;
  const statuses = async () => (await listed())?.map(({ status }) => status);
  return { ...client, cluster, install: send("install"), uninstall: send("uninstall"), listed, statuses };
}

test("an install passes through its phases with no restart, and repeating it does nothing", async () => {
  const { emulator, cluster, install, statuses } = await running();
  expect(await statuses()).toBeUndefined();
  expect(await install(NUMPY)).toEqual(OK);
  const seen = [];
  for (const ms of [0, 250, 250, 500]) {
    emulator.clock.advance(ms);
    seen.push(...(await statuses()));
  }
  expect(seen).toEqual(["PENDING", "RESOLVING", "INSTALLING", "INSTALLED"]);

  await install(NUMPY);
  expect([await statuses(), cluster.restarts]).toEqual([["INSTALLED"], 0]);
});

test("every kind is echoed as sent, and an entry has exactly one", async () => {
  const { install, listed } = await running();
  const libraries = [
    { jar: "/Volumes/a/B.jar" },
    { whl: "/Workspace/a.whl" },
    { egg: "dbfs:/a.egg" },
    { requirements: "/Workspace/requirements.txt" },
    { pypi: { package: "NumPy >= 2", repo: "https://pypi.example.com/" } },
    { cran: { package: "ada" } },
    { maven: { coordinates: "a:b:1", exclusions: ["c:d"] } },
  ];
  await install(...libraries);
  expect(await install({ jar: "a.jar", whl: "a.whl" })).toEqual(invalid("exactly one kind"));
  expect(await install(NUMPY, {})).toEqual(invalid("exactly one kind"));
  expect((await listed()).map(({ library }) => library)).toEqual(libraries);
});

test("an uninstall waits for a restart, which installs the others again", async () => {
  const { emulator, cluster, post, uninstall, listed, statuses, settle } = await running();
  cluster.install(NUMPY);
  cluster.install("pandas");
  expect(await uninstall(NUMPY, pypi("never-installed"))).toEqual(OK);
  expect(await listed()).toMatchObject([
    { library: pypi("pandas"), status: "INSTALLED" },
    { library: NUMPY, status: "UNINSTALL_ON_RESTART" },
  ]);

  await post("clusters/edit", { ...SPEC, cluster_id: cluster.id });
  emulator.clock.advance(emulator.durations.clusterStart + 500);
  expect(await statuses()).toEqual(["INSTALLING"]);
  settle();
  expect([await statuses(), cluster.libraries]).toEqual([["INSTALLED"], ["pandas"]]);
});

test("an uninstall does not show until the install under way has ended", async () => {
  const { emulator, install, uninstall, statuses, settle } = await running();
  await install(NUMPY);
  emulator.clock.advance(500);
  await uninstall(NUMPY);
  expect(await statuses()).toEqual(["INSTALLING"]);
  settle();
  expect(await statuses()).toEqual(["UNINSTALL_ON_RESTART"]);
});

test("an uninstall needs the whole specification, and at least one", async () => {
  const { cluster, uninstall } = await running();
  const maven = { coordinates: "a:b:1", repo: "https://maven.example.com" };
  cluster.install({ maven });
  await uninstall({ maven: { coordinates: "a:b:1" } });
  expect(cluster.libraries).toEqual(["a:b:1"]);
  await uninstall({ maven });
  expect(cluster.libraries).toEqual([]);
  expect(await uninstall()).toEqual(refused("INTERNAL_ERROR", "", 500));
});

test.each([
  [{}, ["PENDING", "PENDING"]],
  [{ stoppedLibrariesKeepStatus: true }, ["INSTALLED", "INSTALLING"]],
])("a stopped cluster queues changes until it starts, with %j", async (switches, meanwhile) => {
  const { cluster, install, uninstall, statuses, settle } = await running(switches);
  cluster.install("kept");
  cluster.install("old");
  cluster.stop();
  await install(pypi("new"));
  await uninstall(pypi("old"));
  settle();
  expect([cluster.state, await statuses()]).toEqual(["TERMINATED", meanwhile]);
  cluster.start();
  expect(await statuses()).toEqual(["INSTALLED", "INSTALLED"]);
  expect(cluster.libraries).toEqual(["kept", "new"]);
});

test("a failed library stays failed until it is uninstalled and installed again", async () => {
  const { emulator, install, uninstall, listed, statuses, settle } = await running();
  const undo = emulator.failLibrary("numpy", "no such version");
  await install(NUMPY);
  undo();
  settle();
  await install(NUMPY);
  expect(await listed()).toMatchObject([{ status: "FAILED", messages: ["no such version"] }]);
  await uninstall(NUMPY);
  await install(NUMPY);
  settle();
  expect(await statuses()).toEqual(["INSTALLED"]);
});

test.each([
  ["15.4.x-scala2.12", ["FAILED", "INSTALLED", "SKIPPED"]],
  ["13.3.x-scala2.12", ["INSTALLED", "INSTALLED", "SKIPPED"]],
  ["17.3.x-scala2.13", ["FAILED", "SKIPPED", "INSTALLED"]],
])("runtime %s decides about eggs and Scala versions", async (spark_version, expected) => {
  const { install, statuses, settle } = await running({}, { spark_version });
  await install({ egg: "a.egg" }, { maven: { coordinates: "a:b_2.12:1" } }, { maven: { coordinates: "a:b_2.13:1" } });
  settle();
  expect(await statuses()).toEqual(expected);
});

test.each([
  ["reinstallKeepsRemoval", (c) => (c.uninstall(NUMPY), c.install(NUMPY)), "INSTALLED", "UNINSTALL_ON_RESTART"],
  ["secondVersionFails", (c) => (c.uninstall(NUMPY), c.install("numpy==2.2.0")), "INSTALLED", "FAILED"],
  ["librariesRestored", (c) => c.restart(), "INSTALLED", "RESTORED"],
])("the switch %s changes the status", async (name, act, off, on) => {
  for (const [isOn, expected] of [
    [false, off],
    [true, on],
  ]) {
    const { cluster, statuses } = await running({ [name]: isOn });
    cluster.install(NUMPY);
    act(cluster);
    expect((await statuses())[0]).toBe(expected);
  }
});

test("a library for all clusters is flagged, also where it is installed as well, and cannot be uninstalled", async () => {
  const { emulator, cluster, uninstall, listed } = await running();
  cluster.install(NUMPY);
  emulator.installOnAllClusters(NUMPY);
  emulator.installOnAllClusters("pandas");
  await uninstall(pypi("pandas"));
  const flagged = { status: "INSTALLED", is_library_for_all_clusters: true };
  expect(await listed()).toMatchObject([
    { library: NUMPY, ...flagged },
    { library: pypi("pandas"), ...flagged },
  ]);
});

test("a policy's libraries bar all others, and come with the next restart", async () => {
  const { emulator, cluster, install, uninstall, listed } = await running({ policyLibrariesListed: true });
  const policy = emulator.addPolicy({ name: "strict", definition: {} });
  cluster.edit({ policy_id: policy.id });
  policy.edit({ libraries: [NUMPY] });
  expect(await install(pypi("pandas"))).toEqual(invalid("its policy defines libraries"));
  expect(await uninstall(NUMPY)).toEqual(invalid("its policy defines libraries"));
  expect(await listed()).toBeUndefined();
  cluster.restart();
  expect(await listed()).toMatchObject([{ library: NUMPY, status: "INSTALLED" }]);
});

test("a terminating cluster refuses changes only under its switch", async () => {
  const { emulator, cluster, install } = await running();
  cluster.stop({ wait: false });
  expect(await install(NUMPY)).toEqual(OK);
  emulator.switches.terminatingRefusesChanges = true;
  expect(await install(NUMPY)).toEqual(refused("INVALID_STATE", "Terminating"));
});

test("a clone copies the libraries that are wanted, and one call lists those of all clusters", async () => {
  const { cluster, get, launch } = await running();
  cluster.install(NUMPY);
  cluster.install("old");
  cluster.uninstall("old");
  await launch();
  const clone = await launch({ clone_from: { source_cluster_id: cluster.id } });
  expect((await get("libraries/all-cluster-statuses")).body.statuses).toMatchObject([
    { cluster_id: cluster.id },
    { cluster_id: clone, library_statuses: [{ library: NUMPY, status: "INSTALLED" }] },
  ]);
});

test("a missing cluster gives 400", async () => {
  const { cluster, get, install } = await running();
  cluster.delete();
  const missing = invalid(`Cluster ${cluster.id} does not exist`);
  expect([await install(NUMPY), await get("libraries/cluster-status", { cluster_id: cluster.id })]).toEqual([
    missing,
    missing,
  ]);
});
