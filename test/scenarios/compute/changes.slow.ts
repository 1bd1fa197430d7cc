import { type ClusterHandle, type Emulator, startEmulator } from "../../../src/emulator/index.js";
import type { ClusterArgs } from "../../../src/index.js";
import { newStack } from "../../engine/index.js";
import { cluster, pypi, writesTo } from "./setting.js";

interface Case {
  readonly before?: ClusterArgs;
  meanwhile?(cluster: ClusterHandle): void;
  readonly after: ClusterArgs;
  readonly writes: readonly (string | { action: string; body: object })[];
  /** Beside no restart and no start. */
  readonly then?: object;
  readonly warning?: RegExp;
}

const ZEROS = {
  numWorkers: 0,
  autoterminationMinutes: 0,
  gcpAttributes: { localSsdCount: 0 },
  workloadType: { clients: { jobs: false } },
};
const ZEROS_SENT = {
  num_workers: 0,
  autotermination_minutes: 0,
  gcp_attributes: { local_ssd_count: 0 },
  workload_type: { clients: { jobs: false } },
};

// One stack has a cluster for each case, under the case's name.
const CASES: Record<string, Case> = {
  "pinning takes no edit": { after: { isPinned: true }, writes: ["pin"], then: { isPinned: true } },
  "unpinning takes no edit": {
    before: { isPinned: true },
    after: { isPinned: false },
    writes: ["unpin"],
    then: { isPinned: false },
  },
  "a cluster that has stopped gets its size by an edit, and stays stopped": {
    meanwhile: (cluster) => cluster.stop(),
    after: { numWorkers: 5 },
    writes: [{ action: "edit", body: { num_workers: 5 } }],
    then: { state: "TERMINATED" },
  },
  "what the server adds to a single node is not a change": {
    before: { isSingleNode: true, numWorkers: undefined },
    after: { isSingleNode: true, numWorkers: undefined },
    writes: [],
    then: { details: { custom_tags: { ResourceClass: "SingleNode" } } },
  },
  "zeros reach a create": { before: ZEROS, after: ZEROS, writes: [] },
  "zeros reach an edit": {
    before: { gcpAttributes: { localSsdCount: 1 }, workloadType: { clients: { jobs: true } } },
    after: ZEROS,
    writes: [{ action: "edit", body: ZEROS_SENT }],
    then: { restarts: 1 },
    warning: /restarts if it is running/,
  },
  "a job's library stays when one of the program's changes": {
    before: { libraries: [pypi("polars")] },
    meanwhile: (cluster) => cluster.install({ jar: "/Volumes/main/jobs/run.jar" }),
    after: { libraries: [pypi("duckdb")] },
    writes: [
      { action: "uninstall", body: { libraries: [pypi("polars")] } },
      { action: "install", body: { libraries: [pypi("duckdb")] } },
    ],
    then: { libraries: ["/Volumes/main/jobs/run.jar", "duckdb"] },
    warning: /keeps pypi:polars loaded until its next restart/,
  },
  "a stopped cluster stays stopped as its libraries change": {
    before: { libraries: [pypi("polars")] },
    meanwhile: (cluster) => cluster.stop(),
    after: { libraries: [pypi("duckdb")] },
    writes: ["uninstall", "install"],
    then: { state: "TERMINATED", libraries: ["duckdb"] },
  },
  "a setting and a library change in one restart": {
    before: { libraries: [pypi("polars==1.8.0")] },
    after: { libraries: [pypi("polars==1.9.0")], sparkConf: { "spark.speculation": "true" } },
    writes: ["uninstall", "edit", "install"],
    then: {
      restarts: 1,
      libraryStatuses: [{ library: pypi("polars==1.9.0"), status: "INSTALLED" }],
      details: { spark_conf: { "spark.speculation": "true" } },
    },
    warning: /restarts if it is running: sparkConf\["spark.speculation"\] changed/,
  },
  "a new value of restartOn restarts, with no edit": {
    before: { restartOn: ["a1"] },
    after: { restartOn: ["b2"] },
    writes: ["restart"],
    then: { restarts: 1 },
    warning: /restarts if it is running: restartOn changed/,
  },
  "stopAfterCreate stops a new cluster only": {
    before: { stopAfterCreate: true },
    after: { stopAfterCreate: false },
    writes: [],
    then: { state: "TERMINATED" },
  },
};

const program = (when: "before" | "after") => () => {
  for (const [name, given] of Object.entries(CASES)) cluster(name, { nodeTypeId: "n2-standard-4", ...given[when] });
};

async function tellStory(service: Emulator) {
  const stack = await newStack(service);
  const created = await stack.up(program("before"));
  for (const [name, { meanwhile }] of Object.entries(CASES)) meanwhile?.(service.cluster(name));
  return { stack, created, changed: await stack.up(program("after")) };
}

let service: Emulator;
let story: Awaited<ReturnType<typeof tellStory>>;

beforeAll(async () => {
  service = await startEmulator({ cloud: "gcp" });
  story = await tellStory(service);
});

afterAll(() => service.close());

test.each(Object.entries(CASES))("%s", (name, { writes, then, warning }) => {
  const expected = writes.map((write) => (typeof write === "string" ? { action: write } : write));
  expect(writesTo(service, name, story.changed)).toMatchObject(expected);
  expect(service.cluster(name)).toMatchObject({ restarts: 0, starts: 0, ...then });
  expect(story.changed.warnings.filter((text) => text.includes(`"${name}"`))).toEqual(
    warning ? [expect.stringMatching(warning)] : [],
  );
});

test("the create holds every zero", () => {
  expect(writesTo(service, "zeros reach a create", story.created)).toMatchObject([
    { action: "create", body: ZEROS_SENT },
  ]);
});

test("all is quiet afterwards, also when the server returns fields that nobody has heard of", async () => {
  service.addAnswerField("quantum_mode", "entangled");
  service.addAnswerField("gcp_attributes.novel", 1);
  await story.stack.expectQuiet(program("after"));
});
