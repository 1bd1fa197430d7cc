import type { Emulator } from "../../../src/emulator/index.js";
import { DirectStack, type Program, type ResourceOptions } from "../../direct/index.js";
import { API } from "./setting.js";

const IN_SCHEMA = { catalog_name: "main", schema_name: "default" };
const ROLE = { aws_iam_role: { role_arn: "arn:aws:iam::123456789012:role/lake" } };

/** For each argument but `metastore`: the emulator's collection, an object's full name, and its word in a route. */
export const OBJECTS = {
  catalog: ["catalogs", "other", "catalog"],
  schema: ["schemas", "main.default", "schema"],
  table: ["tables", "main.default.orders", "table"],
  volume: ["volumes", "main.default.inbox", "volume"],
  function: ["functions", "main.default.mask", "function"],
  model: ["registeredModels", "main.default.churn", "function"],
  externalLocation: ["externalLocations", "lake", "external_location"],
  storageCredential: ["storageCredentials", "key", "storage_credential"],
  credential: ["serviceCredentials", "queue", "credential"],
  foreignConnection: ["connections", "shop", "connection"],
} as const;

/** Someone else makes the objects of {@link OBJECTS}. */
export function addObjects(service: Emulator): void {
  service.catalogs.add({ name: "other" });
  service.tables.add({ ...IN_SCHEMA, name: "orders" });
  service.volumes.add({ ...IN_SCHEMA, name: "inbox" });
  service.functions.add({ ...IN_SCHEMA, name: "mask" });
  service.registeredModels.add({ ...IN_SCHEMA, name: "churn" });
  service.storageCredentials.add({ name: "key", ...ROLE });
  service.serviceCredentials.add({ name: "queue", ...ROLE });
  service.externalLocations.add({ name: "lake", url: "s3://lake", credential_name: "key" });
  service.connections.add({ name: "shop", connection_type: "POSTGRESQL", options: { host: "db" } });
}

export function addGroups(service: Emulator): void {
  for (const name of ["data", "ops", "others"]) service.accountIdentities.addGroup(name);
}

/** The `grants` argument, from privileges by principal. */
export const to = (privileges: Record<string, string[]>) =>
  Object.entries(privileges).map(([principal, each]) => ({ principal, privileges: each }));

export const patchOf = (catalog: string) => `PATCH ${API}/permissions/catalog/${catalog}`;

/** One `Grants`, on the catalog `sales` unless the arguments say otherwise. */
export const granting =
  (privileges: Record<string, string[]>, args: object = {}, options?: ResourceOptions): Program =>
  (declare) =>
    declare("Grants", "g", { catalog: "sales", grants: to(privileges), ...args }, options);

export async function stackWith(service: Emulator, program: Program): Promise<DirectStack> {
  const stack = new DirectStack(service);
  await stack.up(program);
  return stack;
}
