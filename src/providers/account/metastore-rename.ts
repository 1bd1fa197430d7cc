import { isNameTaken } from "../../api/catalog/unity-catalog";
import { withoutToken } from "../../resources/workspace";
import { messageOf, Refusal } from "../lifecycle/failure";
import type { MetastoreUpdate } from "./metastore-steps";

/** The deployer may not be let into every workspace, and an account can have hundreds. */
const WORKSPACES_TRIED = 5;

const BY_HAND = "rename it in the account console, and deploy again";

/** The account's API cannot rename a metastore, so the deployer does it through a workspace that is attached to it. */
export async function renameMetastore({ api, args, id }: MetastoreUpdate, name: string): Promise<void> {
  const workspaceIds = (await api.workspacesOf(id)).slice(0, WORKSPACES_TRIED);
  if (workspaceIds.length === 0) {
    throw new Refusal(
      `was not renamed, as only a workspace can do that and none is attached to it. Attach one in a deploy that keeps ` +
        `the old name, or ${BY_HAND}.`,
    );
  }

  const auth = withoutToken({ ...args.account?.auth });
  const failures: string[] = [];
  for (const workspaceId of workspaceIds) {
    try {
      await api.renameThrough(workspaceId, auth, id, name);
      return;
    } catch (error) {
      // What was refused may be the repeat of a call that was carried out.
      if ((await api.get(id))?.name.toLowerCase() === name.toLowerCase()) return;
      if (isNameTaken(error))
        throw new Refusal(`was not renamed, as the name ${name} is taken. Free it in a deploy of its own first.`);
      failures.push(`Workspace ${workspaceId}: ${messageOf(error)}`);
    }
  }
  throw new Refusal(
    `was not renamed. That takes a metastore admin who can sign in to a workspace that is attached to it. Give the one ` +
      `who deploys those rights, or ${BY_HAND}.\n${failures.join("\n")}`,
  );
}
