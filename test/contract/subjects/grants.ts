import _ from "lodash";
import type { Emulator } from "../../../src/emulator/index.js";
import { addGroups, addObjects, OBJECTS, patchOf, to } from "../../providers/catalog/grants-setting.js";
import { API } from "../../providers/catalog/setting.js";
import type { Change, Subject } from "../subject.js";

const ON_MAIN = patchOf("main");
const NO_OBJECT = _.mapValues(OBJECTS, () => undefined);
const both = { grants: to({ data: ["ALL_PRIVILEGES"], ops: ["MANAGE"] }) };

const handlesOf = (service: Emulator) => [
  service.catalogs.get("main"),
  ...Object.values(OBJECTS).flatMap(([collection, name]) =>
    service[collection].list().filter((each) => each.name === name),
  ),
];

const base = {
  type: "Grants",
  needsMetastore: true,
  async needs(_declare, service) {
    if (service.accountIdentities.groups().length === 0) {
      addGroups(service);
      addObjects(service);
    }
    return {};
  },
  args: { catalog: "main", grants: to({ data: ["ALL_PRIVILEGES"] }) },
  objects: (service) =>
    [...handlesOf(service), ...service.metastores.list()]
      .map(({ name, grants }) => ({ name, ...grants }))
      .filter((grants) => "data" in grants || "ops" in grants),
  isTakenOver: true,
} satisfies Partial<Subject>;

/** One of each depth of name, and one that is not a container. */
const STRUCK = ["catalog", "schema", "table", "externalLocation"];

const moves = Object.entries(OBJECTS).map(([field, [, name, word]]): Change => ({
  args: { ...NO_OBJECT, [field]: name },
  field,
  writes: [`PATCH ${API}/permissions/${word}/${name}`, ON_MAIN],
  live: { name, data: ["ALL_PRIVILEGES"] },
  // What someone else grants on another object is theirs.
  isNoDrift: true,
  isRepetition: !STRUCK.includes(field),
}));

const onObjects: Subject = {
  ...base,
  changes: [{ args: both, writes: [ON_MAIN], live: { data: ["ALL_PRIVILEGES"], ops: ["MANAGE"] } }, ...moves],
  fields: {
    metastore: {
      to: (_declare, service) => service.metastoreId,
      with: { catalog: undefined, grants: to({ data: ["CREATE_CATALOG"] }) },
      live: { data: ["CREATE_CATALOG"] },
    },
  },
  lacks: { zeros: "It sends only names and privileges, and none of those may be empty" },
  foreign: {
    add: (service) => handlesOf(service).forEach((object) => object.grant("others", "MANAGE")),
    live: { others: ["MANAGE"] },
  },
  removable: { args: both, live: { ops: ["MANAGE"] } },
};

/** A metastore shares no privilege with the other types, and `exclusive` would take what others add. */
const onMetastore: Subject = {
  ...base,
  variant: "on the metastore",
  needs: async (declare, service) => ({ ...(await base.needs(declare, service)), metastore: service.metastoreId }),
  args: { grants: to({ data: ["CREATE_CATALOG"] }) },
  changes: [
    { args: { exclusive: true }, writes: [/^PATCH .*\/permissions\/metastore\//], live: { data: ["CREATE_CATALOG"] } },
    {
      args: { metastore: undefined, catalog: "main", grants: to({ data: ["BROWSE"] }) },
      writes: [ON_MAIN, /^PATCH .*\/permissions\/metastore\//],
      live: { name: "main", data: ["BROWSE"] },
      isNoDrift: true,
    },
  ],
  fields: {
    // Every metastore is born with a grant to `account users`. What was revoked does not come back.
    exclusive: {
      to: true,
      isEvent: true,
      objects: (service) => service.metastores.list().map(({ grants }) => ({ principals: Object.keys(grants) })),
      live: { principals: ["data"] },
    },
  },
};

export const subjects = [onObjects, onMetastore];
