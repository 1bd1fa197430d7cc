import _ from "lodash";
import type { Emulator } from "../../src/emulator/index.js";
import { brief, network, REGION, ROLE } from "../providers/account/parts.js";

export const [ADA, GRACE, EDSGER] = ["ada@example.com", "grace@example.com", "edsger@example.com"];

const asConfig = (values: object) =>
  _.mapValues(values, (value) => (typeof value === "string" ? value : JSON.stringify(value)));

export const AWS_CONFIG = asConfig({
  region: REGION,
  roleArn: ROLE,
  bucketName: "acme-root",
  ...network(),
  engineers: [ADA],
  analysts: [GRACE, EDSGER],
});

export const LESS_ONE_USER = asConfig({ analysts: [GRACE] });
export const LESS_ONE_CLUSTER = asConfig({ clusters: ["etl"] });

/** What both examples put in the workspace. */
export function contents(service: Emulator) {
  const workspace = service.workspace(service.provisioning.workspace("analytics").id);
  const grantsOn = (type: string, id: string) =>
    _.omit(workspace.grantsOn(type, id).levels, service.clientId, "admins");
  return {
    users: _.map(_.filter(workspace.users(), "active"), "name").sort(),
    groups: _.mapValues(_.keyBy(workspace.groups(), "name"), (group) => _.pick(group, "entitlements", "members")),
    directories: _.map(["engineers", "analysts"], (name) => workspace.grantsAt(`/Teams/${name}`).levels),
    clusters: _.mapValues(_.keyBy(workspace.clusters(), "name"), ({ id }) => grantsOn("clusters", id)),
    tokens: grantsOn("authorization", "tokens"),
  };
}

export function expectedContents(analysts: string[], clusters: string[]) {
  const each = (names: string[], value: unknown) => Object.fromEntries(names.map((name) => [name, value]));
  return {
    users: [ADA, ...analysts].sort(),
    groups: {
      engineers: { entitlements: ["allow-cluster-create", "workspace-access"], members: [ADA] },
      analysts: { entitlements: ["databricks-sql-access", "workspace-access"], members: analysts.toSorted() },
    },
    directories: [
      { engineers: "CAN_READ", [ADA]: "CAN_EDIT" },
      { analysts: "CAN_READ", ...each(analysts, "CAN_EDIT") },
    ],
    clusters: each(clusters, { engineers: "CAN_RESTART", analysts: "CAN_ATTACH_TO" }),
    tokens: { engineers: "CAN_USE" },
  };
}

/** In order of their text, as resources that do not depend on each other go in any. */
export const sorted = (writes: readonly string[]) =>
  brief(writes)
    .map((write) => write.replace(/(permissions\/\w+)\/.+/, "$1/:id"))
    .sort();

export function leftInAccount(service: Emulator) {
  const collections = ["credentials", "storage-configurations", "networks"] as const;
  return [
    ..._.reject(service.provisioning.workspaces(), { id: service.workspaceId }),
    ...collections.flatMap((collection) => service.provisioning.configurations(collection)),
    ...service.accountIdentities.groups(),
  ].map(({ name }) => name);
}
