const pulumi = require("@pulumi/pulumi");

require(`./${new pulumi.Config().require("program")}`);
