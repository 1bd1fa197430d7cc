import _ from "lodash";
import { TYPE_NAMES } from "../../src/providers/registry.js";
import { allSubjects } from "../contract/subjects.js";
import { declarable } from "./declarable.js";
import { Models, type Sent, type Vocabulary } from "./models.js";
import { ONLY_OURS } from "./reasons/only-ours.js";
import { ONLY_THEIRS } from "./reasons/only-theirs.js";
import { requestsOf } from "./recorded.js";
import { requireReasons } from "./verdict.js";

let models: Models;
/** What the subjects really sent. */
const recorded: Sent[] = [];
/** Requests with all that the definitions type. */
const typed: Sent[] = [];
const unplaced: string[] = [];

beforeAll(async () => {
  models = await Models.load();
  const subjects = _.groupBy(await allSubjects(), "type");
  for (const type of TYPE_NAMES) {
    if (!subjects[type]) throw new Error(`${type} has no subject. Add one in test/contract/subjects/.`);
    const sent: Sent[] = [];
    for (const subject of subjects[type]) sent.push(...(await requestsOf(subject)));
    const declared = declarable(type, sent, models);
    recorded.push(...sent);
    typed.push(...declared.requests);
    unplaced.push(...declared.unplaced);
  }
});

/** A PUT of an Azure workspace sends back what it read, which would pass the server's own fields off as typed. */
const isEcho = ({ method, path }: Sent) => method === "PUT" && path.includes("/Microsoft.Databricks/workspaces/");

const checkOurs = (more: Sent[] = []) =>
  requireReasons(
    [...unplaced, ...[...recorded, ...typed, ...more].flatMap((each) => models.unknownIn(each))],
    ONLY_OURS,
  );

const checkTheirs = (theirs = models, ours = typed) =>
  requireReasons(theirs.unusedBy([..._.reject(recorded, isEcho), ...ours]), ONLY_THEIRS);

test("every route, field and argument of the library is in a vendor's client, or has its reason", () => checkOurs());

test("every field, task kind and word of the vendors' clients is typed, or has its reason", () => checkTheirs());

describe("the check fails", () => {
  /** The clients as a later release might have them. */
  function released(change: (vocabulary: Vocabulary) => unknown): Models {
    const vocabulary = _.cloneDeep(models.vocabulary);
    change(vocabulary);
    return new Models(vocabulary);
  }

  const withField = (model: string, field: string) => (all) => (all.models[model][field] = null);
  const withWord = (list: string, word: string) => (all) => all.words[list].push(word);
  const inRoute = (path: string, field: string) => (all) =>
    (_.find(all.routes, { method: "POST", path }).body[field] = null);

  test.each([
    ["jobs.Task.quantum_task", withField("jobs.Task", "quantum_task")],
    ["compute.AutoScale.step", withField("compute.AutoScale", "step")],
    ["spot.EBS.colour", withField("spot.EBS", "colour")],
    ["azure.workspaceCustomParameters.moat", withField("azure.workspaceCustomParameters", "moat")],
    ["POST /api/2.1/unity-catalog/volumes quota", inRoute("/api/2.1/unity-catalog/volumes", "quota")],
    ["compute.RuntimeEngine.WARP", withWord("compute.RuntimeEngine", "WARP")],
    ["catalog.VolumeType.COLD", withWord("catalog.VolumeType", "COLD")],
    ["azure.RequiredNsgRules.SomeRules", withWord("azure.RequiredNsgRules", "SomeRules")],
  ])("if a client gains %s", (name, change) => {
    expect(() => checkTheirs(released(change))).toThrow(`"${name}",`);
  });

  test("if a job's cluster loses a field that other clusters keep", () => {
    const ours = _.cloneDeep(typed);
    for (const { body } of ours) _.unset(body, "job_clusters.0.new_cluster.docker_image");
    expect(() => checkTheirs(models, ours)).toThrow('"compute.ClusterSpec.docker_image"');
  });

  test("if a field that has a reason is typed, or leaves the client", () => {
    const stale = /Remove from \S+only-theirs.ts:[^]+clusters\/create clone_from/;
    const path = "/api/2.1/clusters/create";
    const cloning = { method: "POST", path, body: { clone_from: { source_cluster_id: "c" } } };
    expect(() => checkTheirs(models, [...typed, cloning])).toThrow(stale);
    expect(() => checkTheirs(released((all) => delete _.find(all.routes, { path })?.body.clone_from))).toThrow(stale);
  });

  test("with the lines to add and remove, and their file", () => {
    const listing = { file: "why.ts", problem: "Type these.", reasons: { one: ["old", "twice"], another: ["twice"] } };
    expect(() => requireReasons(["new", "twice", "new"], listing)).toThrow(
      new Error(
        [
          'Type these. Or add to why.ts:\n  "<the reason>": [\n    "new",\n  ],',
          'These reasons no longer apply. Remove from why.ts:\n    "old",',
          'These are listed twice. Keep one of each in why.ts:\n    "twice",',
        ].join("\n\n"),
      ),
    );
  });

  test("if no route has a field for an argument", () => {
    const isCreate = { method: "POST", path: "/api/2.1/unity-catalog/volumes" };
    const renamed = released((all) => delete _.find(all.routes, isCreate)?.body.storage_location);
    expect(declarable("Volume", _.filter(recorded, isCreate), renamed).unplaced).toContain("Volume.storageLocation");
  });

  test.each([
    [
      "compute.AutoScale.most_workers",
      "POST /api/2.2/jobs/create",
      { tasks: [{ new_cluster: { autoscale: { most_workers: 1 }, spark_conf: { any: "key" } } }] },
    ],
    ["POST /api/2.1/clusters/grow", "POST /api/2.1/clusters/grow", {}],
    ["spot.Tag.key", "PUT /aws/ec2/group/g", { group: { compute: { launchSpecification: { tags: [{ key: "a" }] } } } }],
    [
      "azure.workspaceCustomParameters.noPublicIp",
      "PUT /subscriptions/s/resourceGroups/g/providers/Microsoft.Databricks/workspaces/w",
      { properties: { parameters: { noPublicIp: { value: true } } } },
    ],
  ])("if the library sends %s", (name, call, body) => {
    const [method, path] = call.split(" ");
    expect(() => checkOurs([{ method, path, body }])).toThrow(`"${name}",`);
  });
});
