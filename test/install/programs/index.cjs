const { Cluster, getNodeTypeOutput, getSparkVersionOutput, SecretScope } = require("pulumi-plumbline");

const scope = new SecretScope("app");
const etl = new Cluster(
  "etl",
  {
    sparkVersion: getSparkVersionOutput({ longTermSupport: true }).id,
    nodeTypeId: getNodeTypeOutput({ localDisk: true }).id,
    numWorkers: 1,
    autoterminationMinutes: 20,
  },
  { dependsOn: scope },
);

exports.clusterId = etl.clusterId;
exports.node = process.versions.node;
