import { isLeaving, type Provisioning, type WorkspaceDetails } from "../../api/account/provisioning";
import { isInDns } from "../../api/account/workspace-host";
import type { PollResult } from "../../api/wait";
import type { AccountWorkspaceDeclaration } from "../../resources/account/account-workspace";
import type { Step } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { faultsOf } from "./network";

export type WorkspaceStep = Step<AccountWorkspaceDeclaration, Provisioning>;

/** What it takes to wait on a workspace, which a resource other than the workspace's own may have to do. */
export type Watcher = Pick<WorkspaceStep, "api" | "wait">;

const DNS_TIMEOUT_MS = 5 * 60_000;

export const isRunning = ({ workspace_status }: WorkspaceDetails): boolean => workspace_status === "RUNNING";

export const hasFailed = ({ workspace_status: status }: WorkspaceDetails): boolean =>
  status === "FAILED" || status === "BANNED";

export function statusOf({ workspace_status = "PROVISIONING", workspace_status_message }: WorkspaceDetails): string {
  return workspace_status_message ? `${workspace_status}: ${workspace_status_message}` : workspace_status;
}

/** Polls the workspace until `judge` gives a result. That takes minutes, so the polls slow down. */
export function watch<T>(
  step: Watcher,
  workspaceId: string,
  judge: (workspace: WorkspaceDetails) => PollResult<T> | Promise<PollResult<T>>,
): Promise<T> {
  const poll = async (): Promise<PollResult<T>> => {
    const workspace = await step.api.workspaces.cache.fresh(workspaceId);
    if (!workspace || isLeaving(workspace))
      throw new Refusal("was deleted while it was waited for. Deploy with --refresh to make it again.");
    return judge(workspace);
  };
  return step.wait(poll, { slowerBy: 5 });
}

/** The workspace once it runs, or has failed. */
export function settled(step: Watcher, workspaceId: string): Promise<WorkspaceDetails> {
  return watch<WorkspaceDetails>(step, workspaceId, (workspace) =>
    isRunning(workspace) || hasFailed(workspace) ? { done: workspace } : { status: statusOf(workspace) },
  );
}

/** Its name, its network and its other parts are free only once it has gone. */
export async function gone(step: WorkspaceStep, workspaceId: string): Promise<void> {
  const poll = async (): Promise<PollResult<true>> =>
    (await step.api.workspaces.cache.fresh(workspaceId)) ? { status: "deleting" } : { done: true };
  await step.wait(poll, { slowerBy: 5 });
}

/** The status, and the faults of the network, where the real reason for a failure often is. */
export async function whyFailed(step: Watcher, workspace: WorkspaceDetails): Promise<string> {
  const { network_id: networkId } = workspace;
  const network = networkId ? await step.api.networks.cache.fresh(networkId) : undefined;
  return statusOf(workspace) + faultsOf(network);
}

/** A name that only a private zone will hold never arrives here, so this is not a failure. */
export async function inDns(step: WorkspaceStep, host: string): Promise<void> {
  if (host === step.api.http.origin) return;
  const { runtime } = step;
  const deadline = runtime.clock.now() + DNS_TIMEOUT_MS;
  const poll = async (): Promise<PollResult<boolean>> => {
    const isThere = await isInDns(runtime, host);
    return isThere || runtime.clock.now() >= deadline ? { done: isThere } : { status: "waiting for DNS" };
  };
  if (await step.wait(poll, { slowerBy: 5 })) return;
  step.warn(`is running, but ${host} is not in DNS from here. Calls to it fail until it is.`);
}
