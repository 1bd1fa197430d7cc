import type { Emulator } from "../../../src/emulator/index.js";
import type { Change, Subject } from "../subject.js";

const API = "/api/2.1/unity-catalog";

type Collection = "catalogs" | "schemas" | "volumes" | "registeredModels";

/** The emulator's own catalog, and the schemas that every catalog is born with. */
const BUILT_IN = /^main$|\.(default|information_schema)$/;

const handlesOf = (service: Emulator, collection: Collection) =>
  service[collection].list().filter(({ name }) => !BUILT_IN.test(name));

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
  },
  {
    type: "Schema",
    args: { catalogName: "main", properties: { team: "a" }, allowReplace: true },
    ...container("schemas", "schemas/main.subject"),
  },
  { type: "Volume", ...inSchema, ...named("volumes", "volumes/main.default.subject", []) },
  { type: "RegisteredModel", ...inSchema, ...named("registeredModels", "models/main.default.subject", []) },
];
