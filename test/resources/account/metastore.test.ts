import * as pulumi from "@pulumi/pulumi";
import { AccessConnector, AzureWorkspace, Group, Metastore, MetastoreAssignment } from "../../../src/index.js";
import { settled } from "../../../src/sdk-internals/outputs.js";

const account = { accountId: "acme" };
const inAzure = { resourceGroupName: "data", location: "westeurope" };

beforeAll(() =>
  pulumi.runtime.setMocks({
    newResource: ({ name, inputs }) => ({ id: `${name}-id`, state: inputs }),
    call: () => ({}),
  }),
);

test("an assignment takes the metastore's id and account, also beside an Azure workspace", async () => {
  const metastore = new Metastore("europe", { account, region: "westeurope" });
  const assignment = new MetastoreAssignment("a", { workspace: new AzureWorkspace("analytics", inAzure), metastore });

  expect(await settled(pulumi.all([assignment.metastoreId, assignment.account]))).toEqual(["europe-id", account]);
});

test("an assignment refuses another kind of resource, and a metastore beside an id", () => {
  const metastore = new Metastore("ireland", { account, region: "eu-west-1" });
  const assign = (args) => () => new MetastoreAssignment("b", { workspaceId: 1, ...args });

  expect(assign({ metastore: new Group("data", { account }) })).toThrow("metastore takes Metastore");
  expect(assign({ metastore, metastoreId: "1" })).toThrow("has both metastore and metastoreId");
});

test("a root credential takes an access connector", async () => {
  const accessConnector = new AccessConnector("lake", inAzure);
  const { rootCredential } = new Metastore("lake", {
    account,
    region: "westeurope",
    rootCredential: { azureManagedIdentity: { accessConnector } },
  });

  expect(await settled(rootCredential)).toEqual({ azureManagedIdentity: { accessConnectorId: "lake-id" } });
});
