const pulumi = require("@pulumi/pulumi");
const { Catalog, Schema } = require("pulumi-plumbline");

const catalog = new Catalog("sales");
for (let index = 0; index < new pulumi.Config().requireNumber("count"); index++) {
  new Schema(`team_${index}`, { catalog, comment: `The tables of team ${index}`, properties: { tier: "bronze" } });
}
