import { workspaceAssignmentDefinition } from "../../src/resources/account/workspace-assignment.js";
import { grantsDefinition } from "../../src/resources/catalog/grants.js";
import { effectsOf, resourcesTakenAt } from "../../tools/reference/effects.js";
import { linkFaults } from "../../tools/reference/links.js";
import { pagesOf } from "../../tools/reference/pages.js";

/** Arguments from a tree, in which each key is a field's name and each value what is particular to it. */
const argumentsOf = (tree: object, effect?: string, above: string[] = []) =>
  Object.entries(tree).map(([name, { fields, ...rest }]) => ({
    path: [...above, name],
    type: fields ? "object" : "string",
    isRequired: false,
    comment: `About ${name}.`,
    effect,
    ...rest,
    fields: argumentsOf(fields ?? {}, rest.effect ?? effect, [...above, name]),
  }));

const resource = (name: string, tree: object, { effect = "in place", ...more } = {}) => ({
  kind: "resource",
  name,
  area: "compute",
  comment: `A ${name}.`,
  args: argumentsOf(tree, effect),
  outputs: [],
  ...more,
});

const leaves = (count: number, prefix: string) =>
  Object.fromEntries(Array.from({ length: count }, (_none, index) => [`${prefix}${index}`, {}]));

/** The pages, once every link among them is known to hold. */
function reference(items: object[], functions: object[] = []) {
  const pages = pagesOf(items, functions);
  expect(linkFaults(pages, () => undefined)).toEqual([]);
  return Object.fromEntries(pages);
}

const countIn = (pages: object, text: string) => Object.values(pages).join().split(text).length - 1;

test("a block that two resources have stands once, with the effect in each", () => {
  const spec = { ...leaves(6, "size"), workers: { effect: "in place" }, disk: { fields: { gigabytes: {} } } };
  const pages = reference([
    resource("Cluster", { ...spec, pinned: {} }, { effect: "restart" }),
    resource("Job", { newCluster: { schemaName: "clusterSpec", fields: spec } }),
  ]);

  expect([countIn(pages, "About size0."), countIn(pages, "About gigabytes.")]).toEqual([1, 1]);
  expect(pages["Cluster.md"]).toContain("It takes every field of [`ClusterSpec`](blocks/ClusterSpec.md): `disk`, ");
  expect(pages["Cluster.md"]).toContain("About pinned. | restart |");
  expect(pages["Job.md"]).toContain("| `newCluster` | [`ClusterSpec`](blocks/ClusterSpec.md) |");
  const [table, disk] = pages["blocks/ClusterSpec.md"].split("## `disk`");
  expect(table).toMatch(/On change in Cluster \|[^]*size0\. \| restart \|[^]*workers\. \| in place \|/);
  expect(table).toContain("On change in Job: in place.");
  expect(disk).toContain("- On change in Cluster: restart.\n- On change in Job: in place.");
});

test("a kind of task is filed under the task, and not under the loop that holds one", () => {
  const task = { ...leaves(25, "option"), pipelineTask: { fields: { pipelineId: {} } } };
  const forEachTask = { fields: { task: { schemaName: "innerTask", fields: task } } };
  const pages = reference([resource("Job", { tasks: { type: "object[]", fields: { forEachTask, ...task } } })]);

  expect(countIn(pages, "About pipelineId.")).toBe(1);
  expect(pages["blocks/Task.md"]).toContain("\n## `pipelineTask`\n");
  expect(pages["blocks/Task.md"]).toContain("[`Job.tasks.forEachTask.task`](../Job.md#tasksforeachtask)");
  expect(pages["Job.md"].match(/^### .*/gm)).toEqual(["### `tasks`", "### `tasks.forEachTask`"]);
});

test("a block that one page uses twice stays there, and tells its uses apart where their effects differ", () => {
  const range = { schemaName: "range", fields: { minimum: {} } };
  const pages = reference([
    resource("Group", { range: { fields: { width: {} } }, cpu: range, memory: { ...range, effect: "roll" } }),
  ]);

  expect(Object.keys(pages)).toEqual(["README.md", "Group.md"]);
  expect(pages["Group.md"]).toContain("| `range` | [`object`](#range) |");
  expect(pages["Group.md"]).toContain("| `cpu` | [`Range`](#range-1) |");
  expect(pages["Group.md"]).toContain("- On change in `Group.cpu`: in place.\n- On change in `Group.memory`: roll.");
});

test("blocks that differ deep down are kept apart, and none takes the name of another or of a resource", () => {
  const holding = (type: string) => ({ library: { fields: { source: { fields: { path: { type } } } } } });
  const pages = reference([
    ...["Cluster", "Job"].map((name) => resource(name, holding("string"))),
    ...["Pipeline", "Policy"].map((name) => resource(name, holding("number"))),
    resource("Library", { jar: {} }),
  ]);

  expect(pages["blocks/ClusterLibrary.md"]).toContain("| `path` | `string` |");
  expect(pages["blocks/PipelineLibrary.md"]).toContain("| `path` | `number` |");
});

test("an argument that takes resources links to each, and to the connection that it takes too", () => {
  const pages = reference([
    ...["AwsWorkspace", "GcpWorkspace", "User"].map((name) => resource(name, { name: {} })),
    resource("Cluster", { workspace: { fields: { auth: {}, host: {}, workspaceId: {} } } }),
    resource("Assignment", {
      workspace: {
        type: "Workspace | object",
        resources: ["AwsWorkspace", "GcpWorkspace"],
        fields: { auth: {}, host: {}, workspaceId: {} },
      },
      principal: { type: "User | string", resources: ["User"] },
      members: { type: "CustomResource[]", resources: ["User"] },
    }),
  ]);

  for (const type of [
    "[`AwsWorkspace`](AwsWorkspace.md) \\| [`GcpWorkspace`](GcpWorkspace.md) \\| [`WorkspaceConnection`](blocks/WorkspaceConnection.md)",
    "[`User`](User.md) \\| `string`",
    "a list of [`User`](User.md) \\| `CustomResource`",
  ])
    expect(pages["Assignment.md"]).toContain(`| ${type} |`);
});

test("the definitions say which resources an argument takes, and what a change of each form does", () => {
  expect(resourcesTakenAt(grantsDefinition, ["grants", "principal"])).toEqual(["Group", "ServicePrincipal", "User"]);
  expect(resourcesTakenAt(grantsDefinition, ["table"])).toEqual([]);
  expect(resourcesTakenAt(workspaceAssignmentDefinition, ["workspace"])).toContain("AzureWorkspace");
  expect(effectsOf(workspaceAssignmentDefinition)(["workspace"])).toMatch(
    /^as a resource, replacement \(.*\); as a connection, may replace /,
  );
});

test("a link tag becomes a link from any page, and one that names nothing is a fault", () => {
  const shared = { spec: { fields: { id: { comment: "See {@link validate}." } } } };
  const validate = { name: "validate", signature: "(): void", comment: "Checks a {@link Job.spec | job's part}." };
  const pages = reference(
    [resource("Job", shared, { comment: "Like {@link Cluster }." }), resource("Cluster", shared)],
    [validate],
  );

  expect(pages["README.md"]).toContain("| [Job](Job.md) | Like [`Cluster`](Cluster.md). |");
  expect(pages["blocks/Spec.md"]).toContain("See [`validate`](../validate.md).");
  expect(pages["validate.md"]).toContain("`validate(): void`\n\nChecks a [job's part](Job.md).");
  expect(linkFaults(pagesOf([resource("Job", { id: { comment: "{@link None}" } })], []), () => undefined)).toEqual([
    expect.stringContaining("Job.md: {@link None}"),
  ]);
});

test("the index groups resources by their folders", () => {
  const areas = { Query: "sql", IpAccess: "ip-access", Warehouse: "sql", Share: "delta-sharing" };
  const pages = reference(Object.entries(areas).map(([name, area]) => resource(name, { name: {} }, { area })));

  expect(pages["README.md"].match(/(?<=^### ).*|(?<=^\| \[)\w+/gm).join()).toBe(
    "Delta sharing,Share,IP access,IpAccess,SQL,Query,Warehouse",
  );
});
