// A workspace's connectivity config can be declared on the workspace or on a WorkspaceNetwork. If both declared it, each
// would take the other's write for drift. A new workspace has no id in a preview, so it is known here by its resource.
import { get } from "lodash";

const owners = new WeakMap<object, string>();

/** Notes a workspace if its arguments declare a config. `handles` are the values by which a program can name it. */
export function noteConfigOwner(subject: string, args: object, handles: readonly object[]): void {
  const fields = ["networkConnectivityConfigId", "extra.network_connectivity_config_id"];
  if (fields.every((field) => (get(args, field) as unknown) === undefined)) return;
  for (const handle of handles) owners.set(handle, subject);
}

/** How messages name the workspace that this value stands for, if that one declares a config. */
export function configOwner(workspace: unknown): string | undefined {
  return owners.get(workspace as object);
}
