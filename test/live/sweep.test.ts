import _ from "lodash";
import { Runtime } from "../../src/api/runtime.js";
import { skippingClock } from "../direct/clock.js";
import { emulated } from "../direct/index.js";
import { addObjects, addSecurables, inventory } from "./estate.js";
import { removeOwned, sweptTypes } from "./owned.js";
import { LIVE_SUBJECTS } from "./subjects.js";
import { sweep } from "./sweep.js";
import { newPrefix, Workspace } from "./workspace.js";

const service = emulated({ metastore: true });
const newRun = () => new Workspace(new Runtime({ env: service.env, clock: skippingClock(service) }), newPrefix());

test("a sweep removes all that has the run's prefix, with its contents, and nothing else", async () => {
  const run = newRun();
  const add = (name: string) => {
    addObjects(service, name);
    addSecurables(service, name);
  };
  for (const name of ["etl", `${newPrefix()}etl`, `copy-of-${run.name("etl")}`]) add(name);
  const before = inventory(service);
  add(run.name("etl"));
  service.addFile(`/Users/deployer@example.com/${run.name("setup.sh")}`);

  await sweep(run);

  expect(inventory(service)).toEqual(before);
});

test("a sweep removes a catalog before its connection, and a location before its credential", async () => {
  const run = newRun();
  addSecurables(service, run.name("etl"));

  await sweep(run);

  const collections = service.writes().map((write) => write.split("/")[4]);
  expect(collections.indexOf("catalogs")).toBeLessThan(collections.indexOf("connections"));
  expect(collections.indexOf("external-locations")).toBeLessThan(collections.indexOf("storage-credentials"));
  expect(collections.toSorted()).toEqual([
    "catalogs",
    "connections",
    "credentials",
    "external-locations",
    "storage-credentials",
  ]);
});

test("a workspace with no metastore is swept without a fault", async () => {
  const run = newRun();
  service.setMetastore(null);
  service.addJob({ name: run.name("etl") });

  await sweep(run);

  expect(service.jobs()).toEqual([]);
});

test("a sweep goes on past a failure, and names what may be left", async () => {
  const run = newRun();
  service.addJob({ name: run.name("etl") });
  service.addSecretScope(run.name("vault"));
  service.inject({ path: "/api/2.2/jobs/delete", fault: { status: 400 } });

  await expect(sweep(run)).rejects.toThrow(`These may be left:\n  - Job ${run.name("etl")}`);
  expect(service.secretScopes()).toEqual([]);
});

test("an object without the prefix is not removed, even if that is asked for", async () => {
  const { id } = service.addJob({ name: "etl" });

  await expect(removeOwned(newRun(), "Job", { id, name: "etl", details: {} })).rejects.toThrow("prefix of this run");
  expect(service.requests).toEqual([]);
});

test("identities are searched by the prefix, as a workspace may have very many", async () => {
  const run = newRun();

  await sweep(run, ["User"]);

  expect(_.map(service.requests, "query.filter")).toEqual([`userName sw "${run.prefix}"`]);
});

test("every type that a live subject makes is swept, and a cluster goes before its pool and its policy", () => {
  const types = sweptTypes();

  expect(
    _.difference(
      LIVE_SUBJECTS.flatMap(({ makes, reuses = [] }) => [...makes, ...reuses]),
      types,
    ),
  ).toEqual([]);
  expect(_.intersection(types, ["Cluster", "InstancePool", "ClusterPolicy"])[0]).toBe("Cluster");
});
