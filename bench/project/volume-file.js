const pulumi = require("@pulumi/pulumi");
const { Volume, VolumeFile } = require("pulumi-plumbline");

const volume = new Volume("libs", { catalogName: "main", schemaName: "default" });

new VolumeFile("large", { volume, path: "jars/large.jar", source: new pulumi.Config().require("source") });
