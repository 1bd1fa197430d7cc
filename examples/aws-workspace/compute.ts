import * as pulumi from "@pulumi/pulumi";
import { Cluster, getNodeTypeOutput, getSparkVersionOutput, Permissions } from "pulumi-plumbline";
import { analysts, engineers } from "./teams";
import { workspace } from "./workspace";

const config = new pulumi.Config();

const sparkVersion = getSparkVersionOutput({ workspace, longTermSupport: true }).id;
const nodeTypeId = getNodeTypeOutput({ workspace, localDisk: true }).id;

for (const name of config.getObject<string[]>("clusters") ?? ["etl", "adhoc"]) {
  const cluster = new Cluster(name, {
    workspace,
    sparkVersion,
    nodeTypeId,
    numWorkers: 1,
    autoterminationMinutes: 20,
    dataSecurityMode: "USER_ISOLATION",
  });
  const accessControls = [
    { groupName: engineers.group.displayName, permissionLevel: "CAN_RESTART" },
    { groupName: analysts.group.displayName, permissionLevel: "CAN_ATTACH_TO" },
  ];
  new Permissions(name, { cluster, accessControls }, { dependsOn: [engineers.assignment, analysts.assignment] });
}
