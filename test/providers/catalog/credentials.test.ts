import _ from "lodash";
import { Runtime } from "../../../src/api/runtime.js";
import { Inventory } from "../../../src/providers/inventory.js";
import { DirectStack, emulated } from "../../direct/index.js";
import { API, bodiesOf, roleArn, stackWith, storage } from "./setting.js";

const service = emulated({ metastore: true });
const CONNECTOR =
  "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/data/providers/Microsoft.Databricks/accessConnectors/lake";
const onAws = { awsIamRole: { roleArn: roleArn("lake") } };
const otherRole = { awsIamRole: { roleArn: roleArn("other") } };
const only =
  (args: object, type = "StorageCredential") =>
  (declare) =>
    declare(type, "access", args);

describe.each(["StorageCredential", "ServiceCredential"])("a %s", (type) => {
  test("is made before its role exists, and gives what the trust policy needs", async () => {
    service.switches.credentialsValidated = true;
    service.provisioning.failRole(roleArn("lake"));

    const stack = await stackWith(service, only(onAws, type));

    const [{ fields }] = [...service.storageCredentials.list(), ...service.serviceCredentials.list()];
    const { external_id, unity_catalog_iam_arn } = fields.aws_iam_role as Record<string, string>;
    expect(fields.purpose).toBe(type === "StorageCredential" ? "STORAGE" : "SERVICE");
    expect(stack.resource("access").outputs).toMatchObject({
      externalId: external_id,
      unityCatalogIamArn: unity_catalog_iam_arn,
    });
  });

  test("on Google Cloud gives its service account's address, and never sends that block again", async () => {
    const stack = await stackWith(service, only({ databricksGcpServiceAccount: {} }, type));

    const result = await stack.up(only({ databricksGcpServiceAccount: {}, comment: "new" }, type));

    expect(bodiesOf(result)).toEqual([{ comment: "new" }]);
    expect(stack.resource("access").outputs.serviceAccountEmail).toMatch(/@.*gserviceaccount\.com$/);
  });

  test("gets another role in place, which is validated and keeps the external id", async () => {
    const stack = await stackWith(service, only(onAws, type));
    const { externalId } = stack.resource("access").outputs;

    const result = await stack.up(only(otherRole, type));

    expect(bodiesOf(result)).toEqual([{ aws_iam_role: { role_arn: roleArn("other") } }]);
    expect(stack.resource("access").outputs.externalId).toBe(externalId);
  });
});

test("with skipValidation: false, a role that fails is reported with the way round", async () => {
  service.switches.credentialsValidated = true;
  service.provisioning.failRole(roleArn("lake"));

  const { errors } = await new DirectStack(service).failing.up(only({ ...onAws, skipValidation: false }));

  expect(errors).toEqual([expect.stringMatching(/does not have READ[^]*set skipValidation: true/)]);
});

test("a role that the cloud refuses is no reason to give the credential away first", async () => {
  service.accountIdentities.addGroup("stewards");
  const stack = await stackWith(service, only(onAws));
  service.switches.credentialsValidated = true;
  service.provisioning.failRole(roleArn("other"));

  const { errors } = await stack.failing.up(only({ ...otherRole, owner: "stewards" }));

  expect(errors).toEqual([expect.not.stringContaining("transfer")]);
  expect(service.storageCredentials.get("access").fields.owner).toBe("deployer@example.com");
});

describe("a credential that a location uses", () => {
  test("gets another role only with forceUpdate, and the refusal names the location", async () => {
    const stack = await stackWith(service, storage());

    const refused = await stack.failing.up(storage({ credential: otherRole }));
    const forced = await stack.up(storage({ credential: { ...otherRole, forceUpdate: true } }));

    expect(refused.errors).toEqual([expect.stringMatching(/used by external location lake.*forceUpdate: true/)]);
    expect(bodiesOf(refused)).toEqual([{ aws_iam_role: { role_arn: roleArn("other") } }]);
    expect(bodiesOf(forced)).toEqual([{ aws_iam_role: { role_arn: roleArn("other") }, force: true }]);
  });

  test("names forceUpdate where the service wants force even for a rename", async () => {
    service.switches.credentialEditsNeedForce = true;
    const stack = await stackWith(service, storage());

    const { errors } = await stack.failing.up(storage({ credential: { name: "renamed" } }));
    await stack.up(storage({ credential: { name: "renamed", forceUpdate: true } }));

    expect(errors).toEqual([expect.stringContaining("forceUpdate: true")]);
    expect(service.externalLocations.get("lake").fields.credential_name).toBe("renamed");
  });

  test("is deleted only with forceDestroy, and the location stays", async () => {
    const stack = await stackWith(service, only({ ...onAws, forceUpdate: true }));
    service.externalLocations.add({ name: "theirs", url: "s3://theirs", credential_name: "access" });

    const { errors } = await stack.failing.destroy();
    await stack.up(only({ ...onAws, forceDestroy: true }));
    await stack.destroy();

    expect(errors).toEqual([expect.stringMatching(/used by external location theirs.*forceDestroy: true/)]);
    expect(service.storageCredentials.list()).toEqual([]);
    expect(_.map(service.externalLocations.list(), "name")).toEqual(["theirs"]);
  });
});

describe.each([
  ["azureServicePrincipal", { directoryId: "tenant", applicationId: "app" }, "clientSecret"],
  ["cloudflareApiToken", { accountId: "account", accessKeyId: "id" }, "secretAccessKey"],
])("the secret of %s", (identity, rest, field) => {
  const withSecret = (value: string) => only({ [identity]: { ...rest, [field]: value } });
  const stored = () => _.get(service.storageCredentials.get("access").storedFields, [identity, field].map(_.snakeCase));

  test("is encrypted though it is not marked, is quiet, and is written when it changes", async () => {
    const stack = await stackWith(service, withSecret("hunter2-old"));
    await stack.expectQuiet(withSecret("hunter2-old"));

    await stack.up(withSecret("hunter2-new"));

    expect(stored()).toBe("hunter2-new");
    expect(stack.stateText()).not.toContain("hunter2");
  });

  test("is kept out of an error that echoes it, and is written by the next deploy", async () => {
    const stack = await stackWith(service, withSecret("hunter2-old"));
    const message = "hunter2-new cannot follow hunter2-old";
    service.inject({ method: "PATCH", path: `${API}/storage-credentials/access`, fault: { status: 400, message } });

    const { errors } = await stack.failing.up(withSecret("hunter2-new"));
    expect(errors).toEqual([expect.stringContaining("[secret] cannot follow [secret]")]);
    expect(stack.stateText()).not.toContain("hunter2");

    await stack.up(withSecret("hunter2-new"), { refresh: true });
    expect(stored()).toBe("hunter2-new");
  });

  test("gives way to a managed identity in one write", async () => {
    const stack = await stackWith(service, withSecret("hunter2"));
    const managed = only({ azureManagedIdentity: { accessConnectorId: CONNECTOR } });

    const result = await stack.up(managed);

    expect(bodiesOf(result)).toEqual([{ azure_managed_identity: { access_connector_id: CONNECTOR } }]);
    expect(result.warnings).toEqual([]);
    await stack.expectQuiet(managed);
  });
});

test("a connector's id that reads back in another case is not drift", async () => {
  const program = only({ azureManagedIdentity: { accessConnectorId: CONNECTOR } });
  const stack = await stackWith(service, program);
  service.storageCredentials
    .get("access")
    .edit({ azure_managed_identity: { access_connector_id: CONNECTOR.toLowerCase() } });

  await stack.expectQuiet(program);
});

test("a change to a Google service account takes a replacement, and is refused at preview", async () => {
  const stack = await stackWith(service, only(onAws));

  const { errors } = await stack.failing.preview(only({ databricksGcpServiceAccount: {} }));

  expect(errors).toEqual([expect.stringMatching(/databricksGcpServiceAccount changed.*allowReplace/)]);
});

test("a service credential does not adopt a storage credential of its name", async () => {
  service.storageCredentials.add({ name: "access", aws_iam_role: { role_arn: roleArn("lake") } });
  const stack = new DirectStack(service);

  const { errors, writes } = await stack.failing.up(only({ ...onAws, ifExists: "adopt" }, "ServiceCredential"));

  expect(errors).toEqual([expect.stringContaining("which is a storage credential")]);
  expect({ writes, state: stack.state }).toEqual({ writes: [], state: [] });
});

test("a list of service credentials holds no storage credential, though the route gives both", async () => {
  const identity = { aws_iam_role: { role_arn: roleArn("lake") } };
  service.storageCredentials.add({ name: "lake", ...identity });
  service.serviceCredentials.add({ name: "queue", ...identity });
  const inventory = new Inventory(new Runtime({ env: service.env }), "ServiceCredential", {});

  expect(await inventory.list()).toMatchObject([{ name: "queue" }]);
  expect(await inventory.list({ name: "lake" })).toEqual([]);
});

test.each([
  ["StorageCredential", {}, /needs one of awsIamRole, .* or cloudflareApiToken/],
  ["ServiceCredential", {}, /needs one of awsIamRole, azureManagedIdentity or databricksGcpServiceAccount/],
  [
    "StorageCredential",
    { ...onAws, databricksGcpServiceAccount: {} },
    /awsIamRole and databricksGcpServiceAccount.*Keep one/,
  ],
  ["StorageCredential", { ...onAws, name: "my lake" }, /name cannot hold a space/],
  ["StorageCredential", { awsIamRole: { roleArn: "lake" } }, /awsIamRole.roleArn must be the ARN/],
  ["StorageCredential", { awsIamRole: { ...onAws.awsIamRole, externalId: "1" } }, /read the output externalId/],
  ["StorageCredential", { azureManagedIdentity: { accessConnectorId: "lake" } }, /accessConnectorId must be/],
  ["StorageCredential", { ...onAws, isolationMode: "ISOLATED" }, /isolationMode .*ISOLATION_MODE_/],
  ["ServiceCredential", { ...onAws, readOnly: true }, /readOnly .*Only a StorageCredential/],
])("%s %j is refused at preview", async (type, args, message) => {
  const { errors } = await new DirectStack(service).failing.preview(only(args, type));

  expect(errors).toEqual([expect.stringMatching(message)]);
});
