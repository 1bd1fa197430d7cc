import { Cluster, getNodeTypeOutput, getSparkVersionOutput, SecretScope } from "pulumi-plumbline";

const scope = new SecretScope("app");
export const { clusterId } = new Cluster(
  "etl",
  {
    sparkVersion: getSparkVersionOutput({ longTermSupport: true }).id,
    nodeTypeId: getNodeTypeOutput({ localDisk: true }).id,
    numWorkers: 1,
    autoterminationMinutes: 20,
  },
  { dependsOn: scope },
);
export const { node } = process.versions;
