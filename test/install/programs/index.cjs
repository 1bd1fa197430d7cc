const { Cluster, getNodeTypeOutput, getSparkVersionOutput } = require("pulumi-plumbline");

const etl = new Cluster("etl", {
  sparkVersion: getSparkVersionOutput({ longTermSupport: true }).id,
  nodeTypeId: getNodeTypeOutput({ localDisk: true }).id,
  numWorkers: 1,
  autoterminationMinutes: 20,
});

exports.clusterId = etl.clusterId;
exports.node = process.versions.node;
