import { armClient } from "../../api/azure/client";
import type { Runtime } from "../../api/runtime";
import { parseHost, type WorkspaceAddress } from "../../api/sign-in/address";
import { type ArmResource, ArmResources } from "../../api/azure/resources";
import { armIdOf, WORKSPACES } from "../../resources/azure/fields";

/** Whether ARM says that the workspace is gone. It throws if ARM cannot be asked. */
export async function isGoneFromAzure(runtime: Runtime, address: WorkspaceAddress): Promise<boolean> {
  const id = armIdOf(WORKSPACES).safeParse(address.azureResourceId).data;
  if (id === undefined) return false;
  const workspace = await new ArmResources(armClient(runtime, address.auth)).get(id);
  return !workspace || isSuccessor(workspace, address);
}

/** A workspace that is deleted and made again keeps its ARM id, and is another one all the same. */
export function isSuccessor({ properties }: ArmResource, { host, workspaceId }: WorkspaceAddress): boolean {
  if (!properties.workspaceId) return false;
  if (workspaceId !== undefined) return properties.workspaceId !== workspaceId;
  // Without an id, only a host that holds one tells: a regional or private name may lead to the same workspace.
  const [, idInHost] = /^https:\/\/adb-(?:dp-)?(\d+)\./.exec(parseHost(host).host) ?? [];
  return idInHost !== undefined && properties.workspaceId !== idInHost;
}
