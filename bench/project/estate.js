// What a company of some size keeps in one workspace.
const pulumi = require("@pulumi/pulumi");
const plumbline = require("pulumi-plumbline");

const config = new pulumi.Config();
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const nth = (list, index) => list[index % list.length];

const users = many(800, (index) => new plumbline.User(`user${index}@example.com`));
const groups = many(100, (index) => new plumbline.Group(`team-${index}`));
groups.forEach((group, index) => {
  new plumbline.GroupMembers(`team-${index}`, { group, members: users.slice(index * 8, index * 8 + 8) });
});

const catalogs = many(20, (index) => new plumbline.Catalog(`domain_${index}`, { comment: `Domain ${index}` }));
const schemas = many(400, (index) => new plumbline.Schema(`area_${index}`, { catalog: nth(catalogs, index) }));
many(300, (index) => {
  const grants = [{ principal: users[index].userName, privileges: ["USE_SCHEMA", "SELECT"] }];
  return new plumbline.Grants(`area_${index}`, { schema: schemas[index], grants });
});

const code = new plumbline.WorkspaceFolder("code", { path: "/Shared/code", source: config.require("source") });
const spec = { sparkVersion: "15.4.x-scala2.12", nodeTypeId: "i3.xlarge", numWorkers: 2 };
many(50, (index) => {
  const libraries = [{ pypi: { package: "polars==1.9.0" } }];
  return new plumbline.Cluster(`shared-${index}`, { ...spec, autoterminationMinutes: 60, libraries });
});
many(10, (index) => new plumbline.SqlWarehouse(`reports-${index}`, { clusterSize: "Small", autoStopMins: 10 }));
const pipelines = many(50, (index) => {
  const libraries = [{ file: { path: code.pathOf("package_1/module_1.py") } }];
  return new plumbline.Pipeline(`refine-${index}`, { schema: schemas[index], serverless: true, libraries });
});
many(300, (index) => {
  const notebookTask = { notebookPath: code.pathOf("package_0/module_0.py") };
  return new plumbline.Job(`nightly-${index}`, {
    schedule: { quartzCronExpression: "0 30 2 * * ?", timezoneId: "UTC" },
    jobClusters: [{ jobClusterKey: "main", newCluster: spec }],
    tasks: [
      { taskKey: "load", jobClusterKey: "main", notebookTask },
      { taskKey: "refine", dependsOn: [{ taskKey: "load" }], pipelineTask: { pipeline: nth(pipelines, index) } },
    ],
  });
});
