import * as pulumi from "@pulumi/pulumi";
import { type ClusterArgs, ClusterPolicy, getClusterOutput, Library } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { cluster, pypi } from "./setting.js";

const service = emulated({ clock: "real" });
const NO_SETTINGS = { DATABRICKS_HOST: undefined, DATABRICKS_TOKEN: undefined };

test("bad input fails at preview, naming the resource, the field and the fix", async () => {
  const faults: Record<string, [args: object, message: string]> = {
    misspelt: [{ sparkConfig: {} }, "sparkConfig is not an argument. Did you mean sparkConf?"],
    both: [
      { autoscale: { minWorkers: 1, maxWorkers: 2 } },
      "it has numWorkers and autoscale, which exclude each other. Keep one.",
    ],
    neither: [{ numWorkers: undefined }, "it has no size. Set numWorkers or autoscale, or give a policyId"],
    pooled: [{ instancePoolId: "pool" }, "it has instancePoolId and nodeTypeId, which exclude each other. Keep one."],
    inverted: [
      { numWorkers: undefined, autoscale: { minWorkers: 3, maxWorkers: 2 } },
      "autoscale.minWorkers is above maxWorkers. Lower it, or raise maxWorkers.",
    ],
    kinds: [
      { libraries: [{ jar: "a.jar", whl: "a.whl" }] },
      "libraries[0] has jar and whl, which exclude each other. Keep one.",
    ],
  };
  const stack = await newStack(service);
  for (const [name, [args, message]] of Object.entries(faults)) {
    const { errors, requests } = await stack.failing.preview(() => void cluster(name, args as ClusterArgs));
    expect(errors[0]).toContain(`Cluster "${name}": ${message}`);
    expect(requests).toEqual([]);
  }
});

test("a first preview needs no settings, and warns of a cluster that never stops", async () => {
  const stack = await newStack(service, { env: NO_SETTINGS });
  const { changes, warnings } = await stack.preview(() => void cluster("etl", { autoterminationMinutes: undefined }));
  expect(changes).toEqual({ etl: "create" });
  expect(warnings).toEqual([expect.stringContaining('Cluster "etl" never stops by itself.')]);
});

test("an unknown input, at any depth, brings no error, no call and no replacement", async () => {
  const program = (isUnknown: boolean) => () => {
    const id = isUnknown ? new ClusterPolicy("new", { definition: {} }).id : pulumi.output("");
    const late = <T>(value: T) => id.apply(() => value);
    const etl = cluster("etl", {
      workspace: { host: late(service.url) },
      numWorkers: undefined,
      autoscale: { minWorkers: late(1), maxWorkers: 4 },
      sparkConf: late({ "spark.speculation": "true" }),
      libraries: [late(pypi("polars")), { maven: { coordinates: "a:b:1", exclusions: [late("c:d")] } }],
    });
    new Library("duckdb", { clusterId: late(etl.id), pypi: { package: late("duckdb") } });
    return { state: getClusterOutput({ clusterId: late(etl.id) }).state };
  };
  const stack = await newStack(service);
  await stack.up(program(false));

  const { changes, requests, warnings } = await stack.preview(program(true));

  expect({ changes, requests }).toEqual({ changes: { new: "create", etl: "update", duckdb: "update" }, requests: [] });
  expect(warnings).toContainEqual(expect.stringMatching(/Library "duckdb" may be replaced: .*is not known yet/));
});
