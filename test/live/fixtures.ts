import _ from "lodash";
import { z } from "zod";
import type { CollectionName } from "../../src/api/access/scim-endpoint.js";
import { objectsOf } from "../../src/api/files/objects.js";
import type { Wire, Workspace } from "./workspace.js";

export async function addPrincipal(workspace: Workspace, collection: CollectionName, entity: object): Promise<string> {
  const { scim } = workspace;
  const { id } = await scim.post(collection, entity, z.object({ id: z.string() }));
  await workspace.until("a new identity", () => scim.get(collection, id, z.object({})));
  // Reads of identities are not monotonic, so one good read does not show that a write has spread.
  await workspace.settle();
  return id;
}

export function addGroup(workspace: Workspace, name: string, fields: object = {}): Promise<string> {
  return addPrincipal(workspace, "Groups", { displayName: workspace.name(name), ...fields });
}

/** The values of one of an identity's lists, sorted. */
export function valuesIn(identity: Wire | undefined, list: "members" | "entitlements"): string[] {
  return _.map(identity?.[list] as { value: string }[], "value").sort();
}

export async function pathOf(workspace: Workspace, name: string): Promise<string> {
  return `${await workspace.home()}/${workspace.name(name)}`;
}

/** A directory in the caller's home folder, with the API's path of its grants. */
export async function addDirectory(workspace: Workspace, name: string): Promise<{ path: string; grants: string }> {
  const path = await pathOf(workspace, name);
  const { object_id } = await objectsOf(workspace.http).makeDirectory(path);
  return { path, grants: `2.0/permissions/directories/${object_id}` };
}

export function grant(workspace: Workspace, grants: string, group_name: string, permission_level: string) {
  return workspace.send("PATCH", grants, { access_control_list: [{ group_name, permission_level }] });
}

/** The direct levels of groups, by name. */
export async function levelsAt(workspace: Workspace, grants: string): Promise<Record<string, string>> {
  type Entry = { group_name?: string; all_permissions: { inherited?: boolean; permission_level: string }[] };
  const { access_control_list = [] } = await workspace.get<{ access_control_list?: Entry[] }>(grants);
  const direct = access_control_list.flatMap(({ group_name, all_permissions }) =>
    _.reject(group_name ? all_permissions : [], "inherited").map((each) => [group_name, each.permission_level]),
  );
  return Object.fromEntries(direct);
}
