// Written against 0.1.0, and never edited: the stacks beside this file were made by these programs.
import * as pulumi from "@pulumi/pulumi";
import * as plumbline from "../../../src/index.js";
import type { Programs } from "../recording.js";

function workspaceContents() {
  const policy = new plumbline.ClusterPolicy("team", {
    definition: { "custom_tags.team": { type: "fixed", value: "data" } },
  });
  const pool = new plumbline.InstancePool("warm", { nodeTypeId: "m5d.large", idleInstanceAutoterminationMinutes: 0 });
  const spec = { sparkVersion: "16.4.x-scala2.12", policy, instancePool: pool };
  const cluster = new plumbline.Cluster("etl", {
    ...spec,
    autoscale: { minWorkers: 1, maxWorkers: 4 },
    autoterminationMinutes: 0,
    sparkConf: { "spark.speculation": "true", "spark.etl.key": pulumi.secret("not-a-real-key") },
    libraries: [{ pypi: { package: "polars==1.9.0" } }],
    isPinned: true,
    restartOn: "v1",
  });
  new plumbline.Library("duckdb", { cluster, pypi: { package: "duckdb" } });

  const directory = new plumbline.Directory("etl", { path: "/Shared/etl" });
  const path = (name: string) => pulumi.interpolate`${directory.path}/${name}`;
  const notebook = new plumbline.Notebook("load", { path: path("load"), content: "print(1)", language: "PYTHON" });
  new plumbline.WorkspaceFile("setup", { path: path("setup.sh"), content: "echo 1\n" });
  new plumbline.Job("nightly", {
    schedule: { quartzCronExpression: "0 30 2 * * ?", timezoneId: "UTC" },
    jobClusters: [{ jobClusterKey: "main", newCluster: { ...spec, numWorkers: 2 } }],
    tasks: [{ taskKey: "load", jobClusterKey: "main", notebookTask: { notebookPath: notebook.path } }],
  });

  const group = new plumbline.Group("analysts", { workspaceAccess: true });
  const user = new plumbline.User("analyst", { userName: "analyst@example.com" });
  const robot = new plumbline.ServicePrincipal("robot");
  new plumbline.GroupMembers("analysts", { group, members: [user, robot] });
  new plumbline.Entitlements("analyst", { userId: user.id, allowClusterCreate: true });
  new plumbline.Permissions("etl", {
    cluster,
    accessControls: [{ groupName: group.displayName.apply(String), permissionLevel: "CAN_RESTART" }],
  });

  const secretScope = new plumbline.SecretScope("etl");
  new plumbline.Secret("password", { secretScope, stringValue: "not-a-real-password" });
  new plumbline.SecretAcl("analysts", { secretScope, principal: "analysts", permission: "READ" }, { dependsOn: group });
  new plumbline.Token("dashboards", { comment: "dashboards" });
}

function elastigroup() {
  new plumbline.Elastigroup("workers", {
    region: "eu-central-1",
    capacitySchedule: {
      timeZone: "Europe/Berlin",
      windows: [{ days: "Mon-Fri", from: "07:00", to: "20:00", capacity: { minimum: 2, target: 2, maximum: 4 } }],
      otherwise: { minimum: 0, target: 0, maximum: 0 },
    },
    strategy: { risk: 100 },
    compute: {
      product: "Linux/UNIX",
      subnetIds: ["subnet-0a1b2c3d"],
      instanceTypes: { ondemand: "m6i.large", spot: ["m6i.large", "m6a.large"] },
      launchSpecification: { imageId: "ami-0a1b2c3d", securityGroupIds: ["sg-0a1b2c3d"] },
    },
  });
}

export const programs: Programs = {
  aws(service) {
    const metastoreId = service.provisioning.addMetastore();
    const principalId = service.accountIdentities.addGroup("platform").id;
    return () => {
      const region = "eu-west-1";
      const keyArn = "arn:aws:kms:eu-west-1:123456789012:key/1234abcd";
      const workspace = new plumbline.AwsWorkspace("analytics", {
        awsRegion: region,
        credentials: new plumbline.AwsCredentials("role", { roleArn: "arn:aws:iam::123456789012:role/databricks" }),
        storage: new plumbline.AwsStorage("root", { bucketName: "acme-root" }),
        network: new plumbline.AwsNetwork("private", {
          vpcId: "vpc-a",
          subnetIds: ["subnet-a1", "subnet-a2"],
          securityGroupIds: ["sg-a"],
        }),
      });
      new plumbline.CustomerManagedKey("notebooks", { useCases: ["MANAGED_SERVICES"], awsKeyInfo: { keyArn } });
      new plumbline.VpcEndpoint("relay", { awsVpcEndpointId: "vpce-0a1b2c3d4e5f67890", region });
      new plumbline.PrivateAccessSettings("open", { region, publicAccessEnabled: true });
      const dependsOn = new plumbline.MetastoreAssignment("analytics", { workspace, metastoreId });
      new plumbline.WorkspaceAssignment("platform", { workspace, principalId, permissions: ["ADMIN"] }, { dependsOn });
      new plumbline.ClusterPolicy("personal", { workspace: workspace.connection, policyFamilyId: "personal-vm" });
      workspaceContents();
      elastigroup();
    };
  },

  azure: () => () => {
    const place = { resourceGroupName: "data", location: "westeurope" };
    new plumbline.AccessConnector("lake", place);
    new plumbline.AzureWorkspace("analytics", { ...place, sku: "premium", tags: { team: "data" } });
  },

  gcp: () => () => {
    new plumbline.GcpWorkspace("analytics", {
      location: "europe-west1",
      cloudResourceContainer: { gcp: { projectId: "acme" } },
      network: new plumbline.GcpNetwork("private", {
        gcpNetworkInfo: { networkProjectId: "acme", vpcId: "data", subnetId: "nodes", subnetRegion: "europe-west1" },
      }),
    });
  },
};
