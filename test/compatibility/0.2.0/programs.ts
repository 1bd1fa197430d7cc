// Written against 0.2.0, and never edited: the stacks beside this file were made by these programs.
import * as pulumi from "@pulumi/pulumi";
import type { Emulator } from "../../../src/emulator/index.js";
import * as plumbline from "../../../src/index.js";
import type { Programs } from "../recording.js";

function attachMetastore(service: Emulator): void {
  service.setMetastore(service.provisioning.addMetastore());
  service.accountIdentities.addGroup("analysts");
}

const forAnalysts = (...privileges: string[]) => [{ principal: "analysts", privileges }];

function lakehouse(credential: plumbline.StorageCredential, url: string) {
  const externalLocation = new plumbline.ExternalLocation("lake", { credential, url });
  const catalog = new plumbline.Catalog("Sales", {
    storageRoot: pulumi.interpolate`${externalLocation.url}/sales/`,
    properties: { team: "data" },
    isolationMode: "ISOLATED",
  });
  const schema = new plumbline.Schema("raw", { catalog, comment: "As it arrived" });
  new plumbline.Volume("inbox", { schema });
  new plumbline.RegisteredModel("churn", { schema });
  new plumbline.Grants("raw", { schema, grants: forAnalysts("USE_SCHEMA", "SELECT") });
  new plumbline.Grants("lake", { externalLocation, grants: forAnalysts("READ_FILES") });
}

/** Holders and what they hold, whose stamps are in state. */
function workspaceContents() {
  const secretScope = new plumbline.SecretScope("etl");
  new plumbline.Secret("password", { secretScope, stringValue: "not-a-real-password" });
  const notebook = new plumbline.Notebook("load", { path: "/Shared/load", content: "print(1)", language: "PYTHON" });
  new plumbline.Permissions("load", {
    notebook,
    accessControls: [{ groupName: "users", permissionLevel: "CAN_READ" }],
  });
  new plumbline.Query("revenue", { queryText: "SELECT 1", warehouseId: "0123456789abcdef" });
}

export const programs: Programs = {
  aws(service) {
    attachMetastore(service);
    return () => {
      const awsIamRole = { roleArn: "arn:aws:iam::123456789012:role/lake" };
      lakehouse(new plumbline.StorageCredential("lake", { awsIamRole }), "s3://acme-lake");
      new plumbline.ServiceCredential("queue", { awsIamRole });
      const connection = new plumbline.ExternalConnection("shop", {
        connectionType: "POSTGRESQL",
        options: { host: "db.example.com", port: "5432", user: "reader", password: "not-a-real-password" },
      });
      new plumbline.Catalog("shop", { connection, options: { database: "shop" } });
      new plumbline.Metastore("sydney", {
        region: "ap-southeast-2",
        storageRoot: "s3://acme-metastore",
        rootCredential: { awsIamRole },
        forceDestroy: true,
      });
      workspaceContents();
    };
  },

  azure(service) {
    attachMetastore(service);
    return () => {
      const accessConnector = new plumbline.AccessConnector("lake", {
        resourceGroupName: "data",
        location: "westeurope",
      });
      const credential = new plumbline.StorageCredential("lake", { azureManagedIdentity: { accessConnector } });
      lakehouse(credential, "abfss://lake@acme.dfs.core.windows.net");
    };
  },

  gcp(service) {
    attachMetastore(service);
    return () =>
      lakehouse(new plumbline.StorageCredential("lake", { databricksGcpServiceAccount: {} }), "gs://acme-lake");
  },
};
