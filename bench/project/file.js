const { readFileSync } = require("node:fs");
const pulumi = require("@pulumi/pulumi");
const { WorkspaceFile } = require("pulumi-plumbline");

const config = new pulumi.Config();
const source = config.require("source");
const content = config.requireBoolean("secret") ? { content: pulumi.secret(readFileSync(source, "utf8")) } : { source };

new WorkspaceFile("large", { path: "/Shared/large.txt", ...content });
