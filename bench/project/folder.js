const pulumi = require("@pulumi/pulumi");
const { WorkspaceFolder } = require("pulumi-plumbline");

new WorkspaceFolder("code", { path: "/Shared/code", source: new pulumi.Config().require("source") });
