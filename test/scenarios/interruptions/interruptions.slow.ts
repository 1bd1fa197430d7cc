import type { ClusterArgs } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { cluster, pypi } from "../compute/setting.js";
import { ctrlC, ctrlCTwice, interrupted, killEngine, killProvider } from "./interrupt.js";

const service = emulated({ clock: "real" });

const CREATE = "/api/2.1/clusters/create";
const EDIT = "/api/2.1/clusters/edit";
const DELETE = "/api/2.1/clusters/permanent-delete";
const INSTALL = "POST /api/2.0/libraries/install";

// Both the create and the update take two writes, and are interrupted at the first.
const first = (more?: ClusterArgs) => () => void cluster("etl", { libraries: [pypi("polars")], ...more });
const second = (more?: ClusterArgs) =>
  first({ sparkConf: { "spark.speculation": "true" }, libraries: [pypi("polars"), pypi("duckdb")], ...more });
const nothing = () => undefined;

const UPDATED = {
  state: "RUNNING",
  restarts: 1,
  libraries: ["polars", "duckdb"],
  details: { spark_conf: { "spark.speculation": "true" } },
};

test("Ctrl-C lets a create, an update and a delete finish, and records each", async () => {
  const stack = await newStack(service);
  const up = (path: string, program) =>
    interrupted(service, path, ctrlC, (options) => stack.failing.up(program, options));

  await up(CREATE, first());
  expect(await stack.up(first())).toMatchObject({ changes: {}, writes: [] });
  expect(service.clusters()).toMatchObject([{ id: stack.resource("etl").id, libraries: ["polars"] }]);

  await up(EDIT, second());
  await stack.expectQuiet(second());
  expect(service.clusters()).toMatchObject([UPDATED]);

  await up(DELETE, nothing);
  expect({ live: service.clusters(), stored: stack.resources() }).toEqual({ live: [], stored: [] });
});

test.each([
  ["the provider", killProvider],
  ["the engine", killEngine],
])("kill -9 of %s in a create, an update and a delete loses nothing and doubles nothing", async (_name, kill) => {
  const stack = await newStack(service);
  const up = async (path: string, program) => {
    const { writes } = await interrupted(service, path, kill, (options) => stack.failing.up(program, options));
    expect(writes).toEqual([`POST ${path}`]);
    if (kill === killEngine) await stack.cli(["cancel", "--yes"]);
  };
  const adopt = { ifExists: "adopt" } as const;

  await up(CREATE, first());
  const { id } = service.cluster("etl");
  const stopped = await stack.failing.up(first());
  expect(stopped.errors[0]).toMatch(new RegExp(`Cluster "etl" was not created.*${id}.*ifExists: "adopt"`));
  expect(stopped.writes).toEqual([]);
  expect((await stack.up(first(adopt))).writes).toEqual([INSTALL]);
  expect(stack.resource("etl").id).toBe(id);

  await up(EDIT, second(adopt));
  expect((await stack.up(second(adopt))).writes).toEqual([INSTALL]);
  expect(service.clusters()).toMatchObject([{ id, ...UPDATED }]);
  if (kill === killEngine) await stack.refresh({ args: ["--clear-pending-creates"] });
  await stack.expectQuiet(second(adopt));

  await up(DELETE, nothing);
  await stack.up(nothing);
  expect({ live: service.clusters(), stored: stack.resources() }).toEqual({ live: [], stored: [] });
});

test("a second Ctrl-C ends a create as a kill does, and leaves no lock", async () => {
  const stack = await newStack(service);
  await interrupted(service, CREATE, ctrlCTwice, (options) => stack.failing.up(first(), options));

  const { errors, writes } = await stack.failing.up(first());

  expect({ error: errors[0], writes }).toEqual({
    error: expect.stringContaining(service.cluster("etl").id),
    writes: [],
  });
});
