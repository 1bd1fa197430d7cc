import { findOne } from "../kernel/lookup";
import { asReceived, mergePatch, type Wire } from "../kernel/wire";
import { type Arm, canonical, type Tags } from "./arm";
import type { Body, Collection, Entry } from "./collection";

export interface ArmResourceHandle {
  /** The ARM id. */
  readonly id: string;
  readonly name: string;
  /** As a GET gives it. */
  readonly details: Wire;
  readonly tags: Tags;
  /** For a workspace that has come up: what `emulator.workspace()` takes. */
  readonly workspaceId: string | undefined;
  /** Applies a JSON merge patch to the resource's body, at once and with no checks. `null` removes. */
  edit(patch: Wire): void;
  delete(): void;
}

/** Acts in Azure as someone else would. */
export interface AzureHandles {
  workspaces(): ArmResourceHandle[];
  workspace(nameOrId: string): ArmResourceHandle;
  /** Takes the body of a PUT. The workspace is there at once. */
  addWorkspace(resourceGroup: string, name: string, body: Wire): ArmResourceHandle;
  connectors(): ArmResourceHandle[];
  connector(nameOrId: string): ArmResourceHandle;
  addConnector(resourceGroup: string, name: string, body: Wire): ArmResourceHandle;
  /** The groups that are known to exist: managed ones, those that deleted workspaces left, and those added here. */
  resourceGroups(): string[];
  addResourceGroup(name: string): void;
  /** Deletes a group with all that it holds. Any group that was not deleted counts as existing. */
  deleteResourceGroup(name: string): void;
  /** From now on an Azure policy sets these tags at every write. */
  setPolicyTags(tags: Tags): void;
  /** Creates and updates are accepted and then fail, until the returned function is called. */
  failProvisioning(message: string): () => void;
}

function handleOf(collection: Collection, entry: Entry): ArmResourceHandle {
  const current = (): Entry => (entry.operation?.outcome(), entry);
  return {
    id: collection.idOf(entry),
    name: entry.name,
    get details() {
      return asReceived(collection.view(current()));
    },
    get tags() {
      return { ...current().body.tags };
    },
    get workspaceId() {
      return current().workspace?.id;
    },
    edit: (patch) => void (entry.body = mergePatch(current().body, patch) as Body),
    delete: () => collection.delete(current(), false, true),
  };
}

export function azureHandles(arm: Arm, workspaces: Collection, connectors: Collection): AzureHandles {
  const all = (collection: Collection): ArmResourceHandle[] =>
    collection.all().map((entry) => handleOf(collection, entry));
  const adder = (collection: Collection) => (group: string, name: string, body: Wire) =>
    handleOf(collection, collection.put(group, name, body, arm.kernel.someoneElse, true));
  return {
    workspaces: () => all(workspaces),
    workspace: (nameOrId) => findOne("Azure workspace", all(workspaces), nameOrId),
    addWorkspace: adder(workspaces),
    connectors: () => all(connectors),
    connector: (nameOrId) => findOne("access connector", all(connectors), nameOrId),
    addConnector: adder(connectors),
    resourceGroups: () => [...arm.groups].flatMap(([name, use]) => (name && use !== "deleted" ? [name] : [])),
    addResourceGroup: (name) => void arm.groups.set(canonical(name), "made"),
    deleteResourceGroup(name) {
      for (const collection of [workspaces, connectors]) {
        const inside = collection.all().filter(({ group }) => canonical(group) === canonical(name));
        for (const entry of inside) collection.delete(entry, false, true);
      }
      arm.groups.set(canonical(name), "deleted");
    },
    setPolicyTags: (tags) => void (arm.policyTags = { ...tags }),
    failProvisioning(message) {
      arm.failure = { code: "ApplianceProvisioningFailed", message };
      return () => void (arm.failure = undefined);
    },
  };
}
