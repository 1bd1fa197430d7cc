import * as pulumi from "@pulumi/pulumi";
import { Catalog, Cluster, ClusterPolicy, getNodeTypeOutput, getSparkVersionOutput, Library } from "pulumi-plumbline";

const config = new pulumi.Config();

const policy = new ClusterPolicy("quickstart", {
  definition: {
    "custom_tags.team": { type: "fixed", value: "data" },
    "autoscale.max_workers": { type: "range", maxValue: 8 },
  },
});

const etl = new Cluster("etl", {
  policy,
  sparkVersion: getSparkVersionOutput({ longTermSupport: true }).id,
  nodeTypeId: getNodeTypeOutput({ localDisk: true }).id,
  autoscale: { minWorkers: config.getNumber("minWorkers") ?? 2, maxWorkers: 4 },
  autoterminationMinutes: 20,
  sparkConf: { "spark.sql.shuffle.partitions": config.get("shufflePartitions") ?? "64" },
});

new Library("polars", { cluster: etl, pypi: { package: "polars==1.9.0" } });

// A catalog needs Unity Catalog in the workspace, so it is made only if config names one.
const catalogName = config.get("catalog");
if (catalogName) new Catalog("sales", { name: catalogName });

export const url = etl.url;
