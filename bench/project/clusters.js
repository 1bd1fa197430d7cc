const pulumi = require("@pulumi/pulumi");

const config = new pulumi.Config();
const Cluster = config.requireBoolean("floor") ? require("./floor").Cluster : require("pulumi-plumbline").Cluster;

for (let index = 0; index < config.requireNumber("count"); index++) {
  new Cluster(`etl-${index}`, {
    sparkVersion: "15.4.x-scala2.12",
    nodeTypeId: "i3.xlarge",
    numWorkers: config.requireNumber("workers"),
    autoterminationMinutes: 60,
    sparkConf: { "spark.sql.shuffle.partitions": "64" },
    customTags: { team: "data" },
    libraries: [{ pypi: { package: "polars==1.9.0" } }],
  });
}
