// The account's API does not list a metastore's catalogs, so only the service can tell whether it is empty. Nothing is
// taken out of it beforehand, the root credential least of all: if the delete were then refused, every table under the
// root would be cut off from its files.
import type { Metastores } from "../../api/account/metastores";
import { metastoreChanges } from "../../api/catalog/metastore-changes";
import type { ServiceError } from "../../api/errors";
import { isSameRegion, type MetastoreDeclaration, metastoreDefinition } from "../../resources/account/metastore";
import { isRefusedAsItIs, shortList } from "../catalog/securable-refusals";
import { leftOverAdvice, mayDeleteContents } from "../force-destroy";
import type { DeleteStep } from "../handler";
import { Refusal } from "../lifecycle/failure";

type MetastoreDelete = DeleteStep<MetastoreDeclaration, Metastores>;

/** Deletes the metastore if it is empty, or if `forceDestroy` allows more. */
export async function deleteMetastore(step: MetastoreDelete, id: string): Promise<void> {
  await refuseIfSuccessorHasNoRoom(step, id);
  await (mayDeleteContents(step) ? step.api.remove(id, { force: true }) : removeIfEmpty(step, id));
  metastoreChanges(step.runtime).deleted.add(id);
}

async function removeIfEmpty(step: MetastoreDelete, id: string): Promise<void> {
  try {
    await step.api.remove(id);
  } catch (error) {
    if (!isRefusedAsItIs(error)) throw error;
    throw await notEmpty(step, id, error);
  }
}

/** Where the old metastore goes first, the new one must be sure of its name and its region, or the account is left with none. */
async function refuseIfSuccessorHasNoRoom({ api, args, successor }: MetastoreDelete, id: string): Promise<void> {
  if (!successor || successor.account?.accountId !== args.account?.accountId) return;
  if (!metastoreDefinition.clashes?.(args, successor)) return;
  const all = await api.list();
  const old = all.find(({ metastore_id }) => metastore_id === id);
  const others = all.filter((each) => each !== old);
  const namesake = others.find(({ name }) => name.toLowerCase() === successor.name?.toLowerCase());
  if (!old || (namesake && successor.ifExists === "adopt")) return;
  if (namesake)
    throw new Refusal(
      `was not deleted, as its new name is that of another (${namesake.metastore_id}). Pick a free one.`,
    );

  const occupant = others.find(({ region }) => isSameRegion(region, successor.region));
  if (!occupant || isSameRegion(old.region, successor.region)) return;
  throw new Refusal(
    `was not deleted, as its new region has the metastore ${occupant.name} (${occupant.metastore_id}), and may take no ` +
      `second one. Undo the change of region, or change the name as well, so that the new one is made first.`,
  );
}

async function notEmpty(step: MetastoreDelete, id: string, { detail }: ServiceError): Promise<Refusal> {
  const { api, successor } = step;
  // These only add to the message, so one that fails is left out.
  const [credentials, workspaceIds] = await Promise.all([
    api
      .credentialsOf(id)
      .list()
      .catch(() => []),
    api.workspacesOf(id).catch(() => []),
  ]);
  const facts = [
    `The service says: ${detail.replace(/\.$/, "")}.`,
    credentials.length > 0 && `It holds ${shortList(credentials.map(({ name }) => `storage credential ${name}`))}.`,
    workspaceIds.length > 0 && `It is attached to ${shortList(workspaceIds.map((each) => `workspace ${each}`))}.`,
    "Its root credential counts as content, and so does a catalog that Databricks made, such as main.",
  ];
  const force = successor
    ? "To lose all that it holds in a replacement, deploy forceDestroy: true first, and keep it and allowReplace set."
    : "To delete it with every catalog and table, declare it with forceDestroy: true, deploy, and then remove it. To keep it, set retainOnDelete.";
  return new Refusal(
    `was not deleted, as only an empty one is. ${facts.filter(Boolean).join(" ")} ${force}${leftOverAdvice(step)}`,
  );
}
