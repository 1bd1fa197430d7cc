import { readFileSync } from "node:fs";
import { join } from "node:path";
import _ from "lodash";
import { SMALL_CLUSTER } from "../contract/subjects/compute.js";
import { DirectStack, emulated } from "../direct/index.js";
import { compareArguments, type Difference } from "./argument-types.js";

const VALID = {
  Cluster: SMALL_CLUSTER,
  Library: { clusterId: "0101-000000-abcdefgh", jar: "/Volumes/main/code/etl.jar" },
  ClusterPolicy: { definition: "{}", libraries: [{ jar: "/Volumes/main/code/etl.jar" }] },
  InstancePool: { nodeTypeId: "m5d.large" },
};

/** Each argument that only `@pulumi/databricks` takes, with what its refusal must say to do. */
const ONLY_THEIRS = {
  "Cluster.clearCloudAttributesOnRemove": "Remove it: attributes that are no longer declared are always cleared",
  "Cluster.clusterMountInfos": "pass cluster_mount_infos in extra",
  "Cluster.idempotencyToken": "use ifExists or import",
  "Cluster.providerConfig": "workspace: { host, workspaceId }",
  "Library.libraryId": "Remove it: declaring a library that is installed takes it over",
  "Library.providerConfig": "workspace: { host, workspaceId }",
  "ClusterPolicy.libraries[].providerConfig": "workspace: { host, workspaceId }",
  "ClusterPolicy.providerConfig": "workspace: { host, workspaceId }",
  "InstancePool.instancePoolFleetAttributes": "Give a fleet as nodeTypeId",
  "InstancePool.instancePoolId": "use the import option",
  "InstancePool.providerConfig": "workspace: { host, workspaceId }",
};

const DIFFERENCES: Record<string, Difference> = {
  ..._.mapValues(ONLY_THEIRS, () => "only theirs" as const),
  "InstancePool.nodeTypeId": "required here",
};

const service = emulated();

test("arguments written for @pulumi/databricks compile here, at every depth, but for a short list", () => {
  const found = compareArguments(Object.keys(VALID));

  expect(_.omitBy(found, (difference) => difference === "only ours")).toEqual(DIFFERENCES);
  expect(found).toMatchObject({ "Cluster.restartPolicy": "only ours" });
});

test.each(Object.entries(ONLY_THEIRS))("%s is refused with what to write instead", async (argument, instead) => {
  const [type, ...steps] = argument.replace("[]", "[0]").split(".");
  const path = steps.join(".");
  const args = _.set(_.cloneDeep(VALID[type]), path, "any value");

  const { errors, requests } = await new DirectStack(service).failing.up((declare) => declare(type, "moved", args));

  expect(errors).toEqual([expect.stringContaining(`${path} is not an argument.`)]);
  expect(errors[0]).toContain(instead);
  expect(requests).toEqual([]);
});

test("a pool with no node type is told to add one", async () => {
  const { errors } = await new DirectStack(service).failing.up((declare) => declare("InstancePool", "moved", {}));

  expect(errors).toEqual([expect.stringContaining("nodeTypeId is required. Add it")]);
});

test("the manual lists the same differences", () => {
  const page = readFileSync(join(__dirname, "../../docs/moving.md"), "utf8");
  const listed = [...page.matchAll(/`((?:Cluster|Library|ClusterPolicy|InstancePool)\.[^`]+)`/g)].map(
    ([, path]) => path,
  );

  expect(listed.sort()).toEqual(Object.keys(DIFFERENCES).sort());
});
