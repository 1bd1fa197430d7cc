import _ from "lodash";
import { type Declare, type Declared, emulated, UNKNOWN } from "../../direct/index.js";
import { SMALL_CLUSTER } from "../../contract/subjects/compute.js";
import { parseWorkspaceId } from "../../../src/resources/workspace-id.js";
import { accountStack, brief, classic, configIn, GCP, gcpNetwork, KEY, network, ROLE, SERVERLESS } from "./parts.js";

const service = emulated();
const MINUTE = 60_000;
const live = () => service.provisioning.workspace("prod");
const made = () => _.map(_.reject(service.provisioning.workspaces(), { id: service.workspaceId }), "details");
const networks = () => _.map(service.provisioning.configurations("networks"), "details");
const inside = ({ id }: Declared) => ({ workspace: id === UNKNOWN ? UNKNOWN : parseWorkspaceId(id) });

const prod =
  (args = {}, options = {}) =>
  async (declare: Declare) =>
    declare("AwsWorkspace", "prod", { ...(await classic(declare)), ...args }, options);
const onNetwork =
  (letter: string, args = {}) =>
  async (declare: Declare) =>
    prod({ networkId: (await declare("AwsNetwork", "private", network(letter))).id, ...args })(declare);
const withCluster = (program: (declare: Declare) => Promise<Declared>) => async (declare: Declare) =>
  declare("Cluster", "etl", { ...inside(await program(declare)), ...SMALL_CLUSTER });

async function deployed(program: Parameters<ReturnType<typeof accountStack>["up"]>[0]) {
  const stack = accountStack(service);
  await stack.up(program);
  return stack;
}

describe("a new workspace", () => {
  test("waits for a new role, for its launch and for its workers, with no sleep in the program", async () => {
    Object.assign(service.durations, { roleDelay: 20_000, workspaceProvision: 6 * MINUTE, workerEnvironment: MINUTE });
    service.provisioning.addRole(ROLE);

    const { requests, statuses } = await accountStack(service).up(withCluster(prod()));

    const refused = _.uniq(_.map(_.filter(requests, { status: 400 }), "path"));
    expect(brief(refused)).toEqual(["credentials", "/api/2.1/clusters/list"]);
    expect(statuses).toContain("PROVISIONING: Workspace resources are being set up., 5 min");
    expect(service.workspace(live().id).cluster("etl").state).toBe("RUNNING");
  });

  test("gives up on a role that never passes, and says what to check", async () => {
    service.provisioning.failRole(ROLE);
    const start = service.clock.now();

    const { errors } = await accountStack(service).failing.up(prod());

    expect(errors).toEqual([expect.stringMatching(/Failed credential validation.*Check the role's policy/s)]);
    expect(service.clock.now() - start).toBeLessThan(3 * MINUTE);
  });

  test("that fails gives the network's own errors, leaves nothing, and is made once the network is fixed", async () => {
    const fix = service.provisioning.failVpc("vpc-a", "subnet-a1 has no route to a NAT gateway");
    const stack = accountStack(service);

    const { errors } = await stack.failing.up(onNetwork("a"));

    expect(errors).toEqual([
      'AwsWorkspace "prod" failed to launch, and was deleted again. FAILED: Workspace failed to launch.\n' +
        "  - subnet: subnet-a1 has no route to a NAT gateway\nFix that, and deploy again.",
    ]);
    expect(made()).toEqual([]);
    fix();
    expect(brief((await stack.up(onNetwork("a"))).writes)).toEqual(["POST workspaces"]);
  });

  test("that outlasts its timeout is kept, and the next deploy waits on", async () => {
    service.durations.workspaceProvision = 10 * MINUTE;
    const stack = accountStack(service);

    const { errors } = await stack.failing.up(prod({}, { customTimeouts: { create: "2m" } }));
    const { writes } = await stack.up(prod());

    expect(errors).toEqual([expect.stringContaining("Gave up waiting (PROVISIONING")]);
    expect(writes).toEqual([]);
    expect(made()).toMatchObject([{ workspace_status: "RUNNING" }]);
    await stack.expectQuiet(prod());
  });

  test("that fails after its timeout is deleted by the next deploy, and made by the one after", async () => {
    service.durations.workspaceProvision = 10 * MINUTE;
    const fix = service.provisioning.failVpc("vpc-a", "no route");
    const stack = accountStack(service);
    const hasty = async (declare: Declare) => {
      const networkId = (await declare("AwsNetwork", "private", network("a"))).id;
      await prod({ networkId }, { customTimeouts: { create: "2m" } })(declare);
    };
    await stack.failing.up(hasty);

    const { errors } = await stack.failing.up(onNetwork("a"));
    fix();
    await stack.up(onNetwork("a"), { refresh: true });

    expect(errors).toEqual([expect.stringMatching(/deleted again.*no route.*--refresh/s)]);
    expect(made()).toMatchObject([{ workspace_status: "RUNNING" }]);
  });

  test("is quiet with the account's prefix before its deployment name, and its tier in another case", async () => {
    service.provisioning.setDeploymentPrefix("acme");
    const program = prod({ deploymentName: "prod", pricingTier: "Premium" });
    const stack = await deployed(program);

    expect(live().details).toMatchObject({ deployment_name: "acme-prod", pricing_tier: "PREMIUM" });
    await stack.expectQuiet(program);
  });

  test("waits for a namesake that is still being deleted", async () => {
    Object.assign(service.switches, { accountNamesAreUnique: true });
    service.durations.workspaceDelete = 5 * MINUTE;
    const hasty = await deployed((declare) =>
      declare("AwsWorkspace", "prod", SERVERLESS, { customTimeouts: { delete: "1m" } }),
    );
    await hasty.failing.destroy();

    await hasty.up((declare) => declare("AwsWorkspace", "prod", SERVERLESS), { refresh: true });

    expect(made()).toMatchObject([{ workspace_name: "prod", workspace_status: "RUNNING" }]);
  });
});

describe("adoption", () => {
  const existing = () =>
    service.provisioning.addWorkspace({ workspace_name: "prod", aws_region: "eu-west-1", compute_mode: "SERVERLESS" });

  test("by the workspace's number waits until it runs, writes nothing, and stores its address", async () => {
    const { id } = existing();
    const stack = accountStack(service);

    const { writes } = await stack.up((declare) => declare("AwsWorkspace", "prod", SERVERLESS, { import: id }));

    expect(writes).toEqual([]);
    expect(live().details.workspace_status).toBe("RUNNING");
    expect(stack.resource("prod").id).toBe(`${service.url}/?o=${id}&a=${service.accountId}`);
  });

  test("of a workspace in another region is refused", async () => {
    existing();
    const args = { ...SERVERLESS, awsRegion: "us-east-1", ifExists: "adopt" };

    const { errors } = await accountStack(service).failing.up((declare) => declare("AwsWorkspace", "prod", args));

    expect(errors).toEqual([expect.stringContaining("which differs in awsRegion")]);
  });

  test("of a failed workspace is refused, and leaves it there", async () => {
    service.provisioning.failVpc("vpc-a", "no route");
    const fields = { vpc_id: "vpc-a", subnet_ids: ["a", "b"], security_group_ids: ["c"], network_name: "theirs" };
    const network_id = service.provisioning.addConfiguration("networks", fields).id;
    const container = { gcp: { project_id: "acme" } };
    service.provisioning.addWorkspace({
      workspace_name: "prod",
      location: GCP.location,
      cloud_resource_container: container,
      network_id,
    });

    const { errors, writes } = await accountStack(service).failing.up((declare) =>
      declare("GcpWorkspace", "prod", { ...GCP, ifExists: "adopt" }),
    );

    expect({ errors, writes }).toEqual({ errors: [expect.stringMatching(/has failed.*no route/s)], writes: [] });
  });
});

describe("a new name", () => {
  test("is refused with advice, even with allowReplace", async () => {
    const stack = await deployed(prod());

    const { errors } = await stack.failing.preview(prod({ workspaceName: "live", allowReplace: true }));

    expect(errors).toEqual([expect.stringMatching(/workspaceName changed.*Rename it in the workspace's settings/)]);
  });

  test("that was given by hand can be followed after a refresh, with no write", async () => {
    const stack = await deployed(prod());
    live().edit({ workspace_name: "live" });

    const { warnings } = await stack.refresh();
    const { changes, writes } = await stack.up(prod({ workspaceName: "live" }));

    expect(warnings).toEqual([expect.stringContaining("has drifted: workspaceName")]);
    expect({ changes, writes }).toEqual({ changes: { prod: "update" }, writes: [] });
    await stack.expectQuiet(prod({ workspaceName: "live" }));
  });

  test("comes along with a replacement that has another cause", async () => {
    const stack = await deployed(prod());

    await stack.up(prod({ workspaceName: "east", awsRegion: "us-east-1", allowReplace: true }));

    expect(made()).toMatchObject([{ workspace_name: "east", aws_region: "us-east-1" }]);
  });
});

describe.each([false, true])("an update, with updateStaysRunning: %s", (updateStaysRunning) => {
  beforeEach(() => Object.assign(service.switches, { updateStaysRunning }));

  test("to a new network makes it, switches the workspace, and deletes the old one", async () => {
    const stack = await deployed(onNetwork("a"));

    const { warnings } = await stack.preview(onNetwork("b"));
    const { writes } = await stack.up(onNetwork("b"));

    expect(warnings).toEqual([
      expect.stringContaining('AwsNetwork "private" will be replaced'),
      expect.stringContaining(
        'AwsWorkspace "prod" takes a change of networkId only while all its clusters are stopped',
      ),
    ]);
    expect(brief(writes)).toEqual(["POST networks", "PATCH workspaces/:id", "DELETE networks/:id"]);
    expect(networks()).toMatchObject([{ vpc_id: "vpc-b", network_id: live().details.network_id }]);
  });

  test("that is reverted for its network fails with the network's errors, and the next deploy finishes", async () => {
    const stack = await deployed(onNetwork("a"));
    const fix = service.provisioning.failVpc("vpc-b", "sg-b blocks port 443", "securityGroup");
    const start = service.clock.now();

    const { errors } = await stack.failing.up(onNetwork("b"));

    expect(errors).toEqual([expect.stringMatching(/change of networkId, and then reverted.*sg-b blocks port 443/s)]);
    expect(service.clock.now() - start).toBeLessThan(MINUTE);
    expect(networks()).toHaveLength(2);
    fix();
    service.clock.advance(MINUTE);
    expect(brief((await stack.up(onNetwork("b"))).writes)).toEqual(["PATCH workspaces/:id", "DELETE networks/:id"]);
  });

  test("that is reverted with no word is a failure", async () => {
    const stack = await deployed(prod({ customTags: { team: "data" } }));
    service.provisioning.revertUpdates();

    const { errors } = await stack.failing.up(prod({ customTags: { team: "ml" } }));

    expect(errors).toEqual([expect.stringContaining("accepted the change of customTags, and then reverted it")]);
  });

  test("that never arrived fails, and the next deploy sends it", async () => {
    const stack = await deployed(prod());
    service.inject({ method: "PATCH", path: /workspaces/, fault: "reset" });

    const { errors } = await stack.failing.up(prod({ customTags: { team: "ml" } }));
    await stack.up(prod({ customTags: { team: "ml" } }));

    expect(errors).toEqual([expect.stringContaining("It is not known whether the call was carried out")]);
    expect(live().details.custom_tags).toEqual({ team: "ml" });
  });
});

describe("an update", () => {
  test("of a tag sends the tags alone, while a cluster runs", async () => {
    const stack = await deployed(withCluster(prod({ customTags: { team: "data" } })));

    const { changes, requests } = await stack.up(withCluster(prod({ customTags: { team: "ml" } })));

    expect(changes).toEqual({ prod: "update" });
    expect(_.filter(requests, "write").map((request) => _.pick(request, "query", "body"))).toEqual([
      { query: { update_mask: "custom_tags" }, body: { custom_tags: { team: "ml" } } },
    ]);
  });

  test("of the network fails while a cluster runs, and stops nothing", async () => {
    const stack = await deployed(withCluster(onNetwork("a")));

    const { errors } = await stack.failing.up(withCluster(onNetwork("b")));

    expect(errors).toEqual([expect.stringContaining("Terminate all running clusters")]);
    expect(service.workspace(live().id).cluster("etl").state).toBe("RUNNING");
  });

  test("that takes the last tag is warned of, and leaves it with no write", async () => {
    const stack = await deployed(prod({ customTags: { team: "data" } }));

    const { warnings, writes } = await stack.up(prod());

    expect({ warnings, writes }).toEqual({
      warnings: [
        expect.stringContaining("cannot remove a workspace's last tag"),
        expect.stringContaining("still has customTags.team"),
      ],
      writes: [],
    });
    expect((await stack.up(prod({ customTags: { team: "data" } }))).writes).toEqual([]);
  });

  test("on GCP names each field in its mask", async () => {
    const program = (subnet: string) => async (declare: Declare) =>
      declare("GcpWorkspace", "prod", {
        ...GCP,
        networkId: (await declare("GcpNetwork", "nodes", gcpNetwork(subnet))).id,
      });
    const stack = await deployed(program("old"));

    const { requests } = await stack.up(program("new"));

    expect(_.find(requests, { method: "PATCH" })?.query).toEqual({ update_mask: "network_id" });
    expect(networks()).toMatchObject([{ network_id: live().details.network_id }]);
  });
});

describe("one-way fields", () => {
  const keyed = (field: string, useCase: string, suffix?: string) => async (declare: Declare) => {
    const args = { useCases: [useCase], awsKeyInfo: { keyArn: KEY + suffix } };
    await prod({ [field]: suffix && (await declare("CustomerManagedKey", "key", args)).id })(declare);
  };

  test("a key for managed services can be added and rotated", async () => {
    const program = (suffix?: string) => keyed("managedServicesCustomerManagedKeyId", "MANAGED_SERVICES", suffix);
    const stack = await deployed(program());

    for (const suffix of ["1", "2"]) expect((await stack.up(program(suffix))).changes.prod).toBe("update");

    const [key] = service.provisioning.configurations("customer-managed-keys");
    expect(live().details.managed_services_customer_managed_key_id).toBe(key?.id);
  });

  test("a key for storage can be added, and then not changed", async () => {
    const program = (suffix?: string) => keyed("storageCustomerManagedKeyId", "STORAGE", suffix);
    const stack = await deployed(program());

    expect((await stack.up(program("1"))).changes.prod).toBe("update");
    expect((await stack.failing.up(program("2"))).errors).toEqual([
      expect.stringContaining("storageCustomerManagedKeyId changed (a storage key can be added, but not changed)"),
    ]);
  });

  test("a network cannot be added to a workspace that was made without one", async () => {
    const stack = await deployed(prod());

    const { warnings } = await stack.preview(onNetwork("a"));
    const { errors } = await stack.failing.up(onNetwork("a"));

    expect(warnings).toEqual([expect.stringContaining("may be replaced: networkId is not known yet")]);
    expect(errors).toEqual([expect.stringContaining("set allowReplace: true")]);
  });

  test("one that is no longer declared stays, with a warning", async () => {
    const stack = await deployed(prod({ networkConnectivityConfigId: configIn(service) }));

    const { warnings, writes } = await stack.up(prod());

    expect({ warnings, writes }).toEqual({
      warnings: [expect.stringContaining("keeps networkConnectivityConfigId")],
      writes: [],
    });
  });
});

describe("replacement", () => {
  const onBucket = (bucket: string) => async (declare: Declare) =>
    declare("AwsWorkspace", "prod", await classic(declare, bucket));

  test("by a value that preview cannot know is warned of, refused before any write to the workspace, and can be undone", async () => {
    const stack = await deployed(onBucket("old-root"));

    const { warnings } = await stack.preview(onBucket("new-root"));
    const { errors, writes } = await stack.failing.up(onBucket("new-root"));

    expect(warnings[1]).toContain('AwsWorkspace "prod" may be replaced: storageConfigurationId is not known yet');
    expect(errors).toEqual([expect.stringContaining("Undo that change, or set allowReplace: true")]);
    expect(brief(writes)).toEqual(["POST storage-configurations"]);

    const undone = await stack.up(onBucket("old-root"));
    expect(brief(undone.writes)).toEqual(["DELETE storage-configurations/:id"]);
    await stack.expectQuiet(onBucket("old-root"));
  });

  test("makes the new workspace and its contents before the old workspace goes", async () => {
    const stack = await deployed(withCluster(prod()));

    const { writes } = await stack.up(withCluster(prod({ awsRegion: "us-east-1", allowReplace: true })));

    expect(_.uniq(brief(writes))).toEqual([
      "POST workspaces",
      "POST /api/2.1/clusters/create",
      "POST /api/2.1/clusters/permanent-delete",
      "DELETE workspaces/:id",
    ]);
    expect(service.workspace(live().id).clusters()).toHaveLength(1);
  });

  test("deletes the old workspace first where both need one network", async () => {
    const stack = await deployed(withCluster(onNetwork("a")));

    const { writes } = await stack.up(withCluster(onNetwork("a", { awsRegion: "us-east-1", allowReplace: true })));

    expect(brief(writes).slice(0, 2)).toEqual(["DELETE workspaces/:id", "POST workspaces"]);
    expect(stack.state.filter(({ type }) => type === "Cluster")).toHaveLength(1);
  });
});

describe("a workspace that cannot be entered", () => {
  test("is dropped with its contents by a refresh, if it was deleted by hand", async () => {
    const stack = await deployed(withCluster(prod()));
    live().delete();

    expect((await stack.refresh()).changes).toEqual({ prod: "delete", etl: "delete" });
  });

  test("can be destroyed with its contents, if it was deleted by hand", async () => {
    const stack = await deployed(withCluster(prod()));
    live().delete();

    await stack.destroy();

    expect(stack.state).toEqual([]);
  });

  test("drops nothing if it is merely unreachable", async () => {
    const stack = await deployed(withCluster(prod()));
    service.inject({ path: /^\/api\/2\.[01]\/(?!accounts)/, times: Infinity, fault: { status: 404, form: "html" } });

    expect((await stack.failing.refresh()).errors).toEqual([expect.stringContaining('Cluster "etl"')]);
    expect(stack.resource("etl")).toBeDefined();
  });

  test("drops nothing if its account cannot be asked", async () => {
    const id = `${service.url}/?o=${service.addWorkspace().workspaceId}&a=${service.accountId}`;
    const stack = await deployed(withCluster(async () => ({ id })));
    service.removeWorkspace(parseWorkspaceId(id)?.workspaceId ?? "");
    service.inject({ path: /^\/api\/2\.0\/accounts/, times: Infinity, fault: { status: 404 } });

    await stack.failing.refresh();

    expect(stack.resource("etl")).toBeDefined();
  });
});

describe("sign-in", () => {
  test("is not needed for the first preview of a workspace and its contents", async () => {
    const env = _.mapValues(service.accountEnv, () => undefined);

    const { changes, requests } = await accountStack(service).preview(withCluster(onNetwork("a")), { env });

    expect(Object.values(changes)).toEqual(_.times(5, () => "create"));
    expect(requests).toEqual([]);
  });

  test("is renewed during a long launch, before the account refuses it", async () => {
    Object.assign(service.durations, { accessToken: 5 * MINUTE, workspaceProvision: 12 * MINUTE });

    const { requests } = await accountStack(service).up(prod());

    expect(requests.filter(({ path }) => path.endsWith("/v1/token")).length).toBeGreaterThan(2);
    expect(_.filter(requests, { status: 401 })).toEqual([]);
  });

  test("happens once for 200 resources that start together", async () => {
    const { requests } = await accountStack(service).up((declare) =>
      Promise.all(_.times(200, (index) => declare("AwsStorage", `root-${index}`, { bucketName: `root-${index}` }))),
    );

    expect(_.countBy(requests, ({ method, path }) => (path.endsWith("/token") ? "token" : method))).toMatchObject({
      token: 1,
      POST: 200,
    });
  });

  test("takes an explicit token over the OAuth client of the environment", async () => {
    const body = new URLSearchParams({
      grant_type: "client_credentials",
      client_id: service.clientId,
      client_secret: service.clientSecret,
    });
    const answer = await fetch(`${service.url}/oidc/accounts/${service.accountId}/v1/token`, { method: "POST", body });
    const token = ((await answer.json()) as { access_token: string }).access_token;
    const stack = accountStack(service);

    const { requests } = await stack.up((declare) =>
      declare("AwsWorkspace", "prod", { ...SERVERLESS, account: { accountId: service.accountId, auth: { token } } }),
    );

    expect(_.uniq(_.map(requests, "headers.authorization"))).toEqual([`Bearer ${token}`]);
    expect(stack.stateText()).not.toContain(token);
  });
});
