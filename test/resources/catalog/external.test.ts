import * as pulumi from "@pulumi/pulumi";
import {
  AccessConnector,
  ExternalConnection,
  ExternalLocation,
  ServiceCredential,
  StorageCredential,
} from "../../../src/index.js";
import { settled } from "../../../src/sdk-internals/outputs.js";

const workspace = { host: "https://example.cloud.databricks.com", workspaceId: "42" };

beforeAll(() =>
  pulumi.runtime.setMocks({
    newResource: ({ name, inputs }) => ({ id: `${name}-id`, state: inputs }),
    call: () => ({}),
  }),
);

test("a connector stands for its id, and a credential for its name and its workspace", async () => {
  const accessConnector = new AccessConnector("connector", { resourceGroupName: "data", location: "westeurope" });
  const credential = new StorageCredential("access", {
    workspace,
    name: "access",
    azureManagedIdentity: { accessConnector },
  });
  const lake = new ExternalLocation("lake", { url: "abfss://lake@acme.dfs.core.windows.net", credential });

  expect(await settled(pulumi.all([credential.azureManagedIdentity, lake.credentialName, lake.workspace]))).toEqual([
    { accessConnectorId: "connector-id" },
    "access",
    workspace,
  ]);
});

test("a location refuses a service credential", () => {
  const credential = new ServiceCredential("queue", { databricksGcpServiceAccount: {} }) as StorageCredential;

  expect(() => new ExternalLocation("wrong", { url: "gs://lake", credential })).toThrow(
    "credential takes StorageCredential, and is given ServiceCredential",
  );
});

test.each([
  ["password", true],
  ["aws_secret_access_key", true],
  ["refresh_token", true],
  ["token_endpoint", false],
  ["host", false],
])("whether the option %s is secret: %s", async (name, isSecret) => {
  const { options } = new ExternalConnection(name, { connectionType: "HTTP", options: { [name]: "value" } });

  expect(await pulumi.isSecret(options)).toBe(isSecret);
});
