import _ from "lodash";
import { metastoresOf } from "../../../src/api/account/metastores.js";
import { accountClient } from "../../../src/api/databricks.js";
import { Runtime } from "../../../src/api/runtime.js";
import { metastore as handler } from "../../../src/providers/account/metastore.js";
import { DirectStack, emulated, type Program, type ResourceOptions } from "../../direct/index.js";
import { cutOff } from "../cut-off.js";

const service = emulated();

const ROLE = "arn:aws:iam::123456789012:role/metastore";
const CONNECTOR =
  "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/data/providers/Microsoft.Databricks/accessConnectors/lake";
const SECRET = "a-client-secret-that-nobody-may-see";
const REPLACEABLE = { allowReplace: true, forceDestroy: true };

const onAws = (roleArn = ROLE, more = {}) => ({ rootCredential: { awsIamRole: { roleArn }, ...more } });
const principal = (clientSecret = SECRET, applicationId = "app") => ({
  rootCredential: { azureServicePrincipal: { directoryId: "tenant", applicationId, clientSecret } },
});

const ireland =
  (args = {}, options?: ResourceOptions): Program =>
  (declare) =>
    declare("Metastore", "ireland", { region: "eu-west-1", storageRoot: "s3://lake", ...args }, options);

const newStack = () => new DirectStack(service, { env: service.accountEnv });
const live = () => service.metastores.list()[0];
const attach = () => service.setMetastore(live().id);
const credentials = () => (attach(), service.storageCredentials.list());
const existing = (fields = {}) =>
  service.metastores.add({ name: "ireland", region: "eu-west-1", storage_root: "s3://lake", ...fields });
const bodies = ({ requests }) => _.map(_.filter(requests, "write"), "body");
const matching = (pattern: RegExp) => [expect.stringMatching(pattern)];

async function deployed(args = {}): Promise<DirectStack> {
  const stack = newStack();
  await stack.up(ireland(args));
  return stack;
}

function addTable(): void {
  attach();
  service.tables.add({ catalog_name: "main", schema_name: "default", name: "orders" });
}

test("it is made under its own id, and given away last, in a call of its own", async () => {
  service.accountIdentities.addGroup("data-admins");
  const program = ireland({ ...onAws(), owner: "data-admins", deltaSharingScope: "INTERNAL_AND_EXTERNAL" });
  const stack = newStack();

  const result = await stack.up(program);

  const [{ id: credentialId }] = credentials();
  expect(bodies(result)).toEqual([
    { metastore_info: { name: "ireland", region: "eu-west-1", storage_root: "s3://lake" } },
    { credential_info: { name: "metastore-root", aws_iam_role: { role_arn: ROLE } }, skip_validation: true },
    {
      metastore_info: {
        storage_root_credential_id: credentialId,
        delta_sharing_scope: "INTERNAL_AND_EXTERNAL",
        delta_sharing_recipient_token_lifetime_in_seconds: 31_536_000,
      },
    },
    { metastore_info: { owner: "data-admins" } },
  ]);
  expect(stack.resource("ireland")).toMatchObject({
    id: live().id,
    outputs: { cloud: "aws", globalMetastoreId: `aws:eu-west-1:${live().id}`, rootCredentialId: credentialId },
  });
  await stack.expectQuiet(program);
});

test("a new scope keeps the token lifetime that someone else set", async () => {
  const stack = await deployed();
  live().edit({ delta_sharing_recipient_token_lifetime_in_seconds: 0 });

  await stack.up(ireland({ deltaSharingScope: "INTERNAL_AND_EXTERNAL" }));

  expect(live().fields.delta_sharing_recipient_token_lifetime_in_seconds).toBe(0);
});

test("what is no longer declared is reset, and preview names what stays", async () => {
  const stack = await deployed({
    deltaSharingScope: "INTERNAL_AND_EXTERNAL",
    deltaSharingOrganizationName: "acme",
    deltaSharingSecureConnectEnablement: "NEW_RECIPIENTS_ENABLED",
    cleanRoomSecureConnectEnablement: "ENABLED",
  });

  const { warnings } = await stack.up(ireland());

  expect(warnings).toEqual(matching(/keeps deltaSharingOrganizationName, though no longer declared/));
  expect(live().fields).toMatchObject({
    delta_sharing_scope: "INTERNAL",
    delta_sharing_organization_name: "acme",
    delta_sharing_secure_connect_enablement: "PER_RECIPIENT_ENABLEMENT",
    clean_room_secure_connect_enablement: "DISABLED",
  });
  await stack.expectQuiet(ireland());
});

test("a second one in a region is refused, and the error names the first", async () => {
  const { id } = existing({ name: "theirs" });

  const { errors } = await newStack().failing.up(ireland());

  expect(errors).toEqual(matching(new RegExp(`this region has theirs \\(${id}\\).*ifExists: "adopt"`)));
});

test("the listing gives what the import option takes", async () => {
  const { id } = existing();
  const account = { accountId: service.accountId };
  const api = metastoresOf(accountClient(new Runtime({ env: service.accountEnv }), account), account);

  expect(await handler.listing?.list(api, {})).toEqual([{ id, name: "ireland" }]);
  expect((await newStack().up(ireland({}, { import: id }))).writes).toEqual([]);
});

test.each([
  [{ region: undefined }, /region is missing/],
  [{ region: "West Europe" }, /region must be a region's code/],
  [{ name: "my metastore" }, /name cannot hold a space/],
  [{ storageRoot: "lake" }, /storageRoot must be a URL/],
  [{ deltaSharingScope: "internal" }, /deltaSharingScope.*INTERNAL/],
  [{ rootCredential: {} }, /rootCredential needs one of awsIamRole/],
  [onAws(ROLE, { databricksGcpServiceAccount: {} }), /rootCredential has awsIamRole and databricksGcpServiceAccount/],
  [{ ...onAws(), storageRootCredentialId: "1" }, /rootCredential and storageRootCredentialId, which exclude/],
  [{ storageRootCredentialName: "root" }, /Give rootCredential: \{ name \}/],
])("%j is refused at preview", async (args, message) => {
  expect(await newStack().failing.preview(ireland(args))).toMatchObject({ errors: matching(message), requests: [] });
});

describe("the storage root", () => {
  test.each([
    ["s3://lake", "s3://lake/"],
    ["s3://lake/data/", "s3://lake/data"],
  ])("%s is quiet, and so is %s after it", async (storageRoot, other) => {
    const stack = await deployed({ storageRoot });

    await stack.expectQuiet(ireland({ storageRoot }));
    await stack.expectQuiet(ireland({ storageRoot: other }));
  });

  test("is quiet if the service adds another folder than the id", async () => {
    const stack = await deployed();
    live().edit({ storage_root: "s3://lake/__unity" });

    await stack.expectQuiet(ireland());
  });

  test.each([{ storageRoot: "s3://lake/data" }, { storageRoot: "s3://la" }, { region: "us-east-1" }])(
    "or region, changed to %j, is refused at preview",
    async (args) => {
      const { errors } = await (await deployed()).failing.preview(ireland(args));

      expect(errors).toEqual(matching(new RegExp(`${Object.keys(args)[0]} changed.*allowReplace`)));
    },
  );
});

describe("an adoption", () => {
  test.each([
    ["its root", () => "s3://lake/"],
    ["its root as the console shows it", () => live().fields.storage_root],
  ])("by name and %s writes nothing, and nor does declaring the region later", async (_name, root) => {
    existing();
    const args = { name: "Ireland", storageRoot: root(), ifExists: "adopt" };
    const stack = newStack();

    expect((await stack.up(ireland({ ...args, region: undefined }))).writes).toEqual([]);
    await stack.expectQuiet(ireland({ ...args, region: undefined }));
    expect(await stack.up(ireland(args))).toMatchObject({ changes: { ireland: "update" }, writes: [] });
  });

  test("with another root is refused, whatever the program allows, and nothing is ever deleted", async () => {
    existing({ storage_root: "s3://lake/data" });
    const stack = newStack();

    const { errors, writes } = await stack.failing.up(ireland({ ifExists: "adopt", ...REPLACEABLE }));

    expect({ errors, writes }).toEqual({ errors: matching(/cannot adopt .* differs in storageRoot/), writes: [] });
    expect((await stack.destroy()).writes).toEqual([]);
  });

  test("with no region neither makes a metastore nor replaces one", async () => {
    const program = ireland({ region: undefined, ifExists: "adopt", ...REPLACEABLE });
    const stack = newStack();
    const refused = { errors: matching(/new one needs a region/), writes: [] };

    expect(await stack.failing.up(program)).toMatchObject(refused);
    existing();
    await stack.up(program);
    expect(await stack.failing.up(program, { replace: "ireland" })).toMatchObject(refused);
  });

  test("takes the root credential that is there, under its own name", async () => {
    const stack = await deployed(onAws(ROLE, { name: "theirs" }));
    stack.forget("ireland");

    expect((await stack.up(ireland({ ...onAws(), ifExists: "adopt" }))).writes).toEqual([]);
  });
});

describe("a rename", () => {
  test("needs a workspace, and goes on once someone has made it by hand", async () => {
    const stack = await deployed();
    const program = ireland({ name: "dublin", externalAccessEnabled: true });

    expect(await stack.failing.up(program)).toMatchObject({ errors: matching(/none is attached/), writes: [] });
    expect(stack.resource("ireland").outputs.name).toBe("ireland");
    live().edit({ new_name: "dublin" });
    await stack.up(program);
    await stack.expectQuiet(program);
  });

  test("tries another workspace if the first refuses", async () => {
    const stack = await deployed();
    attach();
    service.addWorkspace().setMetastore(live().id);
    service.inject({ path: /unity-catalog/, fault: { status: 403 } });

    await stack.up(ireland({ name: "dublin" }));

    expect(live().name).toBe("dublin");
  });

  test.each([
    ["a taken name", () => existing({ name: "dublin", region: "us-east-1" }), /the name dublin is taken/],
    [
      "a deployer who is not an admin",
      () => live().edit({ owner: "" }),
      /takes a metastore admin[^]*Workspace \d+: .*403/,
    ],
  ])("says what to do about %s", async (_name, happen, message) => {
    const stack = await deployed();
    attach();
    happen();

    expect((await stack.failing.up(ireland({ name: "dublin" }))).errors).toEqual(matching(message));
  });
});

describe("the root credential", () => {
  test.each([
    [
      "an IAM role",
      onAws(),
      { externalId: expect.any(String), unityCatalogIamArn: expect.stringMatching(/^arn:aws:iam::/) },
    ],
    ["an access connector", { rootCredential: { azureManagedIdentity: { accessConnectorId: CONNECTOR } } }, {}],
    ["an Azure service principal", principal(), {}],
    [
      "a Google service account",
      { rootCredential: { databricksGcpServiceAccount: {} } },
      { serviceAccountEmail: expect.stringContaining("gserviceaccount.com") },
    ],
  ])("can be %s, needs no workspace, and is destroyed with its metastore", async (_name, identity, outputs) => {
    const program = ireland({ ...identity, forceDestroy: true });
    const stack = newStack();

    const { requests } = await stack.up(program);

    expect(_.filter(requests, ({ path }) => path.includes("unity-catalog"))).toEqual([]);
    const rootCredentialId = live().fields.storage_root_credential_id;
    expect(stack.resource("ireland").outputs).toMatchObject({ rootCredentialId, ...outputs });
    expect(rootCredentialId).toBeDefined();
    await stack.expectQuiet(program);
    expect((await stack.destroy()).writes).toEqual(matching(/^DELETE .*metastores\/[^/]+$/));
    expect(service.metastores.list()).toEqual([]);
  });

  test("keeps its secret encrypted, and sends the whole identity when any of it changes", async () => {
    const stack = await deployed(principal());
    const stored = () => credentials()[0].storedFields.azure_service_principal;
    expect(stack.stateText()).not.toContain(SECRET);

    await stack.up(ireland(principal(SECRET, "other")));
    expect(stored()).toEqual({ directory_id: "tenant", application_id: "other", client_secret: SECRET });

    service.inject({ path: /storage-credentials/, write: true, fault: { status: 400 } });
    await stack.failing.up(ireland(principal(`new-${SECRET}`, "other")));
    expect(stack.stateText()).not.toContain(SECRET);
    await stack.up(ireland(principal(`new-${SECRET}`, "other")));
    expect(stored()).toMatchObject({ client_secret: `new-${SECRET}` });
  });

  test("changes its kind of identity in place, and loses the outputs of the old one", async () => {
    const stack = await deployed(onAws(ROLE, { comment: "old" }));

    const { writes, warnings } = await stack.up(ireland(principal()));

    expect({ writes, warnings }).toEqual({ writes: matching(/^PUT .*\/metastore-root$/), warnings: [] });
    expect(credentials()[0].storedFields).toMatchObject({
      comment: "",
      azure_service_principal: { application_id: "app" },
    });
    expect(stack.resource("ireland").outputs.externalId).toBeUndefined();
    await stack.expectQuiet(ireland(principal()));
  });

  test("stays whole when it is no longer declared, as preview says", async () => {
    const stack = await deployed(onAws(ROLE, { comment: "mine" }));

    const { writes, warnings } = await stack.up(ireland());

    expect({ writes, warnings }).toEqual({ writes: [], warnings: matching(/keeps rootCredential.*cannot take/) });
    await stack.expectQuiet(ireland());
  });

  test("that a location uses takes another role only under another name", async () => {
    const stack = await deployed(onAws(ROLE, { name: "first" }));
    attach();
    service.externalLocations.add({ name: "raw", url: "s3://raw", credential_name: "first" });

    const { errors } = await stack.failing.up(ireland(onAws(`${ROLE}-2`, { name: "first" })));
    const { warnings } = await stack.up(ireland(onAws(`${ROLE}-2`, { name: "second" })));

    expect(errors).toEqual(matching(/Give rootCredential another name/));
    expect(warnings).toContainEqual(expect.stringContaining("The old one stays"));
    expect(_.map(credentials(), "fields.aws_iam_role.role_arn")).toEqual([ROLE, `${ROLE}-2`]);
    expect(live().fields.storage_root_credential_name).toBe("second");
  });

  test("never rewrites another's credential of its name, which storageRootCredentialId can name", async () => {
    const stack = await deployed();
    attach();
    const { id } = service.storageCredentials.add({ name: "metastore-root", aws_iam_role: { role_arn: `${ROLE}-2` } });

    for (let deploy = 1; deploy <= 2; deploy++) {
      const result = await stack.failing.up(ireland(onAws()));
      expect(result).toMatchObject({ errors: matching(/another identity, which was left/), writes: [] });
    }
    await stack.up(ireland({ storageRootCredentialId: id }));
    expect(live().fields.storage_root_credential_id).toBe(id);
  });

  test("that a failed deploy made is corrected and used by the next", async () => {
    const stack = await deployed();
    service.inject({ path: /metastores\/[^/]+$/, write: true, fault: { status: 400 } });
    await stack.failing.up(ireland(onAws()));

    await stack.up(ireland(onAws(`${ROLE}-2`)));

    expect(_.map(credentials(), "fields")).toMatchObject([
      { aws_iam_role: { role_arn: `${ROLE}-2` }, used_for_managed_storage: true },
    ]);
  });

  test("that a killed deploy made is used by the next", async () => {
    const stack = await deployed();
    await cutOff(service, stack, ireland(onAws()), { path: /metastores\/[^/]+$/, write: true });

    expect((await stack.up(ireland(onAws()))).writes).toEqual(matching(/^PUT .*metastores\/[^/]+$/));
  });

  test("is put back if someone makes another the root", async () => {
    const stack = await deployed(onAws(ROLE, { name: "mine" }));
    attach();
    const theirs = service.storageCredentials.add({ name: "theirs", aws_iam_role: { role_arn: `${ROLE}-2` } });
    live().edit({ storage_root_credential_id: theirs.id });

    await stack.up(ireland(onAws(ROLE, { name: "mine" })), { refresh: true });

    expect(live().fields.storage_root_credential_name).toBe("mine");
    expect(theirs.fields).toMatchObject({ aws_iam_role: { role_arn: `${ROLE}-2` } });
  });

  test("is made before its role, waits for a later role, and names skipValidation for one that never works", async () => {
    service.switches.credentialsValidated = true;
    service.provisioning.failRole(ROLE);
    const stack = await deployed(onAws());
    service.provisioning.addRole(`${ROLE}-2`);
    expect((await stack.up(ireland(onAws(`${ROLE}-2`)))).writes.length).toBeGreaterThan(1);

    expect((await stack.failing.up(ireland(onAws()))).errors).toEqual(matching(/skipValidation: true/));
    await stack.up(ireland(onAws(ROLE, { skipValidation: true })));
  });

  test("takes a metastore admin, and the error says so", async () => {
    existing();

    const { errors } = await newStack().failing.up(ireland({ ...onAws(), ifExists: "adopt" }));

    expect(errors).toEqual(matching(/Only a metastore admin/));
  });
});

describe("a removal", () => {
  test("of an empty metastore needs no force", async () => {
    const stack = await deployed();
    attach();
    service.catalogs.get("main").delete();

    const { requests } = await stack.destroy();

    expect(requests.filter(({ query }) => "force" in query)).toEqual([]);
    expect(service.metastores.list()).toEqual([]);
  });

  test.each([false, true])("of any other says what it holds, and takes nothing (reworded: %s)", async (isReworded) => {
    service.switches.catalogErrorsReworded = isReworded;
    const stack = await deployed(onAws());
    addTable();

    const { errors, writes } = await stack.failing.destroy();

    const inside = `holds storage credential metastore-root.*workspace ${service.workspaceId}.*forceDestroy: true`;
    expect(errors).toEqual(matching(new RegExp(`The service says: .*${inside}`)));
    expect(writes).toHaveLength(1);
    expect(live().fields.storage_root_credential_name).toBe("metastore-root");
    expect(service.lostData()).toEqual([]);
  });
});

describe("a replacement", () => {
  const verbs = ({ writes }) => writes.map((write) => write.split(" ")[0]);

  test.each([
    ["was not deployed", { allowReplace: true }, REPLACEABLE],
    ["is no longer set", REPLACEABLE, { allowReplace: true }],
  ])("deletes no contents if forceDestroy %s", async (_name, before, now) => {
    const stack = await deployed(before);
    addTable();

    const { errors } = await stack.failing.up(ireland(now), { replace: "ireland" });

    expect(errors).toEqual(matching(/was not deleted.* deploy forceDestroy: true first/));
    expect(service.lostData()).toEqual([]);
    await stack.up(ireland(now));
  });

  test.each([
    [{ name: "dublin", storageRoot: "s3://other" }, ["DELETE", "POST"]],
    [{ region: "us-east-1" }, ["DELETE", "POST"]],
    [{ name: "virginia", region: "us-east-1" }, ["POST", "DELETE"]],
  ])("by %j goes in the order %j", async (args, order) => {
    const stack = await deployed(REPLACEABLE);

    expect(verbs(await stack.up(ireland({ ...REPLACEABLE, ...args })))).toEqual(order);
  });

  test.each([
    [{ region: "us-east-1" }, /its new region has the metastore virginia/],
    [{ name: "virginia", storageRoot: "s3://other" }, /its new name is that of another/],
  ])("by %j keeps the old one, as the new one has no room", async (args, message) => {
    const stack = await deployed(REPLACEABLE);
    existing({ name: "virginia", region: "us-east-1" });

    const result = await stack.failing.up(ireland({ ...REPLACEABLE, ...args }));

    expect(result).toMatchObject({ errors: matching(message), writes: [] });
  });

  test("attaches the workspace again, and makes the program's catalogs again", async () => {
    const { url: host, workspaceId } = service;
    const program =
      (storageRoot: string): Program =>
      async (declare) => {
        const metastore = declare("Metastore", "ireland", { region: "eu-west-1", storageRoot, ...REPLACEABLE });
        const args = { workspaceId, metastoreId: (await metastore).id };
        const assignment = declare("MetastoreAssignment", "analytics", args, { dependsOn: [metastore] });
        await assignment;
        await declare("Catalog", "sales", { workspace: { host, workspaceId } }, { dependsOn: [assignment] });
      };
    const stack = newStack();
    await stack.up(program("s3://lake"));

    const { changes } = await stack.up(program("s3://other"));

    expect(changes).toEqual({ ireland: "replace", analytics: "update", sales: "replace" });
    expect(stack.resource("sales").outputs.metastoreId).toBe(live().id);
    await stack.expectQuiet(program("s3://other"));
  });
});
