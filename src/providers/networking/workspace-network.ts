// The two bindings are settings of a workspace: they are never created or deleted. So a create only notes the policy
// that the workspace has, and leaves the writes to `update`.
import { randomBytes } from "node:crypto";
import { isLeaving, type WorkspaceDetails } from "../../api/account/provisioning";
import type { Networking } from "../../api/networking/networking";
import type { Edit } from "../../diff";
import { DEFAULT_POLICY } from "../../resources/networking/network-policy";
import {
  networkOf,
  type WorkspaceNetworkDeclaration,
  workspaceNetworkDefinition as definition,
} from "../../resources/networking/workspace-network";
import { isRunning, settled } from "../account/workspace-states";
import { patch } from "../account/workspace-update";
import type { Handler, Live, Step, UpdateStep } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { warnIfDeclaredTwice } from "../declared-twice";
import { networkingScope } from "./scope";

type BindingStep = Step<WorkspaceNetworkDeclaration, Networking>;
type BindingUpdate = UpdateStep<WorkspaceNetworkDeclaration, Networking, WorkspaceDetails>;

export const workspaceNetwork: Handler<WorkspaceNetworkDeclaration, Networking, WorkspaceDetails> = {
  definition,
  scope: networkingScope,
  read,

  completeId: (_step, given) => Promise.resolve(newId(workspaceIn(given))),

  async create(step) {
    const id = newId(String(step.args.workspaceId));
    const live = await read(step, id);
    if (!live)
      throw new Refusal(`found no workspace ${workspaceIn(id)} in the account. Check workspaceId and account.`);
    return { id, outputs: { earlierNetworkPolicyId: earlierPolicy(step, live) }, needsUpdate: true };
  },

  async update(step) {
    const { api, args, id, edits, live } = step;
    const editOf = (field: keyof WorkspaceNetworkDeclaration): Edit | undefined =>
      edits.find(({ path }) => path[0] === field);
    const [policy, config] = [editOf("networkPolicyId"), editOf("networkConnectivityConfigId")];
    const earlierNetworkPolicyId = earlierPolicy(step, live);
    if (earlierNetworkPolicyId !== undefined) step.remember({ earlierNetworkPolicyId });

    warnIfDeclaredTwice(step, { parent: networkOf(args.workspaceId) }, edits);

    // The policy may forbid what the config opens, so it goes first.
    if (policy && args.networkPolicyId !== undefined) await api.bindPolicy(workspaceIn(id), args.networkPolicyId);
    else if (policy) await unbindPolicy(step, live, step.applied?.networkPolicyId);
    const unbound = policy && args.networkPolicyId === undefined ? [policy] : [];
    step.landed(unbound);
    if (config) await bindConfig(step, config);
    return { outputs: { earlierNetworkPolicyId }, settled: unbound };
  },

  async delete(step, id) {
    const { args } = step;
    const live = await read(step, id);
    if (!live) return;
    // The resource's own replacement counts too, or the workspace would be without its policy in between.
    const isClaimed = (field: string): boolean => step.isClaimed(networkOf(args.workspaceId), field);

    const earlier = storedPolicy(step) ?? DEFAULT_POLICY;
    if (!isClaimed("networkPolicyId")) await unbindPolicy(step, live, args.networkPolicyId);
    else if (args.networkPolicyId !== undefined && earlier !== DEFAULT_POLICY)
      step.warn(`leaves the policy to another resource, which will not put back the earlier one, "${earlier}".`);

    const configId = args.networkConnectivityConfigId;
    const isBound = configId !== undefined && configId === live.value.networkConnectivityConfigId;
    if (isBound && !isClaimed("networkConnectivityConfigId"))
      step.warn(`leaves the workspace bound to the connectivity config ${configId}, as Databricks cannot unbind one.`);
  },
};

/** Two resources may bind one workspace, such as one its config and one its policy, so each has an id of its own. */
function newId(workspaceId: string): string {
  return `${workspaceId}/${randomBytes(4).toString("hex")}`;
}

function workspaceIn(id: string): string {
  const [, workspaceId] = /^(\d+)(?:\/\w+)?$/.exec(id) ?? [];
  if (workspaceId !== undefined) return workspaceId;
  throw new Error(`"${id}" is not the id of a workspace. Give its number.`);
}

async function read(step: BindingStep, id: string): Promise<Live<WorkspaceDetails> | undefined> {
  const { api } = step;
  const workspaceId = workspaceIn(id);
  const raw = await api.provisioning.workspaces.cache.read(workspaceId, step);
  if (!raw || isLeaving(raw)) return undefined;
  // Not every plan has network policies, so they are read only where one is declared.
  const networkPolicyId = step.concerns("networkPolicyId")
    ? ((await api.policyOf(workspaceId)) ?? DEFAULT_POLICY)
    : undefined;
  const networkConnectivityConfigId = raw.network_connectivity_config_id as string | undefined;
  return { value: { workspaceId, networkConnectivityConfigId, networkPolicyId }, raw };
}

function storedPolicy({ outputs }: BindingStep): string | undefined {
  return outputs.earlierNetworkPolicyId as string | undefined;
}

/**
 * The policy to go back to, while one is declared. A binding that is found as declared is taken over, and has no earlier
 * one: going back to it would keep that policy from ever being deleted.
 */
function earlierPolicy(step: BindingStep, live: Live<unknown>): string | undefined {
  const { args, applied, outputs } = step;
  if (args.networkPolicyId === undefined) return undefined;
  const found = live.value.networkPolicyId as string;
  const isFirst = applied?.networkPolicyId === undefined && outputs.earlierNetworkPolicyId === undefined;
  return isFirst && found !== args.networkPolicyId ? found : storedPolicy(step);
}

/** Puts back the earlier policy, unless someone else has bound another than `ours` since. */
async function unbindPolicy(step: BindingStep, live: Live<WorkspaceDetails>, ours: string | undefined): Promise<void> {
  const { api } = step;
  const found = live.value.networkPolicyId as string | undefined;
  // After a change that failed, the workspace has a policy that the resource declared before.
  const isOurs = found === ours || step.pendingIn("networkPolicyId").length > 0;
  const stored = storedPolicy(step);
  const earlier = stored ?? DEFAULT_POLICY;
  if (found === undefined || found === earlier || !isOurs) return;

  const isGone = earlier !== DEFAULT_POLICY && !(await api.policies.get(earlier));
  await api.bindPolicy(live.raw.workspace_id, isGone ? DEFAULT_POLICY : earlier);
  if (!isGone && stored !== undefined) return;
  const cause = isGone ? `its earlier policy "${earlier}" no longer exists` : "it knows of no earlier policy";
  step.warn(
    `moved the workspace from "${found}" to ${DEFAULT_POLICY}, as ${cause}. That one may allow more: check it, or bind another.`,
  );
}

async function bindConfig(step: BindingUpdate, edit: Edit): Promise<void> {
  const { live, applied } = step;
  const inAccount = { ...step, api: step.api.provisioning, edits: [edit] };
  // A workspace takes no update while it is between states, as after one that was cut off.
  const workspace = isRunning(live.raw) ? live.raw : await settled(inAccount, live.raw.workspace_id);
  const found = workspace.network_connectivity_config_id as string | undefined;
  if (found === edit.value) return;
  await patch(inAccount, definition.schema);
  if (found !== undefined && applied?.networkConnectivityConfigId === undefined)
    step.warn(`moved the workspace off the connectivity config ${found}, whose private endpoints it no longer has.`);
}
