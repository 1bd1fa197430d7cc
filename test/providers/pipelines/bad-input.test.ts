import { DirectStack, emulated, UNKNOWN } from "../../direct/index.js";
import { deployed, etl, IN_CATALOG, notebook } from "./setting.js";

const service = emulated();
const glob = { glob: { include: "/etl/**" } };
const table = { table: { sourceTable: "orders", destinationCatalog: "main", destinationSchema: "raw" } };
const ingesting = (...objects) => ({ libraries: undefined, ingestionDefinition: { connectionName: "crm", objects } });
const told = { emailRecipients: ["ops@example.com"], alerts: ["on-update-failure"] };

// prettier-ignore
test.each([
  [{ catalog: "main", storage: "s3://lake" }, "storage cannot go with catalog, which decides where the tables are stored. Remove one"],
  [{ catalog: UNKNOWN, storage: "s3://lake" }, "storage cannot go with catalog"],
  [{ libraries: [glob, notebook("/a")] }, "libraries has a glob beside a notebook or a file. Give each of those as { glob:"],
  [{ libraries: [UNKNOWN, glob, { file: { path: UNKNOWN } }] }, "libraries has a glob beside"],
  [{ libraries: [{}] }, "libraries[0] needs one of notebook, file, glob, jar or maven"],
  [{ libraries: [notebook("/a"), notebook("/Workspace/a")] }, "libraries[1] repeats an earlier library"],
  [{ libraries: [notebook("etl/load")] }, 'libraries[0].notebook.path must start with "/"'],
  [{ schema: "main.sales" }, "schema is a schema's own name, with no dot. Give the catalog's name as catalog"],
  [{ schema: "a", target: "b" }, "target is the legacy form of schema"],
  [{ serverless: true }, "serverless needs Unity Catalog. Add catalog"],
  [{ ...IN_CATALOG, serverless: true, clusters: [{}] }, "clusters cannot go with serverless: true"],
  [{ ...IN_CATALOG, serverless: true, edition: "core" }, 'edition must be "ADVANCED"'],
  [{ clusters: [{}, { label: "Default" }] }, 'clusters[1] (label "Default") has the label of an earlier cluster'],
  [{ clusters: [{ autoscale: { minWorkers: 3, maxWorkers: 2 } }] }, "clusters[0].autoscale.minWorkers is above maxWorkers"],
  [{ clusters: [{ instancePoolId: "p", nodeTypeId: "m5d.large" }] }, "clusters[0] has instancePoolId and nodeTypeId"],
  [{ clusters: [{ sparkVersion: "16.4" }] }, "the pipeline's channel picks the runtime"],
  [{ runAs: {} }, "runAs needs one of userName, servicePrincipalName or groupName"],
  [{ notifications: [told, told] }, "notifications[1] has the alerts of an earlier entry"],
  [{ ingestionDefinition: {} }, "libraries cannot go with ingestionDefinition"],
  [ingesting(table, table), "ingestionDefinition.objects[1] writes what an earlier entry writes"],
  [ingesting({}), "ingestionDefinition.objects[0] needs one of table, schema or report"],
  [{ allowDuplicateNames: true }, 'Set ifExists: "createAnother" instead'],
])("%j fails at preview", async (args, message) => {
  const { errors, requests } = await new DirectStack(service).failing.preview(etl(args));
  expect({ errors, requests }).toEqual({ errors: [expect.stringContaining(message)], requests: [] });
});

test("an ingestion pipeline cannot become one with code", async () => {
  const { stack } = await deployed(service, ingesting(table));
  const { errors } = await stack.failing.preview(etl());
  expect(errors).toEqual([expect.stringContaining("cannot lose its ingestionDefinition")]);
});
