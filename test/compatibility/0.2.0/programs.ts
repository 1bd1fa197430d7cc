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

function project() {
  const code = new plumbline.WorkspaceFolder("code", { path: "/Shared/code", source: "test/compatibility/0.2.0/code" });
  const warehouse = new plumbline.SqlWarehouse("reports", {
    clusterSize: "2x-small",
    autoStopMins: 0,
    enableServerlessCompute: false,
    tags: { team: "analytics" },
    stopAfterCreate: true,
  });
  const schema = new plumbline.Schema("clean", { catalog: new plumbline.Catalog("orders") });
  const libraries = [{ file: { path: code.pathOf("orders.sql") } }];
  const pipeline = new plumbline.Pipeline("orders", { schema, serverless: true, continuous: true, libraries });
  const alert = new plumbline.Alert("late-orders", {
    warehouse,
    queryText: "SELECT 1 AS late",
    evaluation: {
      source: { name: "late" },
      comparisonOperator: "GREATER_THAN",
      threshold: { value: { doubleValue: 0 } },
    },
    schedule: { quartzCronSchedule: "0 30 7 * * ?", timezoneId: "UTC" },
  });
  const dashboard = new plumbline.Dashboard("sales", {
    warehouse,
    serializedDashboard: { pages: [{ name: "overview" }] },
  });
  new plumbline.Job("nightly", {
    tasks: [
      { taskKey: "refine", pipelineTask: { pipeline } },
      { taskKey: "check", alertTask: { alert } },
      { taskKey: "publish", dashboardTask: { dashboard } },
    ],
  });
  const volume = new plumbline.Volume("libs", { schema });
  new plumbline.VolumeFile("setup", { volume, path: "init/setup.sh", content: "echo ready\n" });
}

function controls(service: Emulator) {
  const account = { accountId: service.accountId, host: service.url };
  new plumbline.WorkspaceConf("conf", { customConfig: { maxTokenLifetimeDays: 90, enableVerboseAuditLogs: true } });
  new plumbline.WorkspaceSettings("settings", { disableLegacyDbfs: true });
  new plumbline.AccountSettings("settings", { disableLegacyFeatures: true });
  // The emulator counts every call as coming from this address.
  const lists = [{ label: "ci", listType: "ALLOW", ipAddresses: ["203.0.113.7"] }];
  new plumbline.IpAccess("company", { enabled: true, lists });
  new plumbline.WorkspaceAssignment("analysts", { groupName: "analysts" });

  const team = new plumbline.Group("data-engineers", { account });
  const servicePrincipal = new plumbline.ServicePrincipal("nightly-etl");
  const profile = new plumbline.InstanceProfile("etl", {
    instanceProfileArn: "arn:aws:iam::123456789012:instance-profile/etl",
  });
  new plumbline.Roles("etl", { servicePrincipal, roles: [profile] });
  new plumbline.RuleSet("etl", {
    servicePrincipal,
    grantRules: [{ role: "roles/servicePrincipal.user", principals: [team] }],
  });
  new plumbline.ServicePrincipalSecret("etl", { servicePrincipal });
  const oidcPolicy = { issuer: "https://ci.example.com", subject: "repo:acme/data:environment:prod" };
  new plumbline.FederationPolicy("ci", { account, servicePrincipal, oidcPolicy });
}

function serverlessNetworking() {
  const config = new plumbline.NetworkConnectivityConfig("europe", { region: "eu-west-1" });
  const endpointService = "com.amazonaws.vpce.eu-west-1.vpce-svc-0a1b2c3d";
  new plumbline.PrivateEndpointRule("db", { config, endpointService, domainNames: ["db.example.com"] });
  const policy = new plumbline.NetworkPolicy("locked-down", {
    egress: { networkAccess: { restrictionMode: "RESTRICTED_ACCESS" } },
  });
  const workspace = new plumbline.AwsWorkspace("private", { awsRegion: "eu-west-1", computeMode: "SERVERLESS" });
  new plumbline.WorkspaceNetwork("private", { workspace, config, policy });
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
      project();
      controls(service);
      serverlessNetworking();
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
