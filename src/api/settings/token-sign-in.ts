import { attempt } from "lodash";
import type { Runtime } from "../runtime";
import type { WorkspaceAddress } from "../sign-in/address";
import { choose } from "../sign-in/choice";
import { TargetCredential } from "../sign-in/credential";
import { isPersonalToken } from "../sign-in/reach";
import { workspaceTarget } from "../sign-in/targets";

/**
 * Whether this deploy signs in to a workspace with a personal access token: through the given connection, or through the
 * credentials that the workspace's other resources get if they name none.
 */
export async function signsInWithToken(runtime: Runtime, address: WorkspaceAddress): Promise<boolean> {
  const { authorization } = await new TargetCredential(runtime, workspaceTarget(runtime, address)).headers();
  if (isPersonalToken(authorization?.replace(/^Bearer /, ""))) return true;

  // Default credentials that are missing or in conflict sign no resource in.
  const { auth: _auth, ...place } = address;
  const bearer = attempt(() => choose(runtime, workspaceTarget(runtime, place)).candidates[0]?.pass.bearer);
  return typeof bearer === "string" && isPersonalToken(bearer);
}
