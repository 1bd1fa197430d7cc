import _ from "lodash";
import { computeOf } from "../compute/compute";
import { readFields } from "../kernel/fields";
import type { Wire } from "../kernel/wire";
import type { Workspace } from "../kernel/workspace";
import type { ConfigurationUsage } from "./configuration";
import { checkReferences, type Fields, passesNetworkValidation, regionOf, Updatable } from "./workspace-fields";
import type { WorkspaceSources } from "./workspace-sources";

export type Status = "PROVISIONING" | "RUNNING" | "FAILED" | "CANCELLING";

const MESSAGES: Record<Status, string> = {
  PROVISIONING: "Workspace resources are being set up.",
  RUNNING: "Workspace is running.",
  FAILED: "Workspace failed to launch.",
  CANCELLING: "Workspace is being deleted.",
};

/** A workspace as its account sees it. `catchUp` applies an update that has finished since the last read. */
export class Deployment {
  readonly id: string;
  readonly createdAt: number;
  /** Set by a delete. */
  goneAt: number | undefined;
  #update: { changes: Partial<Fields>; doneAt: number; succeeds: boolean } | undefined;

  constructor(
    private readonly account: WorkspaceSources,
    readonly workspace: Workspace,
    readonly fields: Fields,
    /** When it is first `RUNNING`, or `FAILED`. */
    readonly settlesAt: number,
    private readonly fails = false,
  ) {
    this.id = workspace.id;
    this.createdAt = account.now();
  }

  get hasStarted(): boolean {
    return !this.fails && this.account.now() >= this.settlesAt;
  }

  get status(): Status {
    const { switches } = this.account;
    if (this.goneAt !== undefined && !switches.deletedWorkspaceLooksRunning) return "CANCELLING";
    if (this.account.now() < this.settlesAt || (this.#update && !switches.updateStaysRunning)) return "PROVISIONING";
    return this.fails ? "FAILED" : "RUNNING";
  }

  uses(configurationId: string): boolean {
    return [this.fields, this.#update?.changes ?? {}].some((fields) => _.includes<unknown>(fields, configurationId));
  }

  catchUp(): this {
    if (!this.#update || this.account.now() < this.#update.doneAt) return this;
    const { changes, succeeds } = this.#update;
    this.#update = undefined;
    if (succeeds) this.edit(changes);
    return this;
  }

  edit(changes: Partial<Fields>): void {
    Object.assign(this.fields, changes);
    if (changes.custom_tags) this.workspace.defaultTags = changes.custom_tags;
  }

  startUpdate(sent: unknown, mask: string | undefined, workspaces: ConfigurationUsage): void {
    const { account, fields } = this;
    if (this.status === "FAILED") {
      throw account.malformed(
        "Updating a failed workspace is no longer supported. Please create a new workspace or reach out to Databricks.",
      );
    }
    if (this.status !== "RUNNING" || this.#update) {
      throw account.refusal(400, "INVALID_STATE", `Workspace ${this.id} is being changed already.`);
    }
    const changes = this.#changesIn(readFields(Updatable, sent), mask);
    if (changes.network_id && !fields.network_id) {
      throw account.malformed("A workspace on a Databricks-managed VPC cannot move to a customer-managed one.");
    }
    if (changes.storage_customer_managed_key_id && fields.storage_customer_managed_key_id) {
      throw account.malformed("The storage key of a workspace cannot be changed.");
    }
    checkReferences(account, workspaces, changes, regionOf(fields), this.id);
    const isExempt = !account.switches.tagsNeedStoppedCompute && _.isEmpty(_.omit(changes, "custom_tags"));
    const clusters = computeOf(this.workspace).clusters.all();
    if (!isExempt && clusters.some(({ state }) => state !== "TERMINATED")) {
      throw account.refusal(400, "INVALID_STATE", "Terminate all running clusters before you update the workspace.");
    }
    const succeeds = passesNetworkValidation(account, changes.network_id) && !account.revertsUpdates;
    this.#update = { changes, succeeds, doneAt: account.now() + account.durations.workspaceUpdate };
  }

  view(): Wire {
    const { kernel, switches } = this.account;
    const { status } = this;
    // While the status says that an update is under way, its values show, even if it will be reverted.
    const fields = { ...this.fields, ...(!switches.updateStaysRunning && this.#update?.changes) };
    return {
      ..._.omitBy(fields, (value) => _.isEqual(value, {})),
      ...(switches.managedNetworkConfigHidden && { gcp_managed_network_config: undefined }),
      workspace_id: BigInt(this.id),
      account_id: kernel.accountId,
      creation_time: this.createdAt,
      workspace_status: status,
      workspace_status_message: MESSAGES[status],
      storage_mode:
        fields.compute_mode === "SERVERLESS" && !fields.storage_configuration_id
          ? "DEFAULT_STORAGE"
          : "CUSTOMER_HOSTED",
      workspace_url: switches.workspaceUrlSent ? kernel.url : undefined,
    };
  }

  /** GCP changes the fields in the mask, and AWS those in the body. Both ignore an empty map of tags. */
  #changesIn(sent: Partial<Fields>, mask: string | undefined): Partial<Fields> {
    const isGcp = this.workspace.cloud === "gcp";
    if (isGcp && !mask) throw this.account.malformed("update_mask is required.");
    const named = isGcp ? _.pick(sent, mask?.split(",") ?? []) : sent;
    return _.omitBy(named, (value, name) => _.isEmpty(value) || _.isEqual(value, (this.fields as Wire)[name]));
  }
}
