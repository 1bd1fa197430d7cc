import * as pulumi from "@pulumi/pulumi";
import {
  Cluster,
  Directory,
  Entitlements,
  getNodeTypeOutput,
  getSparkVersionOutput,
  Permissions,
  workspaceFrom,
} from "pulumi-plumbline";

interface Team {
  groupId: string;
  groupName: string;
  userNames: string[];
}

const config = new pulumi.Config();
const platform = new pulumi.StackReference(config.require("platform"));
const workspace = workspaceFrom(platform, "connection");
const engineers = platform.requireOutput("engineers") as pulumi.Output<Team>;
const analysts = platform.requireOutput("analysts") as pulumi.Output<Team>;

new Entitlements("engineers", {
  workspace,
  groupId: engineers.groupId,
  workspaceAccess: true,
  allowClusterCreate: true,
});
new Entitlements("analysts", {
  workspace,
  groupId: analysts.groupId,
  workspaceAccess: true,
  databricksSqlAccess: true,
});

for (const [name, team] of Object.entries({ engineers, analysts })) {
  // The group reads its directory, and those who are named in the platform stack write in it.
  new Permissions(name, {
    directory: new Directory(name, { workspace, path: `/Teams/${name}` }),
    accessControls: team.apply(({ groupName, userNames }) => [
      { groupName, permissionLevel: "CAN_READ" },
      ...userNames.map((userName) => ({ userName, permissionLevel: "CAN_EDIT" })),
    ]),
  });
}

const sparkVersion = getSparkVersionOutput({ workspace, longTermSupport: true }).id;
const nodeTypeId = getNodeTypeOutput({ workspace, localDisk: true }).id;

for (const name of config.getObject<string[]>("clusters") ?? ["etl", "adhoc"]) {
  new Permissions(name, {
    cluster: new Cluster(name, { workspace, sparkVersion, nodeTypeId, numWorkers: 1, autoterminationMinutes: 20 }),
    accessControls: [
      { groupName: engineers.groupName, permissionLevel: "CAN_RESTART" },
      { groupName: analysts.groupName, permissionLevel: "CAN_ATTACH_TO" },
    ],
  });
}

new Permissions("tokens", {
  workspace,
  authorization: "tokens",
  accessControls: [{ groupName: engineers.groupName, permissionLevel: "CAN_USE" }],
});
