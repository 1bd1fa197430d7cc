import type { Emulator } from "../../../src/emulator/index.js";
import { DirectStack, type Program, type ResourceOptions, type Result } from "../../direct/index.js";

export const API = "/api/2.1/unity-catalog";

export type Part = "catalog" | "schema" | "volume" | "model";

/** Arguments for each resource of the lake. `null` takes one out of the program, with those that it holds. */
export type Lake = Partial<Record<Part, object | null>> & { options?: Partial<Record<Part, ResourceOptions>> };

/** The catalog `sales`, its schema `raw`, and in that the volume `inbox` and the model `churn`. */
export const lake =
  ({ catalog = {}, schema = {}, volume = {}, model = {}, options = {} }: Lake = {}): Program =>
  async (declare) => {
    if (!catalog) return;
    const sales = declare("Catalog", "sales", catalog, options.catalog);
    const catalogName = (await sales).name;
    if (!schema) return;
    const raw = declare("Schema", "raw", { catalogName, ...schema }, { dependsOn: [sales], ...options.schema });
    const parents = { catalogName: (await raw).catalogName, schemaName: (await raw).name };
    if (volume) await declare("Volume", "inbox", { ...parents, ...volume }, { dependsOn: [raw], ...options.volume });
    if (model) await declare("RegisteredModel", "churn", { ...parents, ...model }, { dependsOn: [raw] });
  };

export async function deployed(service: Emulator, parts?: Lake): Promise<DirectStack> {
  const stack = new DirectStack(service);
  await stack.up(lake(parts));
  return stack;
}

/** Others put a table, a file and a model version into the lake. */
export function fill(service: Emulator): void {
  service.tables.add({ catalog_name: "sales", schema_name: "raw", name: "orders" });
  service.volumes.list()[0]?.addFile("january.csv");
  service.registeredModels.list()[0]?.addVersion();
}

export const idsIn = (stack: DirectStack) => Object.fromEntries(stack.state.map(({ name, id }) => [name, id]));

/** The bodies of an operation's writes, in order. */
export const bodiesOf = ({ requests }: Result) => requests.filter(({ write }) => write).map(({ body }) => body);

export const roleArn = (name: string) => `arn:aws:iam::123456789012:role/${name}`;

/** Arguments for each resource of the storage. `null` takes one out of the program, with those that use it. */
export type Storage = Partial<Record<"credential" | "location", object | null>>;

/** The storage credential `access`, and the external location `lake` that uses it. */
export const storage =
  ({ credential = {}, location = {} }: Storage = {}): Program =>
  async (declare) => {
    if (!credential) return;
    const access = declare("StorageCredential", "access", { awsIamRole: { roleArn: roleArn("lake") }, ...credential });
    const args = { url: "s3://lake", credentialName: (await access).name, ...location };
    if (location) await declare("ExternalLocation", "lake", args, { dependsOn: [access] });
  };

export async function stackWith(service: Emulator, program: Program): Promise<DirectStack> {
  const stack = new DirectStack(service);
  await stack.up(program);
  return stack;
}
