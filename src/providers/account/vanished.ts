import { isLeaving, provisioningOf } from "../../api/account/provisioning";
import { accountClient } from "../../api/databricks";
import type { Runtime } from "../../api/runtime";
import type { WorkspaceAddress } from "../../api/sign-in/address";
import { accountHostOf } from "../../api/sign-in/clouds";
import { withoutToken } from "../../resources/workspace";

/** Whether the workspace's account says that it is gone. It takes a list: an account that is not there gives 404 too. */
export async function isGoneFromAccount(runtime: Runtime, address: WorkspaceAddress): Promise<boolean> {
  const { host, workspaceId, accountId, auth } = address;
  if (workspaceId === undefined || accountId === undefined) return false;
  const account = { accountId, host: accountHostOf(host), auth: withoutToken({ ...auth }) };
  const { cache } = provisioningOf(accountClient(runtime, account), account).workspaces;
  const listed = (await cache.all()).find((workspace) => workspace.workspace_id === workspaceId);
  const workspace = listed ?? (await cache.fresh(workspaceId));
  return !workspace || isLeaving(workspace);
}
