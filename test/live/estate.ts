import _ from "lodash";
import type { Emulator } from "../../src/emulator/index.js";

/** One object of each kind that a run makes in a workspace. */
export function addObjects(service: Emulator, name: string): void {
  service.addCluster({
    cluster_name: name,
    spark_version: "16.4.x-scala2.12",
    node_type_id: "m5d.large",
    num_workers: 1,
  });
  service.cluster(name).pin();
  service.addJob({ name });
  service.addPool({ instance_pool_name: name, node_type_id: "m5d.large" });
  service.addPolicy({ name, definition: {} });
  service.addPersonalToken(name, "deployer@example.com");
  service.addSecretScope(name).setAcl("deployer@example.com", "MANAGE");
  service.addFile(`/Users/deployer@example.com/${name}/file`);
  service.addGroup(name);
  service.addServicePrincipal(name);
  service.addUser(`${name}@example.com`);
  service.pipelines.add({ name });
  service.queries.add({ display_name: name, query_text: "SELECT 1" });
  service.warehouses.add({ name, cluster_size: "2X-Small", max_num_clusters: 1, auto_stop_mins: 0 });
  service.dashboards.add({ display_name: name });
}

/** One object of each kind that a run makes in a metastore, with data and a grant. */
export function addSecurables(service: Emulator, name: string): void {
  const identity = { aws_iam_role: { role_arn: `arn:aws:iam::123456789012:role/${name}` } };
  const inSchema = { catalog_name: name, schema_name: "raw" };
  service.storageCredentials.add({ name, ...identity });
  service.serviceCredentials.add({ name: `${name}-service`, ...identity });
  service.externalLocations.add({ name, url: `s3://${name}`, credential_name: name });
  service.connections.add({ name, connection_type: "POSTGRESQL", options: { host: "db.example.com" } });
  service.catalogs.add({ name, storage_root: `s3://${name}/managed` }).grant("account users", "BROWSE");
  service.schemas.add({ catalog_name: name, name: "raw" });
  service.tables.add({ ...inSchema, name: "orders" });
  service.volumes.add({ ...inSchema, name: "inbox" }).addFile("a.csv");
  service.registeredModels.add({ ...inSchema, name: "churn" }).addVersion();
}

const SECURABLES = [
  "metastores",
  "catalogs",
  "schemas",
  "tables",
  "volumes",
  "registeredModels",
  "storageCredentials",
  "serviceCredentials",
  "externalLocations",
  "connections",
] as const;

/** The service adds properties in its own time, so those are left out. */
function securablesIn(service: Emulator): unknown {
  return SECURABLES.flatMap((kind) =>
    service[kind].list().map(({ id, name, fields, storedFields, grants, bindings }) => ({
      ..._.omit(storedFields, "properties"),
      id,
      name,
      owner: fields.owner,
      grants,
      bindings,
    })),
  );
}

export function inventory(service: Emulator): unknown {
  const kinds = ["clusters", "jobs", "pools", "policies", "personalTokens", "secretScopes"] as const;
  const people = ["groups", "servicePrincipals", "users"] as const;
  return [
    service.paths(),
    ...[...kinds, ...people].map((kind) => service[kind]().map(({ name }) => name)),
    _.map(service.pipelines.list(), "name"),
    _.map(service.queries.list(), "fields"),
    _.map(service.warehouses.list(), "fields"),
    _.map([...service.alerts.list(), ...service.dashboards.list()], "fields"),
    securablesIn(service),
  ];
}
