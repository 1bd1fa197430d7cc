import * as pulumi from "@pulumi/pulumi";
import { Library } from "../../src/index.js";
import { emulated } from "../direct/index.js";
import { newStack } from "../engine/index.js";
import { cluster, pypi } from "./compute/setting.js";

const service = emulated({ clock: "real" });

test("children of a component are made in parallel, and warned of by name", async () => {
  const program = (minutes: number) => () => {
    const parent = new pulumi.ComponentResource("test:index:Team", "team");
    for (const name of ["a", "b", "c"]) {
      const child = cluster(name, { autoterminationMinutes: minutes }, { parent });
      new Library(name, { cluster: child, ...pypi("polars") }, { parent: child });
    }
  };
  // No cluster comes up until all three have been asked for.
  service.durations.clusterStart = 600_000;
  service.inject({ path: /clusters\/create/, skip: 2, fault: { after: () => service.clock.advance(600_000) } });
  const stack = await newStack(service);
  await stack.up(program(30));
  expect(service.clusters()).toMatchObject(Array(3).fill({ state: "RUNNING", libraries: ["polars"] }));

  const { events } = await stack.preview(program(45));
  const warned = events.flatMap(({ diagnosticEvent: event }) => (event?.severity === "warning" ? [event.urn] : []));
  expect(warned.sort()).toEqual(["a", "b", "c"].map((name) => stack.resource(`Cluster:${name}`).urn));
});

test("import adopts with no write, and an alias keeps the cluster and its name", async () => {
  const { id } = service.addCluster({
    cluster_name: "etl",
    spark_version: "16.4.x-scala2.12",
    node_type_id: "m5d.large",
    num_workers: 2,
    autotermination_minutes: 30,
  });
  const stack = await newStack(service);
  expect((await stack.up(() => void cluster("etl", {}, { import: id }))).writes).toEqual([]);
  expect((await stack.up(() => void cluster("nightly", {}, { aliases: [{ name: "etl" }] }))).writes).toEqual([]);
  expect(stack.resource("nightly")).toMatchObject({ id, outputs: { clusterName: "etl" } });
});

test("customTimeouts ends a wait, and replaceOnChanges replaces", async () => {
  const program = (numWorkers: number) => () =>
    void cluster("etl", { numWorkers }, { customTimeouts: { create: "1s" }, replaceOnChanges: ["numWorkers"] });
  service.durations.clusterStart = 600_000;
  const stack = await newStack(service);
  expect((await stack.failing.up(program(2))).errors.join()).toMatch(/Gave up waiting \(PENDING.*raise customTimeouts/);

  service.durations.clusterStart = 0;
  const { writes, warnings } = await stack.up(program(3));
  expect(writes).toEqual(["POST /api/2.1/clusters/create", "POST /api/2.1/clusters/permanent-delete"]);
  expect(warnings).toContainEqual(expect.stringContaining("will be replaced: numWorkers changed"));
});
