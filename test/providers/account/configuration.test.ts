import _ from "lodash";
import { type Declare, emulated } from "../../direct/index.js";
import { accountStack, brief, classic, GCP, KEY, network, REGION, ROLE, SERVERLESS } from "./parts.js";

const service = emulated();
const held = (collection: Parameters<typeof service.provisioning.configurations>[0]) =>
  _.map(service.provisioning.configurations(collection), "details");

const workspaceOn = (args: object) => async (declare: Declare) => {
  const networkId = (await declare("AwsNetwork", "private", args)).id;
  await declare("AwsWorkspace", "prod", { ...(await classic(declare)), networkId });
};

test("a new name for storage replaces nothing, and is used at the next replacement", async () => {
  const root = (args: object) => (declare: Declare) => declare("AwsStorage", "root", { bucketName: "old", ...args });
  const stack = accountStack(service);
  await stack.up(root({}));

  const { warnings, writes } = await stack.up(root({ storageConfigurationName: "prod" }));

  expect({ warnings, writes }).toEqual({ warnings: [expect.stringContaining("keeps its name")], writes: [] });
  await stack.expectQuiet(root({ storageConfigurationName: "prod" }));
  await stack.up(root({ storageConfigurationName: "prod", bucketName: "new" }));
  expect(held("storage-configurations")).toMatchObject([{ storage_configuration_name: "prod" }]);
});

test("where names are unique, a replacement takes a stand-in, and the one after it the name again", async () => {
  Object.assign(service.switches, { accountNamesAreUnique: true });
  const stack = accountStack(service);
  await stack.up(workspaceOn(network("a")));

  const { infos } = await stack.up(workspaceOn(network("b")));

  expect(held("networks")).toMatchObject([{ network_name: expect.stringMatching(/^private-[\da-f]{6}$/) }]);
  expect(infos).toEqual([expect.stringContaining("added to its name")]);
  await stack.expectQuiet(workspaceOn(network("b")));
  await stack.up(workspaceOn(network("c")));
  expect(held("networks")).toMatchObject([{ network_name: "private" }]);
});

test.each([false, true])("a network that keeps its subnets, with sharedSubnetsRefusedEarly: %s", async (isRefused) => {
  Object.assign(service.switches, { sharedSubnetsRefusedEarly: isRefused });
  const stack = accountStack(service);
  await stack.up(workspaceOn(network("a")));

  const { errors } = await stack.trying.up(workspaceOn({ ...network("a"), securityGroupIds: ["sg-b"] }));

  expect(errors).toEqual(isRefused ? [expect.stringContaining("subnets and security groups of its own")] : []);
  expect(held("networks")).toMatchObject([{ security_group_ids: [isRefused ? "sg-a" : "sg-b"] }]);
});

test.each([false, true])(
  "a network in use names its workspace, with usedNetworkDeleteIsBare409: %s",
  async (isBare) => {
    Object.assign(service.switches, { usedNetworkDeleteIsBare409: isBare });
    const stack = accountStack(service);
    await stack.up((declare) => declare("AwsNetwork", "private", network()));
    const { id } = service.provisioning.addWorkspace({
      workspace_name: "theirs",
      location: GCP.location,
      cloud_resource_container: { gcp: { project_id: "acme" } },
      network_id: stack.resource("private").id,
    });

    const { errors } = await stack.failing.destroy();

    expect(errors).toEqual([expect.stringContaining(`Workspace ${id} still uses it`)]);
  },
);

test("a namesake with another role is not adopted", async () => {
  const aws_credentials = { sts_role: { role_arn: `${ROLE}-theirs` } };
  service.provisioning.addConfiguration("credentials", { credentials_name: "role", aws_credentials });

  const { errors } = await accountStack(service).failing.up((declare) =>
    declare("AwsCredentials", "role", { roleArn: ROLE, ifExists: "adopt" }),
  );

  expect(errors).toEqual([expect.stringContaining("which differs in roleArn")]);
});

test("a refresh of many configurations shares one list", async () => {
  const stack = accountStack(service);
  await stack.up((declare) =>
    Promise.all(_.times(40, (index) => declare("AwsCredentials", `role-${index}`, { roleArn: ROLE }))),
  );

  const { requests } = await stack.refresh();

  expect(requests.filter(({ path }) => path.includes("/credentials")).length).toBeLessThanOrEqual(5);
});

describe("an endpoint", () => {
  const relay = (id: string) => (declare: Declare) =>
    declare("VpcEndpoint", "relay", { awsVpcEndpointId: id, region: REGION });

  test("that is rejected fails each deploy until it is changed, and leaves no orphan", async () => {
    service.provisioning.failEndpoint("vpce-a");
    const stack = accountStack(service);

    for (const refresh of [false, true]) {
      expect((await stack.failing.up(relay("vpce-a"), { refresh })).errors).toEqual([
        expect.stringContaining('VpcEndpoint "relay" is rejected'),
      ]);
    }
    await stack.up(relay("vpce-b"));

    expect(held("vpc-endpoints")).toMatchObject([{ aws_vpc_endpoint_id: "vpce-b", state: "available" }]);
  });

  test("on GCP is not waited for, and is quiet with what the service adds", async () => {
    const gcpVpcEndpointInfo = { projectId: "acme", pscEndpointName: "relay", endpointRegion: GCP.location };
    const program = (declare: Declare) => declare("VpcEndpoint", "relay", { gcpVpcEndpointInfo });
    const stack = accountStack(service);

    expect((await stack.up(program)).statuses).toEqual([]);
    await stack.expectQuiet(program);
  });
});

describe("private access settings", () => {
  const access =
    (allowed: string[], args = {}) =>
    async (declare: Declare) => {
      const ids: Record<string, string> = {};
      for (const name of ["a", "b"])
        ids[name] = (await declare("VpcEndpoint", name, { awsVpcEndpointId: `vpce-${name}`, region: REGION })).id;
      await declare("PrivateAccessSettings", "office", {
        region: REGION,
        publicAccessEnabled: false,
        privateAccessLevel: "ENDPOINT",
        allowedVpcEndpointIds: allowed.map((name) => ids[name]),
        ...args,
      });
    };

  test("keep an endpoint that someone else allowed, unless they are exclusive", async () => {
    const stack = accountStack(service);
    await stack.up(access(["a"]));
    const [a, b] = [stack.resource("a").id, stack.resource("b").id];
    const fields = { vpc_endpoint_name: "theirs", aws_vpc_endpoint_id: "vpce-c", region: REGION };
    const theirs = service.provisioning.addConfiguration("vpc-endpoints", fields).id;
    const office = service.provisioning.configuration("private-access-settings", "office");
    office.edit({ allowed_vpc_endpoint_ids: [theirs, a] });

    const { writes } = await stack.up(access(["b"]));

    expect(brief(writes)).toEqual(["PUT private-access-settings/:id"]);
    expect(office.details).toMatchObject({ allowed_vpc_endpoint_ids: [theirs, b], public_access_enabled: false });
    await stack.up(access(["b"], { exclusive: true }));
    expect(office.details.allowed_vpc_endpoint_ids).toEqual([b]);
  });
});

test("an account's id in capitals, or with the line break of a file, is the same account", async () => {
  const { DATABRICKS_ACCOUNT_ID: id, DATABRICKS_HOST: host } = service.accountEnv;
  const inAccount = (accountId?: string) => (declare: Declare) =>
    declare("AwsCredentials", "role", { roleArn: ROLE, account: accountId && { accountId, host } });
  const stack = accountStack(service);
  await stack.up(inAccount());
  await stack.expectQuiet(inAccount(), { env: { DATABRICKS_ACCOUNT_ID: id.toUpperCase() } });
  await stack.up(inAccount(id));
  await stack.expectQuiet(inAccount(`${id.toUpperCase()}\n`));
});

test.each<[string, (declare: Declare) => Promise<unknown>]>([
  [
    "a serverless workspace on its own bucket, with its tier in lower case",
    async (declare) => {
      const { id } = await declare("AwsStorage", "root", { bucketName: "acme-root" });
      await declare("AwsWorkspace", "prod", { ...SERVERLESS, storageConfigurationId: id, pricingTier: "premium" });
    },
  ],
  [
    "a network with one kind of endpoint",
    async (declare) => {
      const { id } = await declare("VpcEndpoint", "api", { awsVpcEndpointId: "vpce-a", region: REGION });
      await declare("AwsNetwork", "private", { ...network(), vpcEndpoints: { restApi: [id] } });
    },
  ],
  [
    "a key to which its owner grants access",
    (declare) =>
      declare("CustomerManagedKey", "key", {
        useCases: ["STORAGE"],
        gcpKeyInfo: {
          kmsKeyId: "projects/a/locations/b/keyRings/c/cryptoKeys/d",
          manual: true,
          gcpServiceAccount: { serviceAccountEmail: "keys@example.com" },
        },
      }),
  ],
  [
    "a managed network that reads hide",
    (declare) => declare("GcpWorkspace", "prod", { ...GCP, gcpManagedNetworkConfig: { subnetCidr: "10.0.0.0/20" } }),
  ],
])("%s deploys, and is then quiet", async (_what, program) => {
  service.switches.managedNetworkConfigHidden = true;
  const stack = accountStack(service);
  expect((await stack.up(program)).warnings).toEqual([]);
  await stack.expectQuiet(program);
});

test("declaring a key's defaults replaces nothing", async () => {
  const key = (more: object) => (declare: Declare) =>
    declare("CustomerManagedKey", "key", { useCases: ["STORAGE"], awsKeyInfo: { keyArn: KEY, ...more } });
  const stack = accountStack(service);
  await stack.up(key({}));
  const explicit = key({ reuseKeyForClusterVolumes: true, keyRegion: REGION });
  expect((await stack.up(explicit)).writes).toEqual([]);
  await stack.expectQuiet(explicit);
});

test("an edit of private access settings sends back a field that this library does not know", async () => {
  const settings = (publicAccessEnabled: boolean) => (declare: Declare) =>
    declare("PrivateAccessSettings", "office", { region: REGION, publicAccessEnabled });
  const stack = accountStack(service);
  await stack.up(settings(true));
  service.provisioning.configurations("private-access-settings")[0].edit({ novel_rules: [{ allow: false }] });

  const { requests } = await stack.up(settings(false));

  expect(_.find(requests, "write").body).toEqual({
    private_access_settings_name: "office",
    region: REGION,
    public_access_enabled: false,
    private_access_level: "ACCOUNT",
    novel_rules: [{ allow: false }],
  });
});

test("a workspace's delete whose answer is lost, and whose repeat is refused, succeeds", async () => {
  const stack = accountStack(service);
  await stack.up((declare) => declare("AwsWorkspace", "prod", SERVERLESS));
  service.inject({ method: "DELETE", path: /workspaces/, fault: { status: 504, carriedOut: true } });
  service.inject({ method: "DELETE", path: /workspaces/, fault: { status: 400 } });
  await stack.destroy();
  expect(stack.state).toEqual([]);
});
