import { emulated, invalid, MINUTE, OK, refused, SPEC } from "../client";

const DAY = 24 * 60 * MINUTE;

test("a cluster boots, runs, stops and starts again by the clock", async () => {
  const { emulator, post, read, settle } = await emulated();
  const { cluster_id } = (await post("clusters/create", SPEC)).body;
  const states = [(await read(cluster_id)).state];
  for (const name of ["", "delete", "", "start", ""]) {
    if (name) await post(`clusters/${name}`, { cluster_id });
    else settle();
    states.push((await read(cluster_id)).state);
  }
  expect(states).toEqual(["PENDING", "RUNNING", "TERMINATING", "TERMINATED", "PENDING", "RUNNING"]);
  expect(emulator.cluster("etl")).toMatchObject({ id: cluster_id, starts: 1, restarts: 0 });
});

const ENTER = {
  RUNNING: () => {},
  TERMINATED: (cluster) => cluster.stop(),
  TERMINATING: (cluster) => cluster.stop({ wait: false }),
  RESIZING: (cluster) => cluster.autoscale(),
  RESTARTING: (cluster) => cluster.restart({ wait: false }),
  PENDING: (cluster) => {
    cluster.stop();
    cluster.start({ wait: false });
  },
};

test.each([
  ["edit", { RUNNING: "RESTARTING", TERMINATED: "TERMINATED" }],
  ["resize", { RUNNING: "RESIZING" }],
  ["start", { TERMINATED: "PENDING" }],
  ["restart", { RUNNING: "RESTARTING" }],
  ["delete", Object.fromEntries(Object.keys(ENTER).map((s) => [s, s === "TERMINATED" ? s : "TERMINATING"]))],
  ["permanent-delete", Object.fromEntries(Object.keys(ENTER).map((s) => [s, "DELETED"]))],
])("%s is accepted only in the states that allow it", async (name, transitions) => {
  const { emulator, post } = await emulated();
  for (const [state, enter] of Object.entries(ENTER)) {
    const cluster = emulator.addCluster(SPEC);
    enter(cluster);
    const answer = await post(`clusters/${name}`, { ...SPEC, cluster_id: cluster.id });
    expect([state, answer, cluster.state]).toEqual([
      state,
      transitions[state] ? OK : refused("INVALID_STATE", "is in unexpected state"),
      transitions[state] ?? state,
    ]);
  }
});

test("an edit that changes nothing still restarts, and a resize does not", async () => {
  const { emulator, post, read, launch, settle } = await emulated();
  const cluster_id = await launch();
  const { spark_context_id } = await read(cluster_id);

  await post("clusters/resize", { cluster_id, num_workers: 3 });
  const resizing = await read(cluster_id);
  expect(resizing).toMatchObject({ num_workers: 3, spark_context_id, spec: { num_workers: 2 } });
  expect(resizing.executors).toHaveLength(2);
  settle();
  expect((await read(cluster_id)).executors).toHaveLength(3);

  await post("clusters/edit", { ...SPEC, num_workers: 3, cluster_id });
  expect((await read(cluster_id)).spark_context_id).not.toBe(spark_context_id);
  expect(emulator.cluster("etl").restarts).toBe(1);
});

test("a resize by num_workers drops autoscaling", async () => {
  const { post, read, launch } = await emulated();
  const cluster_id = await launch({ num_workers: undefined, autoscale: { min_workers: 1, max_workers: 4 } });
  expect(await read(cluster_id)).not.toHaveProperty("num_workers");
  await post("clusters/resize", { cluster_id, num_workers: 0 });
  const cluster = await read(cluster_id);
  expect([cluster.num_workers, cluster.autoscale]).toEqual([0, undefined]);
});

test("an edit clears what it omits, and an update touches only its mask", async () => {
  const { post, read, launch, settle } = await emulated();
  const cluster_id = await launch({ spark_conf: { a: "1" }, custom_tags: { team: "x" }, autotermination_minutes: 30 });
  const update = (update_mask, cluster) => post("clusters/update", { cluster_id, update_mask, cluster });

  expect(await update("spark_conf.a", {})).toEqual(invalid("spark_conf.a"));
  expect(await update("spark_conf, custom_tags", {})).toEqual(invalid("update_mask"));
  await update("spark_conf,custom_tags", { spark_conf: { b: "2" }, cluster_name: "ignored" });
  const updated = await read(cluster_id);
  expect(updated).toMatchObject({ state: "RESTARTING", cluster_name: "etl", autotermination_minutes: 30 });
  expect([updated.spark_conf, updated.custom_tags]).toEqual([{ b: "2" }, undefined]);

  settle();
  await post("clusters/edit", { ...SPEC, cluster_id });
  const edited = await read(cluster_id);
  expect([edited.spark_conf, edited.autotermination_minutes]).toEqual([undefined, 0]);
});

test("an idle cluster stops by itself, and is purged 30 days later unless pinned", async () => {
  const { emulator, get, post, read, launch } = await emulated();
  const idle = await launch({ autotermination_minutes: 10 });
  const pinned = await launch({ autotermination_minutes: 10 });
  await post("clusters/pin", { cluster_id: pinned });
  emulator.clock.advance(29 * DAY);
  expect(await read(idle)).toMatchObject({ state: "TERMINATED", termination_reason: { code: "INACTIVITY" } });

  emulator.clock.advance(2 * DAY);
  expect(await get("clusters/get", { cluster_id: idle })).toEqual(refused("INVALID_STATE", "more than 30 days ago"));
  expect(emulator.clusters().map(({ id }) => id)).toEqual([pinned]);
});

test("a pinned cluster must be unpinned before it is deleted, and is then missing with a 400", async () => {
  const { get, post, launch } = await emulated();
  const cluster_id = await launch();
  await post("clusters/pin", { cluster_id });
  expect(await post("clusters/permanent-delete", { cluster_id })).toEqual(invalid("unpin the cluster first"));
  await post("clusters/unpin", { cluster_id });
  expect(await post("clusters/permanent-delete", { cluster_id })).toEqual(OK);
  expect(await get("clusters/get", { cluster_id })).toEqual(invalid(`Cluster ${cluster_id} does not exist`));
});

test("at most 100 clusters are pinned", async () => {
  const { emulator, post, launch } = await emulated();
  for (let i = 0; i < 100; i++) emulator.addCluster(SPEC).pin();
  expect(await post("clusters/pin", { cluster_id: await launch() })).toEqual(invalid("more than 100"));
});

test("a failing init script ends the start with a reason, until it is fixed", async () => {
  const { emulator, read, launch } = await emulated();
  const undo = emulator.failInitScript("/Shared/init.sh", "exit 3");
  const id = await launch({ init_scripts: [{ workspace: { destination: "/Shared/init.sh" } }] });
  undo();
  expect(await read(id)).toMatchObject({
    state: "TERMINATED",
    state_message: "exit 3",
    termination_reason: { code: "INIT_SCRIPT_FAILURE" },
  });
  emulator.cluster(id).start();
  expect(emulator.cluster(id).state).toBe("RUNNING");
});

test("list pages, filters and sorts by state, pin and name, and has no spec", async () => {
  const { emulator, get } = await emulated();
  expect((await get("clusters/list")).body).toEqual({ next_page_token: "", prev_page_token: "" });
  for (let i = 10; i < 35; i++) emulator.addCluster({ ...SPEC, cluster_name: `c${i}` });
  emulator.cluster("c10").stop();
  emulator.cluster("c30").pin();
  const names = async (query) => (await get("clusters/list", query)).body.clusters.map((c) => c.cluster_name);

  const { clusters, next_page_token } = (await get("clusters/list")).body;
  expect([clusters.length, clusters[0].cluster_name, clusters[0].spec]).toEqual([20, "c30", undefined]);
  expect(await names({ page_token: next_page_token })).toEqual(["c31", "c32", "c33", "c34", "c10"]);
  expect(await names({ "filter_by.is_pinned": "true" })).toEqual(["c30"]);
  expect(await names("filter_by.cluster_states=TERMINATED&filter_by.cluster_states=PENDING")).toEqual(["c10"]);
  expect(await names({ "sort_by.field": "CLUSTER_NAME", "sort_by.direction": "DESC", page_size: 1 })).toEqual(["c34"]);
  expect(await get("clusters/list", { page_token: "nonsense" })).toEqual(invalid("page token"));
});

test("events come newest first, and reading them is not a write", async () => {
  const { emulator, post } = await emulated();
  const cluster = emulator.addCluster(SPEC);
  cluster.edit({ cluster_name: "renamed" });
  const { events } = (await post("clusters/events", { cluster_id: cluster.id })).body;
  expect(events.map(({ type }) => type)).toEqual(["RUNNING", "RESTARTING", "EDITED", "RUNNING", "CREATING"]);
  expect(events[2].details).toMatchObject({
    previous_attributes: { cluster_name: "etl" },
    attributes: { cluster_name: "renamed" },
  });
  expect(emulator.writes()).toEqual([]);
});

test("a repeated create makes a second cluster, whatever its token", async () => {
  const { emulator, launch } = await emulated();
  await launch({ idempotency_token: "once" });
  await launch({ idempotency_token: "once" });
  expect(() => emulator.cluster("etl")).toThrow('More than one cluster is named "etl"');
  expect(() => emulator.cluster("elt")).toThrow('no cluster "elt". It has: "etl", "etl".');
});

test("a job's cluster cannot be edited, and only a stopped cluster changes owner", async () => {
  const { emulator, post, read } = await emulated();
  const cluster = emulator.addCluster({ ...SPEC, cluster_source: "JOB" });
  expect(await post("clusters/edit", { ...SPEC, cluster_id: cluster.id })).toEqual(invalid("created by a job"));
  const change = { cluster_id: cluster.id, owner_username: "new@example.com" };
  expect(await post("clusters/change-owner", change)).toEqual(refused("INVALID_STATE"));
  cluster.stop();
  await post("clusters/change-owner", change);
  expect((await read(cluster.id)).creator_user_name).toBe("new@example.com");
});

test("a handle's edit merges, removes with null, and leaves no entry in the log", async () => {
  const { emulator } = await emulated();
  const cluster = emulator.addCluster({ ...SPEC, spark_conf: { a: "1", b: "2" } });
  cluster.edit({ spark_conf: { a: null, c: "3" }, autoscale: { min_workers: 1, max_workers: 2 } });
  cluster.install("numpy");
  expect(cluster).toMatchObject({ state: "RUNNING", restarts: 1, libraries: ["numpy"] });
  expect(cluster.details.spark_conf).toEqual({ b: "2", c: "3" });
  expect(cluster.details).not.toHaveProperty("num_workers");
  expect(emulator.requests).toEqual([]);
});

test("an update switches the kind of size by its mask alone, and events show the target", async () => {
  const { post, read, launch, settle } = await emulated();
  const cluster_id = await launch();
  const cluster = { num_workers: 5, autoscale: { min_workers: 1, max_workers: 4 } };
  const sizeAfter = async (update_mask) => {
    expect(await post("clusters/update", { cluster_id, update_mask, cluster })).toEqual(OK);
    settle();
    const { num_workers, autoscale } = await read(cluster_id);
    return [num_workers, autoscale];
  };
  expect(await sizeAfter("autoscale")).toEqual([undefined, cluster.autoscale]);
  expect(await sizeAfter("num_workers")).toEqual([5, undefined]);
  const { events } = (await post("clusters/events", { cluster_id, event_types: ["EDITED"] })).body;
  expect(events[0].details.previous_cluster_size).toEqual({ autoscale: { ...cluster.autoscale, target_workers: 1 } });
});

// prettier-ignore
test.each([
  ["stateErrorsReworded", "PENDING", "edit", refused("INVALID_STATE", "cannot be changed at this time")],
  ["busyResizeIsInvalidParameter", "RESIZING", "resize", invalid("cannot be resized")],
  ["busyResizeIsInvalidParameter", "TERMINATED", "resize", refused("INVALID_STATE")],
  ["restartIgnoredUnlessRunning", "TERMINATED", "restart", OK],
  ["startIgnoredWhileTerminating", "TERMINATING", "start", OK],
  ["busyClusterRefusesDelete", "RESTARTING", "permanent-delete", refused("INVALID_STATE")],
  ["terminatingRefusesChanges", "TERMINATING", "pin", refused("INVALID_STATE")],
])("under %s a cluster that is %s is left as it is by %s", async (name, state, call, answer) => {
  const { emulator, post } = await emulated({ switches: { [name]: true } });
  const cluster = emulator.addCluster(SPEC);
  ENTER[state](cluster);
  expect(await post(`clusters/${call}`, { ...SPEC, cluster_id: cluster.id })).toEqual(answer);
  expect(cluster.state).toBe(state);
});

test("under their switches a token is honoured until the cluster stops, a read lags, and a pin shows", async () => {
  const switches = { idempotencyTokenHonoured: true, readAfterCreateLags: true, pinnedByShown: true };
  const { emulator, get, post, read, launch } = await emulated({ switches });
  const { cluster_id } = (await post("clusters/create", { ...SPEC, idempotency_token: "once" })).body;
  expect(await get("clusters/get", { cluster_id })).toEqual(invalid("does not exist"));
  expect(await launch({ idempotency_token: "once" })).toBe(cluster_id);
  await post("clusters/pin", { cluster_id });
  expect((await read(cluster_id)).pinned_by_user_name).toBe("deployer@example.com");
  emulator.cluster(cluster_id).stop();
  expect(await launch({ idempotency_token: "once" })).not.toBe(cluster_id);
});

test("a list that was asked for before shows what has changed since, by a call or by the clock", async () => {
  const { emulator, get } = await emulated();
  const states = async () => (await get("clusters/list")).body.clusters?.map(({ state }) => state);
  emulator.addJobClusters(1);
  expect(await states()).toEqual(["TERMINATED"]);
  emulator.clock.advance(31 * 24 * 3_600_000);
  expect(await states()).toBeUndefined();
  const cluster = emulator.addCluster(SPEC);
  expect(await states()).toEqual(["RUNNING"]);
  cluster.delete();
  expect(await states()).toBeUndefined();
});
