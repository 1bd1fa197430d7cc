// Runs `npm run test:live` against emulators, and checks from their side what it left, what it touched and what it cost.
// With arguments, such as `--only Catalog`, it makes just the run that they describe.
import assert from "node:assert/strict";
import _ from "lodash";
import type { ClusterHandle, Emulator } from "../../src/emulator/index.js";
import { addObjects, addSecurables } from "./estate.js";
import { ANOTHER_RUN, EmulatedWorkspace } from "./emulated-workspace.js";

/** Creates and restarts too. The manual gives this number. */
const STARTS = 14;
const WAREHOUSE = ["--warehouse", "1234567890abcdef"];
const CLEANED = /Interrupted[^]*Nothing of that name is left/;

/** Runs that end early. */
async function earlyEndings(emulated: EmulatedWorkspace): Promise<void> {
  const { service } = emulated;
  await emulated.fails("no credentials", emulated.start([], {}), /No credentials are set/);
  const wrong = { ...emulated.env, DATABRICKS_TOKEN: "wrong" };
  await emulated.fails("a wrong token", emulated.start([], wrong), /DATABRICKS_TOKEN/);
  await emulated.fails("half a prefix", emulated.start(["--clean", "plumbline-live-"]), /not the prefix of a run/);

  addObjects(service, `${ANOTHER_RUN}etl`);
  addSecurables(service, `${ANOTHER_RUN}etl`);
  await emulated.passes(
    "cleaning after a kill",
    emulated.start(["--clean", ANOTHER_RUN]),
    /Nothing of that name is left/,
  );

  service.inject({ path: "/api/2.0/policies/clusters/edit", fault: { status: 400 } });
  await emulated.fails(
    "a failure",
    emulated.start(["--only", "ClusterPolicy"]),
    /FAIL {2}only what you declared is yours/,
  );

  const making = emulated.interrupted(["--only", "Cluster"], "/api/2.1/clusters/create");
  await emulated.fails("Ctrl-C inside a create", making, CLEANED);

  const onRoot = ["--only", "Volume", "--storage-root", "s3://etl/tests"];
  const filling = emulated.interrupted(onRoot, "/api/2.1/unity-catalog/volumes");
  await emulated.fails("Ctrl-C inside a catalog, on a storage root that was given", filling, CLEANED);
  assert.ok(service.requests.some(({ body }) => String(_.get(body, "storage_root")).startsWith("s3://etl/tests/")));

  service.setMetastore(null);
  const skipping = emulated.start(["--only", "Metastore", "Catalog", "ExternalLocation"]);
  await skipping;
  service.setMetastore(String(service.metastoreId));
  const skipped = /skip {2}The workspace has no metastore[^]*not tested: Metastore, Catalog, ExternalLocation\n/;
  await emulated.passes("a workspace with no metastore", skipping, skipped);
}

/** Each write to the metastore names an object of the run, and none has the service try a cloud identity. */
function checkCatalogWrites({ requests }: Emulator, prefix: string): void {
  for (const { method, path, body } of requests.filter(
    ({ write, path }) => write && path.includes("/unity-catalog/"),
  )) {
    const name = method === "POST" ? String(_.get(body, "name")) : String(path.split("/").at(-1));
    // A catalog is born with the schema `default`, which is deleted before it.
    const parts = name.replace(/\.default$/, "").split(".");
    const names = [...parts, _.get(body, "catalog_name", prefix), _.get(body, "new_name", prefix)];
    assert.ok(
      names.every((each) => each.startsWith(prefix)),
      `${method} ${path} names ${names.join(", ")}`,
    );
    const isValidated =
      method !== "DELETE" && /catalog\/(storage-credentials|credentials|external-locations)/.test(path);
    if (isValidated) assert.equal(_.get(body, "skip_validation"), true, `${method} ${path} is validated`);
  }
}

/** Gives a way to count the starts of the clusters that are made from now on, also of those that are deleted again. */
function watchStarts(service: Emulator): () => number {
  const others = _.map(service.clusters(), "id");
  const clusters = new Map<string, ClusterHandle>();
  const noteClusters = () => service.clusters().forEach((cluster) => clusters.set(cluster.id, cluster));
  service.inject({ path: "/api/2.1/clusters/create", times: Infinity, fault: { after: noteClusters } });
  const made = () => [...clusters.values()].filter(({ id }) => !others.includes(id));
  return () => _.sumBy(made(), ({ starts, restarts }) => 1 + starts + restarts);
}

/** A run that goes to its end, with nothing skipped. */
async function complete(
  emulated: EmulatedWorkspace,
  args: readonly string[],
): Promise<{ said: string; starts: number }> {
  const { service } = emulated;
  const starts = watchStarts(service);
  const running = emulated.start([...WAREHOUSE, ...args]);
  running.all?.pipe(process.stdout);
  await emulated.passes(args.join(" ") || "a whole run", running, /Nothing of that name is left/);
  const { all = "" } = await running;
  assert.ok(!all.includes(service.token));
  assert.doesNotMatch(all, /Skipped/);
  const prefix = String(/--clean (\S+)/.exec(all)?.[1]);
  checkCatalogWrites(service, prefix);
  // The files that the run itself has uploaded go with its catalogs.
  assert.deepEqual(
    service.lostData().filter(({ kind, name }) => kind !== "file" || !name.startsWith(prefix)),
    [],
  );
  console.log(`Starts of clusters: ${starts()}`);
  return { said: all, starts: starts() };
}

async function whole(emulated: EmulatedWorkspace): Promise<void> {
  const { said, starts } = await complete(emulated, []);
  assert.match(said, /The closest emulator: plumbline-emulator --cloud aws\n/);
  assert.equal(starts, STARTS);
}

async function main(args: readonly string[]): Promise<void> {
  if (args.length > 0) return EmulatedWorkspace.run((emulated) => complete(emulated, args));
  // The whole run mostly waits for clusters, and the others mostly load code, so they share the time well.
  const endings = await Promise.allSettled([EmulatedWorkspace.run(whole), EmulatedWorkspace.run(earlyEndings)]);
  const failures = endings.flatMap((ending) => (ending.status === "rejected" ? [ending.reason as Error] : []));
  if (failures.length > 0) throw new AggregateError(failures, "The live test failed against the emulator.");
}

void main(process.argv.slice(2));
