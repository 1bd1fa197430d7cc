import _ from "lodash";
import { DirectStack, emulated } from "../../direct/index.js";
import { callsOf, deployed, etl, IN_CATALOG, notebook, ONE_PIPELINE, sentBy } from "./setting.js";

const service = emulated();
const CHANGE = { photon: true };
const ROBOT = "0a1b2c3d-0000-4000-8000-00000000abcd";

test("what the service respells or fills in is quiet, and a refresh costs one call a pipeline", async () => {
  Object.assign(service.switches, { pipelineDefaultsFilled: true, pipelineClustersFilled: true });
  const args = {
    catalog: "MaiN",
    schema: "Sales",
    channel: "preview",
    eventLog: { name: "events" },
    clusters: [{ label: "Default", autoscale: { minWorkers: 1, maxWorkers: 2, mode: "enhanced" } }],
  };
  const program = (declare) => Promise.all(["a", "b", "c"].map((name) => declare("Pipeline", name, args)));
  const stack = new DirectStack(service);
  await stack.up(program);

  const { requests } = await stack.expectQuiet(program);

  expect(_.map(requests, "path")).toEqual(_.times(3, () => expect.stringMatching(ONE_PIPELINE)));
  expect(service.pipelines.get("a").settings).toMatchObject({ catalog: "main", channel: "PREVIEW" });
});

test("declaring the storage that the service chose replaces nothing", async () => {
  const { stack, pipeline } = await deployed(service);

  const result = await stack.up(etl({ storage: `dbfs:/pipelines/${pipeline.id}` }));

  expect(result).toMatchObject({ changes: { etl: "update" }, writes: [] });
});

describe.each([false, true])("with run_as hidden from reads: %s", (isHidden) => {
  beforeEach(() => void (service.switches.pipelineRunAsHidden = isHidden));

  test.each([{ user_name: "ada@example.com" }, { service_principal_name: ROBOT }])(
    "an edit carries someone else's identity %j, and all else that they set",
    async (run_as) => {
      const { stack, pipeline } = await deployed(service);
      const libraries = [notebook("/etl/load"), notebook("/theirs")];
      const theirs = { run_as, libraries, parameters: { day: "1" }, deployment: { kind: "BUNDLE" }, novel: [1] };
      pipeline.edit(theirs);

      await stack.up(etl(CHANGE));

      expect(pipeline.settings).toMatchObject({ ...theirs, ...CHANGE });
    },
  );

  test("an identity that nobody chose is not pinned", async () => {
    const { stack } = await deployed(service);
    expect(sentBy(await stack.up(etl(CHANGE)))).not.toHaveProperty("run_as");
  });

  test("a declared identity of another kind takes the old one's place, and is put back after drift", async () => {
    const { stack, pipeline } = await deployed(service, { runAs: { servicePrincipalName: ROBOT } });
    const program = etl({ runAs: { groupName: "Data" } });
    await stack.up(program);
    await stack.expectQuiet(program);

    pipeline.edit({ run_as: { group_name: null, user_name: "ada@example.com" } });
    await stack.up(program, { refresh: true });

    expect(pipeline.settings.run_as).toEqual({ group_name: "Data" });
  });
});

test.each([false, true])("an edit between our read and our write stays (conflict as 400: %s)", async (is400) => {
  service.switches.pipelineConflictIs400 = is400;
  const { stack, pipeline } = await deployed(service);
  const before = () => pipeline.edit({ configuration: { theirs: "1" } });
  service.inject({ method: "PUT", path: ONE_PIPELINE, fault: { before } });

  const result = await stack.up(etl({ configuration: { ours: "2" } }));

  expect(callsOf(result)).toEqual(["PUT", "PUT"]);
  expect(pipeline.settings.configuration).toEqual({ theirs: "1", ours: "2" });
});

test("a refused edit is sent once, and reported in the service's words", async () => {
  const { stack } = await deployed(service, IN_CATALOG);
  const fault = { status: 400, message: "Changing target schema is not allowed." };
  service.inject({ method: "PUT", path: ONE_PIPELINE, fault });

  const result = await stack.failing.up(etl({ ...IN_CATALOG, schema: "other" }));

  expect([callsOf(result), result.errors]).toEqual([["PUT"], [expect.stringContaining(fault.message)]]);
});

test("an event log that follows the pipeline's catalog goes on following it", async () => {
  service.switches.pipelineDefaultsFilled = true;
  const args = { ...IN_CATALOG, eventLog: { name: "events" } };
  const { stack, pipeline } = await deployed(service, args);
  pipeline.edit({ event_log: { schema: "logs" } });

  await stack.up(etl({ ...args, catalog: "sales", schema: "clean" }));

  expect(pipeline.settings.event_log).toEqual({ name: "events", catalog: "sales", schema: "logs" });
});

test("a glob is not written beside someone else's notebook, which is named and stays", async () => {
  const { stack, pipeline } = await deployed(service);
  pipeline.edit({ libraries: [notebook("/etl/load"), notebook("/theirs")] });

  const { errors, writes } = await stack.failing.up(etl({ libraries: [{ glob: { include: "/etl/**" } }] }));

  expect({ errors, writes }).toEqual({ errors: [expect.stringContaining("declare (notebook /theirs)")], writes: [] });
});

test("the tables and recipients that others add stay, and one that is no longer declared goes", async () => {
  const table = (sourceTable) => ({ table: { sourceTable, destinationCatalog: "main", destinationSchema: "raw" } });
  const args = (names, recipient) => ({
    libraries: undefined,
    ingestionDefinition: { connectionName: "crm", objects: names.map(table) },
    notifications: [{ emailRecipients: [recipient], alerts: ["on-update-failure", "on-flow-failure"] }],
  });
  const { stack, pipeline } = await deployed(service, args(["a", "b"], "old@example.com"));
  const filled = (name) => ({
    table: { source_table: name, destination_table: name, destination_catalog: "main", destination_schema: "raw" },
  });
  const alerts = ["on-flow-failure", "on-update-failure"];
  pipeline.edit({
    ingestion_definition: { source_type: "SALESFORCE", objects: ["theirs", "b", "a"].map(filled) },
    notifications: [{ alerts, email_recipients: ["them@example.com", "old@example.com"] }],
  });
  await stack.expectQuiet(etl(args(["a", "b"], "old@example.com")));

  await stack.up(etl(args(["b"], "new@example.com")));

  expect(pipeline.settings).toMatchObject({
    ingestion_definition: { objects: ["theirs", "b"].map(filled) },
    notifications: [{ email_recipients: ["them@example.com", "new@example.com"] }],
  });
});

test("someone else's second notification for the same alerts stays", async () => {
  const alerts = ["on-update-failure"];
  const args = (recipient) => ({ notifications: [{ emailRecipients: [recipient], alerts }] });
  const to = (recipient) => ({ alerts, email_recipients: [recipient] });
  const { stack, pipeline } = await deployed(service, args("old@example.com"));
  pipeline.edit({ notifications: [to("them@example.com"), to("old@example.com")] });
  await stack.expectQuiet(etl(args("old@example.com")));

  await stack.up(etl(args("new@example.com")));

  const recipients = _.flatMap(pipeline.settings.notifications, "email_recipients");
  expect(recipients.sort()).toEqual(["new@example.com", "them@example.com"]);
});

test.each([
  ["is dropped", []],
  ["gets other alerts", [{ emailRecipients: ["us@example.com"], alerts: ["on-flow-failure"] }]],
])("a recipient that someone added stays when the notification %s", async (_change, notifications) => {
  const alerts = ["on-update-failure"];
  const ours = { notifications: [{ emailRecipients: ["us@example.com"], alerts }] };
  const { stack, pipeline } = await deployed(service, ours);
  pipeline.edit({ notifications: [{ alerts, email_recipients: ["us@example.com", "them@example.com"] }] });

  await stack.up(etl({ notifications }));

  expect(pipeline.settings.notifications).toHaveLength(notifications.length + 1);
  expect(pipeline.settings.notifications).toContainEqual({ alerts, email_recipients: ["them@example.com"] });
  await stack.expectQuiet(etl({ notifications }));
});

test("declaring the catalog of a pipeline that was adopted without it replaces nothing", async () => {
  const { id } = service.pipelines.add({ name: "etl", ...IN_CATALOG });
  const stack = new DirectStack(service);
  await stack.up(etl({}, { import: id }));
  expect(await stack.up(etl(IN_CATALOG))).toMatchObject({ changes: { etl: "update" }, writes: [] });
});

describe("clusters", () => {
  beforeEach(() => void (service.switches.pipelineClustersFilled = true));
  const fixing = (nodeType, team) => ({
    cluster_type: { type: "fixed", value: "dlt" },
    node_type_id: { type: "fixed", value: nodeType },
    "custom_tags.team": { type: "fixed", value: team },
  });

  test("what a policy filled in is quiet, and an edit leaves it to the policy as it is now", async () => {
    const policy = service.addPolicy({ name: "pipelines", definition: fixing("m5d.large", "data") });
    const clusters = [{ policyId: policy.id, numWorkers: 1 }];
    const { stack, pipeline } = await deployed(service, { clusters });
    await stack.expectQuiet(etl({ clusters }));
    policy.edit({ definition: fixing("i3.xlarge", "finance") });

    await stack.up(etl({ clusters, ...CHANGE }));

    expect(pipeline.settings.clusters).toMatchObject([
      { node_type_id: "i3.xlarge", driver_node_type_id: "i3.xlarge", custom_tags: { team: "finance" } },
    ]);
  });

  test("a cluster moves to a pool and to autoscaling, without the machines that the service filled in", async () => {
    const { id } = service.addPool({ instance_pool_name: "workers", node_type_id: "i3.xlarge" });
    const { stack } = await deployed(service, { clusters: [{ numWorkers: 1 }] });

    const result = await stack.up(
      etl({ clusters: [{ instancePoolId: id, autoscale: { minWorkers: 1, maxWorkers: 3 } }] }),
    );

    expect(sentBy(result).clusters).toEqual([
      { label: "default", instance_pool_id: id, autoscale: { min_workers: 1, max_workers: 3 } },
    ]);
  });

  test("a move to serverless compute drops every cluster", async () => {
    const { stack, pipeline } = await deployed(service, IN_CATALOG);
    pipeline.edit({ clusters: [{ label: "maintenance" }] });

    await stack.up(etl({ ...IN_CATALOG, serverless: true }));

    expect(pipeline.settings).not.toHaveProperty("clusters");
  });
});

describe("names", () => {
  test.each(["it's 100%", "a\\' OR name LIKE '%", "注文_1"])(
    "a namesake of %s is found, and no other",
    async (name) => {
      service.pipelines.add({ name: `${name} too` });
      const { id } = service.pipelines.add({ name });

      const { errors } = await new DirectStack(service).failing.up(etl({ name }));

      expect(errors).toEqual([expect.stringContaining(`exists (${id})`)]);
    },
  );

  test("createAnother makes a namesake, which later edits do not trip over", async () => {
    service.pipelines.add({ name: "etl" });
    const { stack, pipeline } = await deployed(service, { ifExists: "createAnother" });

    await stack.up(etl(CHANGE));

    expect([service.pipelines.list().length, pipeline.settings.photon]).toEqual([2, true]);
  });

  test("a rename to a name that is taken is refused", async () => {
    service.pipelines.add({ name: "taken" });
    const { stack, pipeline } = await deployed(service);

    const { errors } = await stack.failing.up(etl({ name: "taken" }));

    expect([errors, pipeline.name]).toEqual([[expect.stringContaining("already used")], "etl"]);
  });

  test("a name that is taken just before the create is treated as any namesake", async () => {
    const before = () => service.pipelines.add({ name: "etl" });
    service.inject({ method: "POST", path: "/api/2.0/pipelines", fault: { before } });

    const { pipeline } = await deployed(service, { ifExists: "adopt" });

    expect(_.map(service.pipelines.list(), "id")).toEqual([pipeline.id]);
  });
});

test("its grants can be managed", async () => {
  service.addGroup("data");
  await new DirectStack(service).up(async (declare) => {
    const { id } = await declare("Pipeline", "etl", {});
    const accessControls = [{ groupName: "data", permissionLevel: "CAN_RUN" }];
    await declare("Permissions", "etl-grants", { objectType: "pipelines", objectId: id, accessControls });
  });

  expect(service.grantsOn("pipelines", service.pipelines.get("etl").id).levels).toEqual({
    "deployer@example.com": "IS_OWNER",
    data: "CAN_RUN",
  });
});
