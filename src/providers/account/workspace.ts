import { isLeaving, type Provisioning, type WorkspaceDetails } from "../../api/account/provisioning";
import { hostOf } from "../../api/account/workspace-host";
import { whileDeleting } from "../../api/workspace-deletes";
import { type JsonObject, member, type Value } from "../../diff";
import type { AccountWorkspaceDeclaration } from "../../resources/account/account-workspace";
import { awsWorkspaceDefinition } from "../../resources/account/aws-workspace";
import { gcpWorkspaceDefinition } from "../../resources/account/gcp-workspace";
import { goesBy } from "../../resources/account/names";
import { type Definition, fromWire, toWire } from "../../resources/core";
import { formatWorkspaceId, parseWorkspaceId } from "../../resources/workspace-id";
import { type Handler, Stale } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { declarable } from "../factories/declarable";
import { createIn } from "./creation";
import { accountOn, type ProvisionedCloud } from "./scope";
import { gone, hasFailed, inDns, isRunning, settled, whyFailed, type WorkspaceStep } from "./workspace-states";
import { patch, type WorkspaceUpdate } from "./workspace-update";

/** The workspace was made, and has not been seen running yet. */
const LAUNCH = "launch";
/** The workspace was found between states. */
const SETTLE = "settle";

function workspaceHandler<Args extends AccountWorkspaceDeclaration>(
  definition: Definition<Args>,
  cloud: ProvisionedCloud,
): Handler<Args, Provisioning, WorkspaceDetails> {
  const { schema } = definition;
  const valueOf = (step: WorkspaceStep, workspace: WorkspaceDetails): JsonObject =>
    declarable(
      definition,
      { computeMode: "HYBRID", ...inputOnly(step), ...fromWire(schema, workspace) },
      step.declared,
      step.applied as Value,
    );

  return {
    definition,
    scope: accountOn(() => cloud),

    async read(step, id) {
      const workspace = await step.api.workspaces.cache.read(numberIn(id), step);
      if (!workspace || isLeaving(workspace)) return undefined;
      if (step.phase === "adopt" && !isRunning(workspace)) step.tasks.add(SETTLE);
      if (step.phase === "read" && hasFailed(workspace))
        step.warn(`cannot be used. ${await whyFailed(step, workspace)}`);
      return { value: valueOf(step, workspace), raw: workspace };
    },

    async find({ api, args }, options) {
      const isNamesake = (other: WorkspaceDetails): boolean => goesBy(args.workspaceName, other.workspace_name);
      const ids = await api.workspaces.cache.find((other) => isNamesake(other) && !isLeaving(other), options);
      return Promise.all(ids.map((id) => completeId(api, id)));
    },

    listing: {
      isFull: true,
      list: async ({ workspaces }) =>
        (await workspaces.cache.all())
          .filter((raw) => !isLeaving(raw))
          .map((raw) => ({ id: raw.workspace_id, name: raw.workspace_name ?? "", raw })),
    },

    completeId: ({ api }, given) => completeId(api, given),

    async create(step) {
      const { api, args } = step;
      const isInTheWay = (other: WorkspaceDetails): boolean =>
        isLeaving(other) &&
        (goesBy(args.workspaceName, other.workspace_name) || (args.networkId ?? null) === other.network_id);
      for (const other of await api.workspaces.cache.find(isInTheWay, { skipCache: false })) await gone(step, other);

      const id = await createIn(step, {
        collection: api.workspaces,
        body: toWire(schema, step.declared),
        nameField: "workspace_name",
        idOf: (made) => idOf(api, made),
      });
      try {
        return { id, value: valueOf(step, await launch(step, id, "Fix that, and deploy again.")) };
      } catch (error) {
        if (step.tasks.has(LAUNCH)) step.made(id);
        throw error;
      }
    },

    async update(step) {
      await ready(step);
      return step.edits.length > 0 ? { value: valueOf(step, await patch(step, schema)) } : {};
    },

    delete: (step, id) => whileDeleting(step.runtime, numberIn(id), remove(step, numberIn(id))),
  };
}

export const awsWorkspace = workspaceHandler(awsWorkspaceDefinition, "aws");
export const gcpWorkspace = workspaceHandler(gcpWorkspaceDefinition, "gcp");

/** Reads may leave out how the managed network was asked for. It cannot change, so it is then as it was declared. */
function inputOnly({ applied, declared }: WorkspaceStep): JsonObject {
  const config = member((applied ?? declared) as Value, "gcpManagedNetworkConfig");
  return config === undefined ? {} : { gcpManagedNetworkConfig: config };
}

/** Sees a new workspace through to where it can be used. One that fails can be neither used nor fixed, and is deleted. */
async function launch(step: WorkspaceStep, id: string, advice: string): Promise<WorkspaceDetails> {
  step.tasks.add(LAUNCH);
  const workspace = await settled(step, numberIn(id));
  if (hasFailed(workspace)) {
    const why = await whyFailed(step, workspace);
    await remove(step, workspace.workspace_id).catch((error: unknown) => {
      throw new Refusal(`failed to launch. ${why}\nIt could not be deleted either: ${(error as Error).message}`);
    });
    step.tasks.delete(LAUNCH);
    throw new Refusal(`failed to launch, and was deleted again. ${why}\n${advice}`);
  }
  await inDns(step, hostOf(step.api.http.origin, workspace));
  step.tasks.delete(LAUNCH);
  return workspace;
}

/** Returns if the workspace runs, and is as it was read. */
async function ready(step: WorkspaceUpdate): Promise<void> {
  const { id, tasks, live } = step;
  if (tasks.has(LAUNCH)) await launch(step, id, "Fix that, and deploy with --refresh.");
  const workspace = isRunning(live.raw) ? live.raw : await settled(step, numberIn(id));
  if (hasFailed(workspace)) {
    const why = await whyFailed(step, workspace);
    throw new Refusal(
      `has failed, and Databricks cannot fix it. ${why}\nDelete it in the account console, and deploy with --refresh.`,
    );
  }
  tasks.delete(SETTLE);
  if (workspace !== live.raw) throw new Stale("The workspace keeps changing.");
}

async function remove(step: WorkspaceStep, workspaceId: string): Promise<void> {
  const { workspaces } = step.api;
  await workspaces.remove(workspaceId).catch(async (error: unknown) => {
    // A delete that is sent again after a lost answer may be refused, as the first one is under way.
    const workspace = await workspaces.cache.fresh(workspaceId).catch(() => Promise.reject(error as Error));
    if (workspace && !isLeaving(workspace)) throw error;
  });
  await gone(step, workspaceId);
}

function idOf({ http, accountId }: Provisioning, workspace: WorkspaceDetails): string {
  return formatWorkspaceId({ host: hostOf(http.origin, workspace), workspaceId: workspace.workspace_id, accountId });
}

async function completeId(api: Provisioning, given: string): Promise<string> {
  const workspace = await api.workspaces.cache.fresh(numberIn(given));
  return workspace ? idOf(api, workspace) : given;
}

function numberIn(id: string): string {
  return parseWorkspaceId(id)?.workspaceId ?? id;
}
