// Makes and reads the run's objects in Unity Catalog, through the public API.
import _ from "lodash";
import { isUnknownPrincipal, readGrants } from "../../src/api/catalog/grants.js";
import type { SecurableKind } from "../../src/api/catalog/kinds.js";
import { metastoreSummary } from "../../src/api/catalog/metastore-summary.js";
import { unityCatalogOf } from "../../src/api/catalog/unity-catalog.js";
import { isMissing } from "../../src/api/databricks.js";
import { unlessMissing } from "../../src/api/missing.js";
import { addPrincipal } from "./fixtures.js";
import { owned } from "./owned.js";
import { Skip } from "./skip.js";
import type { Wire, Workspace } from "./workspace.js";

export const UC = "2.1/unity-catalog";

/** Gives the id of the workspace's metastore. */
export async function requireMetastore({ http }: Workspace): Promise<string> {
  try {
    return (await unityCatalogOf(http).metastore()).metastoreId;
  } catch (error) {
    throw isMissing((error as Error).cause) ? new Skip("The workspace has no metastore.") : error;
  }
}

/** The root of the run's catalogs, which is `undefined` if they use the metastore's. */
export async function requireStorage(workspace: Workspace): Promise<string | undefined> {
  await requireMetastore(workspace);
  const { storageRoot } = workspace.settings;
  if (storageRoot !== undefined) return `${_.trimEnd(storageRoot, "/")}/${workspace.name("catalogs")}`;
  if ((await metastoreSummary(workspace.http)).storage_root) return undefined;
  throw new Skip("The metastore has no storage root. Give --storage-root a URL in one of its external locations.");
}

/** Gives the new catalog's name. */
export async function addCatalog(workspace: Workspace, rest: string, fields: object = {}): Promise<string> {
  const name = workspace.name(rest);
  await workspace.post(`${UC}/catalogs`, { ...fields, name, storage_root: await requireStorage(workspace) });
  return name;
}

/** Gives the new schema's full name. */
export async function addSchema(
  workspace: Workspace,
  catalog: string,
  rest: string,
  fields: object = {},
): Promise<string> {
  const name = workspace.name(rest);
  await workspace.post(`${UC}/schemas`, { ...fields, name, catalog_name: catalog });
  return `${catalog}.${name}`;
}

/** What a list shows of the run's objects of one kind, in one of its catalogs or schemas, or else in the metastore. */
export async function listed(workspace: Workspace, kind: SecurableKind, parent = "") {
  const all = await unityCatalogOf(workspace.http).children(kind, parent).list();
  return all.filter(({ name }) => workspace.owns(name));
}

/** The same objects as single reads show them, since a list may leave fields out. */
export async function securables(workspace: Workspace, kind: SecurableKind, parent = ""): Promise<Wire[]> {
  const names = _.map(await listed(workspace, kind, parent), "full_name");
  return _.compact(await Promise.all(names.map((name) => unityCatalogOf(workspace.http).get(kind, name))));
}

/**
 * The application id of one of the run's service principals, which is made at its first use. Unity Catalog knows no group
 * that a workspace can make. This has no secret, so what it is granted reaches nobody.
 */
export async function grantee(workspace: Workspace, rest: string): Promise<string> {
  const displayName = workspace.name(rest);
  const known = _.find(await owned(workspace, "ServicePrincipal"), { name: displayName });
  const id = known?.id ?? (await addPrincipal(workspace, "ServicePrincipals", { displayName }));
  return String((await workspace.get(`2.0/preview/scim/v2/ServicePrincipals/${id}`)).applicationId);
}

/** It is tried again while Unity Catalog has yet to hear of a new principal. */
export async function grantOn(
  workspace: Workspace,
  securableType: string,
  fullName: string,
  principal: string,
  privilege: string,
): Promise<void> {
  const path = `${UC}/permissions/${securableType}/${fullName}`;
  const send = () => workspace.send("PATCH", path, { changes: [{ principal, add: [privilege] }] });
  await workspace.until("a new principal", () => unlessMissing(isUnknownPrincipal, send()), 2);
}

/** The sorted direct privileges of each principal. */
export async function privilegesOn(
  { http }: Workspace,
  securableType: string,
  fullName: string,
): Promise<Record<string, string[]>> {
  const byPrincipal = _.groupBy(await readGrants(http, { securableType, fullName }), "principal");
  return _.mapValues(byPrincipal, (pairs) => _.map(pairs, "privilege").sort());
}
