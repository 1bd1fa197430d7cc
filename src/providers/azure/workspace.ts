import { randomBytes } from "node:crypto";
import { difference, omit, partition } from "lodash";
import { parseHost } from "../../api/sign-in/address";
import type { ArmResource, ArmResources } from "../../api/azure/resources";
import { whileDeleting } from "../../api/workspace-deletes";
import { assign, type JsonObject } from "../../diff";
import { listed } from "../../resources/core";
import { WORKSPACES } from "../../resources/azure/fields";
import { azureWorkspaceDefinition } from "../../resources/azure/workspace";
import type { AzureWorkspaceDeclaration as Args } from "../../resources/azure/workspace-fields";
import { formatWorkspaceId, parseWorkspaceId } from "../../resources/workspace-id";
import type { Handler, Live, Step } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { armListing } from "./listing";
import { needsRepair, provision, reprovision, settled, unprovision } from "./provisioning";
import { declaredId, groupIdOf, idsTaken, importedId, inAzure } from "./scope";
import { isSuccessor } from "./vanished";
import { bodyOf, followsDiskKey, removesWhatIsOff, undoesCompliance, valueOf } from "./workspace-body";

const STORAGE_KEY = "the key in parameters.encryption";
/** A write of tags failed, and reads show them all the same. */
const COPY_TAGS = "copy the tags to the managed resource group";

export const azureWorkspace: Handler<Args, ArmResources, ArmResource> = {
  definition: azureWorkspaceDefinition,
  scope: inAzure,
  idKey: (id) => id.toLowerCase(),

  async read(step, id) {
    const workspace = await ownWorkspace(step, id);
    return workspace && liveOf(workspace);
  },

  find: ({ api, args }) => idsTaken(api, declaredId(args, WORKSPACES)),

  listing: armListing(WORKSPACES),

  async completeId(step, given) {
    const armId = importedId(armIdIn(given), WORKSPACES);
    const workspace = await settled(step, armId);
    if (!workspace) throw new Refusal(`was not found (${armId}). Check the id.`);
    return storedId(armId, workspace);
  },

  async create(step) {
    const { args, declared } = step;
    const armId = declaredId(args, WORKSPACES);
    const needsGroup = args.managedResourceGroupId === undefined && args.computeMode !== "Serverless";
    const target = {
      ...omit(declared, "parameters.encryption"),
      ...(needsGroup && { managedResourceGroupId: newGroupId(args) }),
    };
    // A group that the program named may have been there before, with someone's data in it.
    const workspace = await provision(step, armId, bodyOf(target), { force: needsGroup });

    if ((args.parameters?.encryption?.keySource.toLowerCase() ?? "default") !== "default") {
      step.tasks.add(STORAGE_KEY);
      step.warn(`gets ${STORAGE_KEY} at the next deploy. Let its storageAccountIdentity use that key first.`);
    }
    return { id: storedId(armId, workspace), ...liveOf(workspace) };
  },

  async update(step) {
    const { api, live, rules } = step;
    const armId = armIdIn(step.id);
    const [needed, edits] = partition(
      step.edits.filter((edit) => edit.effect !== "none" && !removesWhatIsOff(edit)),
      (edit) => undoesCompliance(edit, live.value),
    );
    if (needed.length > 0) {
      step.warn(`keeps ${listed(needed.map(({ path }) => path[1] ?? ""))} on, for its compliance profile.`);
    }
    const target = assign(rules, live.value, edits);
    // Only a PATCH copies tags to the managed resource group, but it can fail on a disk key that follows its versions.
    const [patched, put] = partition(edits, ({ path }) => path[0] === "tags" && !followsDiskKey(target));

    let workspace = live.raw;
    const isBroken = needsRepair(step, workspace);
    if (isBroken && step.alreadyLive.some(({ path }) => path[0] === "tags")) step.tasks.add(COPY_TAGS);
    if (isBroken || put.length > 0) {
      const body = bodyOf(assign(rules, live.value, put), live.raw);
      workspace = await reprovision(step, armId, () => api.put(armId, body));
    }
    if (patched.length > 0 || (step.tasks.has(COPY_TAGS) && !followsDiskKey(target))) {
      const { tags = {} } = assign(rules, valueOf(workspace), patched);
      workspace = await reprovision(step, armId, () => api.setTags(armId, tags as JsonObject));
    }
    step.tasks.delete(COPY_TAGS);
    step.tasks.delete(STORAGE_KEY);
    return { ...liveOf(workspace), settled: difference(step.edits, edits) };
  },

  async delete(step, id) {
    const remove = async (): Promise<void> => {
      if (await ownWorkspace(step, id)) await unprovision(step, armIdIn(id), { force: step.args.forceDeletion });
    };
    await whileDeleting(step.runtime, parseWorkspaceId(id)?.workspaceId ?? id, remove());
  },
};

async function ownWorkspace(step: Step<Args, ArmResources>, id: string): Promise<ArmResource | undefined> {
  const workspace = await settled(step, armIdIn(id));
  const location = parseWorkspaceId(id);
  return workspace && location && isSuccessor(workspace, location) ? undefined : workspace;
}

function armIdIn(id: string): string {
  return parseWorkspaceId(id)?.azureResourceId ?? id;
}

function storedId(azureResourceId: string, { properties }: ArmResource): string {
  const { workspaceId, workspaceUrl } = properties;
  if (!workspaceId || !workspaceUrl) {
    throw new Refusal(`cannot use ${azureResourceId}, which never came up. Delete it in Azure, and deploy again.`);
  }
  return formatWorkspaceId({ host: parseHost(workspaceUrl).host, workspaceId, azureResourceId });
}

/** A deleted workspace leaves its group behind, so no two workspaces, not even one and its replacement, may share a name. */
function newGroupId(args: Args): string {
  return groupIdOf(args, `databricks-rg-${args.name?.slice(0, 62) ?? ""}-${randomBytes(6).toString("hex")}`);
}

function liveOf(workspace: ArmResource): Live<ArmResource> {
  const { managedResourceGroupId, storageAccountIdentity, managedDiskIdentity, diskEncryptionSetId } =
    workspace.properties;
  const managedResourceGroupName = managedResourceGroupId?.split("/")[4];
  const outputs = { managedResourceGroupName, storageAccountIdentity, managedDiskIdentity, diskEncryptionSetId };
  return { value: valueOf(workspace), raw: workspace, outputs: outputs as JsonObject };
}
