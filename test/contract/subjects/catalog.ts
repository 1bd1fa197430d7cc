import type { Emulator } from "../../../src/emulator/index.js";
import type { Change, FieldChange, Needed, Subject } from "../subject.js";

const API = "/api/2.1/unity-catalog";
const DEPLOYER = "deployer@example.com";

type Collection = "catalogs" | "schemas" | "volumes" | "registeredModels";

/** The emulator's own catalog, and the schemas that every catalog is born with. */
const BUILT_IN = /^main$|\.(default|information_schema)$/;

const handlesOf = (service: Emulator, collection: Collection) =>
  service[collection].list().filter(({ name }) => !BUILT_IN.test(name));

/** A path in an external location. */
const inLake: Needed = (_declare, service) => {
  if (service.externalLocations.list().length === 0) {
    service.storageCredentials.add({ name: "lake", aws_iam_role: { role_arn: "arn:aws:iam::123456789012:role/lake" } });
    service.externalLocations.add({ name: "lake", url: "s3://lake", credential_name: "lake", owner: DEPLOYER });
  }
  return "s3://lake/data";
};

const connection =
  (name: string): Needed =>
  (_declare, service) => {
    const options = { host: "db.example.com", port: "5432", user: "robot", password: "hunter-two" };
    if (!service.connections.list().some((each) => each.name === name))
      service.connections.add({ name, connection_type: "POSTGRESQL", options, owner: DEPLOYER });
    return name;
  };

const inVault: Needed = (_declare, { connections }) => {
  if (connections.list().length === 0)
    connections.add({ name: "vault", connection_type: "AWS_SECRETS_MANAGER", options: {}, owner: DEPLOYER });
  return { storageType: "STORAGE_TYPE_EXTERNAL", connectionName: "vault" };
};

const namedFields: Subject["fields"] = {
  owner: { to: "account users" },
  extra: { to: { comment: "new" } },
};

/** An object is never moved to another parent, as its data would be lost. */
const moving: FieldChange = { to: "elsewhere", effect: "refused" };
const containerFields = { ...namedFields, storageRoot: { to: inLake, effect: "replace" } } satisfies Subject["fields"];
const inSchemaFields = { ...namedFields, catalogName: moving, schemaName: moving };
const foreign = { connectionName: connection("sales"), options: { database: "sales" } };
const shared = { providerName: "acme", shareName: "sales" };
const external = { volumeType: "EXTERNAL", storageLocation: inLake };

/** What every object that goes by name has. `path` is that of the subject. */
function named(collection: Collection, path: string, more: readonly Change[]) {
  const writes = [`PATCH ${API}/${path}`];
  return {
    needsMetastore: true,
    importedAs: path.split("/")[1],
    objects: (service: Emulator) => handlesOf(service, collection).map(({ fields }) => fields),
    changes: [
      { args: { comment: "new" }, writes, live: { comment: "new" } },
      { args: { name: "Renamed" }, writes, live: { name: "renamed" } },
      { args: { forceDestroy: true }, effect: "none" },
      ...more,
    ],
    zeros: { args: { comment: "" }, sent: { comment: "" }, from: { comment: "old" } },
  } satisfies Partial<Subject>;
}

function container(collection: Collection, path: string, more: readonly Change[] = []) {
  const writes = [`PATCH ${API}/${path}`];
  return {
    ...named(collection, path, [
      { args: { properties: { team: "b" } }, writes, live: { properties: { team: "b" } } },
      {
        args: { enablePredictiveOptimization: "DISABLE" },
        writes,
        live: { enable_predictive_optimization: "DISABLE" },
      },
      ...more,
    ]),
    foreign: {
      add: (service: Emulator) => handlesOf(service, collection)[0]?.edit({ properties: { theirs: "1" } }),
      live: { properties: { theirs: "1" } },
    },
    removable: { args: { customMaxRetentionHours: 168 }, live: { custom_max_retention_hours: 168 } },
  } satisfies Partial<Subject>;
}

const inSchema = {
  args: { catalogName: "main", schemaName: "default", allowReplace: true },
  removable: { args: { comment: "old" }, live: { comment: "old" } },
  lacks: { foreign: "It has no map or list, and an update names only the fields that changed" },
};

export const subjects: Subject[] = [
  {
    type: "Catalog",
    args: { properties: { team: "a" }, allowReplace: true },
    ...container("catalogs", "catalogs/subject", [
      {
        args: { isolationMode: "ISOLATED" },
        writes: [`PATCH ${API}/bindings/catalog/subject`, `PATCH ${API}/catalogs/subject`],
        live: { isolation_mode: "ISOLATED" },
      },
    ]),
    fields: {
      ...containerFields,
      workspaceBindings: {
        to: (_declare, service) => [{ workspaceId: service.workspaceId, readOnly: true }],
        objects: (service) => [{ bindings: Object.values(service.catalogs.get("subject").bindings) }],
        live: { bindings: ["BINDING_TYPE_READ_ONLY"] },
      },
      connectionName: { from: { connectionName: connection("sales") }, to: connection("other"), effect: "refused" },
      options: { from: foreign, to: { database: "other" }, effect: "replace" },
      providerName: { to: "acme", with: shared, effect: "replace" },
      shareName: { to: "other", from: shared, effect: "replace" },
      managedEncryptionSettings: { to: { customerManagedKeyId: "key" } },
    },
  },
  {
    type: "Schema",
    args: { catalogName: "main", properties: { team: "a" }, allowReplace: true },
    ...container("schemas", "schemas/main.subject"),
    fields: { ...containerFields, catalogName: moving, secretStorage: { to: inVault } },
  },
  {
    type: "Volume",
    ...inSchema,
    ...named("volumes", "volumes/main.default.subject", []),
    fields: {
      ...inSchemaFields,
      volumeType: { to: "EXTERNAL", with: external, effect: "replace" },
      storageLocation: { from: external, to: "s3://lake/other", effect: "replace" },
    },
  },
  {
    type: "RegisteredModel",
    ...inSchema,
    ...named("registeredModels", "models/main.default.subject", []),
    fields: { ...inSchemaFields, storageLocation: { to: inLake, effect: "replace" } },
  },
];
