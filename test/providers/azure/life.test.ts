import _ from "lodash";
import { parseWorkspaceId } from "../../../src/resources/workspace-id.js";
import { DirectStack, emulated } from "../../direct/index.js";
import { ARM_ID, BY_HAND, CLUSTER, CONNECTOR_ID, GROUP, holding, PLACE, stackOn, verbs, workspace } from "./setting.js";

const service = emulated({ cloud: "azure" });
const live = () => service.azure.workspace("analytics");
const MINUTE = 60_000;
const POLLING = ["armPollsByLocation", "armPutHasNoPollingHeader"];

describe("create", () => {
  test("never overwrites a workspace that is there, whatever the case of its name", async () => {
    service.azure.addWorkspace("data", "ANALYTICS", BY_HAND);
    expect(await stackOn(service).failing.up(workspace())).toMatchObject({
      errors: [expect.stringContaining(`set ifExists: "adopt", or the option import: "${ARM_ID}"`)],
      writes: [],
    });
  });

  test.each([
    [{ ifExists: "adopt" }, {}],
    [{}, { import: ARM_ID }],
  ])("adopts with %j %j, writes nothing, and stores the whole location", async (args, options) => {
    const { workspaceId } = service.azure.addWorkspace("Data", "analytics", BY_HAND);
    const stack = stackOn(service);
    expect((await stack.up(workspace(args, options))).writes).toEqual([]);
    expect(stack.resource("analytics").id).toBe(`${service.url}/?o=${workspaceId}#${ARM_ID}`);
    await stack.expectQuiet(workspace(args, options));
  });

  test.each([
    [{ location: "northeurope" }, ARM_ID, "which differs in location"],
    [{}, "analytics", "cannot be imported: the import option must be an ARM id"],
    [{}, `${ARM_ID}-2`, "was not found"],
  ])("refuses to import %j as %s", async (args, id, message) => {
    service.azure.addWorkspace("Data", "analytics", BY_HAND);
    const { errors, writes } = await stackOn(service).failing.up(workspace(args, { import: id }));
    expect({ errors, writes }).toEqual({ errors: [expect.stringContaining(message)], writes: [] });
  });

  test.each(["AzureWorkspace", "AccessConnector"])(
    "a renamed %s that adopts itself in another case survives",
    async (type) => {
      const stack = stackOn(service);
      await stack.up((declare) => declare(type, "old", { ...PLACE, name: "lake" }));
      const { writes } = await stack.up((declare) =>
        declare(type, "new", { ...PLACE, name: "LAKE", ifExists: "adopt" }),
      );
      expect(writes).toEqual([]);
    },
  );

  test("two workspaces in one resource group get different managed groups, of a length that Azure takes", async () => {
    const names = ["a", "b"].map((last) => "w".repeat(63) + last);
    await stackOn(service).up((declare) => Promise.all(names.map((name) => declare("AzureWorkspace", name, PLACE))));
    expect(service.azure.resourceGroups()).toHaveLength(2);
  });

  test.each([undefined, ...POLLING])("that fails leaves nothing behind (%s)", async (name) => {
    if (name) service.switches[name] = true;
    const fix = service.azure.failProvisioning("The subnet is not delegated.");
    const stack = stackOn(service);

    const { errors } = await stack.failing.up(workspace());

    const reason = name === "armPutHasNoPollingHeader" ? "activity log" : "The subnet is not delegated.";
    expect(errors).toEqual([expect.stringMatching(`${reason}.* What Azure had made of it is removed.`)]);
    expect([stack.state, service.azure.workspaces(), service.azure.resourceGroups()]).toEqual([[], [], []]);
    fix();
    await stack.up(workspace());
  });

  test("that fails on an existing managed group does not force that group's deletion", async () => {
    service.azure.addResourceGroup("Data-managed");
    const { errors } = await stackOn(service).failing.up(workspace({ managedResourceGroupId: `${GROUP}-managed` }));
    expect(errors[0]).toContain("already exists");
    expect([service.azure.workspaces(), service.azure.resourceGroups()]).toEqual([[], ["data-managed"]]);
  });

  test("that outlasts its timeout is removed, or else the error names it and the way to adopt it", async () => {
    const stack = stackOn(service);
    const hurried = { customTimeouts: { create: "1m" } };
    service.durations.armCreate = 3 * MINUTE;
    expect((await stack.failing.up(workspace({}, hurried))).errors[0]).toMatch(/Gave up waiting.* is removed/);
    expect(service.azure.workspaces()).toEqual([]);

    service.durations.armCreate = 20 * MINUTE;
    expect((await stack.failing.up(workspace({}, hurried))).errors[0]).toMatch(`Removing ${ARM_ID} failed as well`);
    expect((await stack.up(workspace({ ifExists: "adopt" }))).writes).toEqual([]);
  });

  test("names the way out when the resource group or the subscription is missing", async () => {
    const stack = stackOn(service);
    const unset = { env: { ARM_SUBSCRIPTION_ID: undefined } };
    await stack.preview(workspace(), unset);
    expect((await stack.failing.up(workspace(), unset)).errors[0]).toContain(
      "Pass subscriptionId, or set ARM_SUBSCRIPTION_ID.",
    );
    service.azure.deleteResourceGroup("Data");
    expect((await stack.failing.up(workspace())).errors[0]).toMatch(/ResourceGroupNotFound.* Make it first/);
  });

  test("records the subscription, so that another in the environment moves nothing", async () => {
    const stack = stackOn(service);
    await stack.up(workspace());
    expect(stack.resource("analytics").outputs.subscriptionId).toBe(service.entra.subscriptionId);
    await stack.expectQuiet(workspace(), { env: { ARM_SUBSCRIPTION_ID: "00000000-0000-4000-8000-000000000000" } });
  });

  test("a cluster can follow at once: its not-ready answers are retried, to a deadline", async () => {
    service.durations.azureWorkerEnvironment = 2 * MINUTE;
    const { requests } = await stackOn(service).up(holding("Cluster", CLUSTER));
    expect(requests.filter(({ status }) => status === 400).length).toBeGreaterThan(1);
    expect(service.workspace(live().workspaceId).clusters()).toMatchObject([{ state: "RUNNING" }]);

    service.durations.azureWorkerEnvironment = 60 * MINUTE;
    const { errors } = await stackOn(service).failing.up(holding("Cluster", CLUSTER, { name: "slow" }));
    expect(errors).toEqual([expect.stringContaining("does not have any associated worker environments")]);
  });
});

describe("long operations", () => {
  test("a wait that outlasts the access token renews it in time, shows its state and polls slowly", async () => {
    Object.assign(service.durations, { armCreate: 20 * MINUTE, accessToken: 10 * MINUTE });
    const { requests, statuses } = await stackOn(service).up(workspace());
    expect(requests.filter(({ status }) => status === 401)).toEqual([]);
    expect(requests.filter(({ path }) => path.includes("/oauth2/")).length).toBeGreaterThan(1);
    expect(requests.filter(({ path }) => path.includes("/operationStatuses/")).length).toBeLessThan(130);
    expect(statuses).toContain("Accepted, 19 min");
  });

  test("200 connectors that start at once sign in once", async () => {
    const { requests } = await stackOn(service).up((declare) =>
      Promise.all(Array.from({ length: 200 }, (_item, index) => declare("AccessConnector", `lake-${index}`, PLACE))),
    );
    expect(requests.filter(({ path }) => path.includes("/oauth2/"))).toHaveLength(1);
    expect(service.azure.connectors()).toHaveLength(200);
  });

  test("a delete waits as long as Retry-After says, and until the workspace is gone", async () => {
    const stack = stackOn(service);
    await stack.up(workspace());
    service.durations.armDelete = MINUTE;
    const [sent, firstPoll] = (await stack.destroy()).requests.slice(2);
    expect(firstPoll.time - sent.time).toBeGreaterThanOrEqual(10_000);
    expect(service.azure.workspaces()).toEqual([]);
  });

  test.each([
    [false, 1],
    [true, 0],
  ])("forceDeletion: %s leaves %d managed groups", async (forceDeletion, left) => {
    const stack = stackOn(service);
    await stack.up(workspace({ forceDeletion: !forceDeletion }));
    await stack.up(workspace({ forceDeletion }));
    await stack.destroy();
    expect(service.azure.resourceGroups()).toHaveLength(left);
  });

  test.each([false, true])("a failed update is written again by the next deploy (values show: %s)", async (shows) => {
    service.switches.armFailedUpdateShowsValues = shows;
    const stack = stackOn(service);
    await stack.up(workspace({ sku: "standard" }));
    const fix = service.azure.failProvisioning("Try again later.");
    service.inject({ method: "PUT", path: ARM_ID, fault: "lostAnswer" });
    expect((await stack.failing.up(workspace({ sku: "premium" }))).errors[0]).toContain("Try again later.");
    fix();

    expect(verbs((await stack.up(workspace({ sku: "premium" }), { refresh: true })).writes)).toEqual(["PUT"]);
    expect(live().details).toMatchObject({ sku: { name: "premium" }, properties: { provisioningState: "Succeeded" } });
    await stack.expectQuiet(workspace({ sku: "premium" }));
  });
});

describe("sign-in", () => {
  const program = holding("ClusterPolicy", { definition: {} });

  test("an explicit token wins inside the workspace, and ARM never sees it", async () => {
    const stack = new DirectStack(service, { env: { ...service.accountEnv, ...service.azureEnv } });
    await stack.up(workspace());
    const { value: token } = service.workspace(live().workspaceId).addPersonalToken("mine");

    const { requests } = await stack.up(async (declare) => {
      const { id } = await workspace({ tags: { team: "ml" } })(declare);
      await declare("ClusterPolicy", "inside", {
        workspace: { ...parseWorkspaceId(id), auth: { token } },
        definition: {},
      });
    });

    const [signed, others] = _.partition(requests, ({ headers }) => headers.authorization === `Bearer ${token}`);
    const services = (sent) => _.uniq(sent.map(({ path }) => path.split("/")[1]));
    expect([services(signed), services(others)]).toEqual([["api"], ["entra", "subscriptions"]]);
  });

  test("a destroy uses the secret that is in the environment by then, and state holds neither", async () => {
    const stack = stackOn(service);
    await stack.up(program);
    const rotated = service.rotateEntraSecret();
    expect(stack.stateText()).not.toContain(service.azureEnv.ARM_CLIENT_SECRET);
    expect(await stack.failing.destroy()).toMatchObject({
      errors: [expect.stringContaining("Invalid client secret")],
      writes: [],
    });

    const { requests, writes } = await stack.destroy({ env: { ARM_CLIENT_SECRET: rotated } });

    expect(_.uniq(_.compact(_.map(requests, "body.client_secret")))).toEqual([rotated]);
    expect(writes).toEqual([expect.stringMatching(/policies\/clusters\/delete$/), `DELETE ${ARM_ID}`]);
  });
});

describe("a workspace that cannot be entered", () => {
  const program = async (declare) => {
    await holding("ClusterPolicy", { definition: {} })(declare);
    await declare("AccessConnector", "lake", PLACE);
  };
  const names = ({ state }) => state.map(({ name }) => name);
  async function deployed() {
    const stack = stackOn(service);
    await stack.up(program);
    return stack;
  }

  test.each([
    ["was deleted by hand", () => live().delete(), ["lake"]],
    ["went with its resource group", () => service.azure.deleteResourceGroup("data"), []],
    [
      "was deleted and made again",
      () => (live().delete(), service.azure.addWorkspace("Data", "analytics", BY_HAND)),
      ["lake"],
    ],
  ])("and %s is dropped by a refresh, with its contents", async (_name, act, left) => {
    const stack = await deployed();
    act();
    await stack.refresh();
    expect(names(stack)).toEqual(left);
  });

  test("and was made again by someone else is not destroyed", async () => {
    const stack = await deployed();
    live().delete();
    service.azure.addWorkspace("Data", "analytics", BY_HAND);
    expect((await stack.destroy()).writes.filter((write) => write.startsWith("DELETE"))).toEqual([
      `DELETE ${CONNECTOR_ID}`,
    ]);
    expect(live().tags).toEqual(BY_HAND.tags);
  });

  test.each([
    ["is merely unreachable", { path: /^\/api\//, fault: "reset" }],
    ["is behind a gateway's 404", { path: /^\/api\//, fault: { status: 404, form: "html" } }],
  ])("and %s loses nothing", async (_name, injection) => {
    const stack = await deployed();
    service.inject({ ...injection, times: Infinity });
    await stack.failing.refresh({ config: { "plumbline:retryTimeoutSeconds": 5 } });
    expect(names(stack)).toEqual(["analytics", "inside", "lake"]);
  });

  test.each([
    { status: 403, code: "AuthorizationFailed" },
    { status: 404, code: "SubscriptionNotFound" },
  ])("loses nothing while ARM only says $code", async (fault) => {
    const stack = await deployed();
    live().delete();
    service.inject({ path: /^\/subscriptions\//, fault, times: Infinity });
    await stack.failing.refresh();
    expect(names(stack)).toEqual(["analytics", "inside", "lake"]);
  });
});
