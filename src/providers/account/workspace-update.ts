import isEmpty from "lodash/isEmpty";
import pick from "lodash/pick";
import uniq from "lodash/uniq";
import { isRoleRefused } from "../../api/account/collection";
import type { Provisioning, WorkspaceDetails } from "../../api/account/provisioning";
import { LostAnswer } from "../../api/errors";
import type { Look } from "../../api/wait";
import { isSame, valueAt } from "../../diff";
import type { AccountWorkspaceDeclaration } from "../../resources/account/account-workspace";
import { type Definition, fromWire, listed, toWire } from "../../resources/core";
import { Stale, type UpdateStep } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { withRoleAdvice } from "./creation";
import { faultsOf } from "./network";
import { hasFailed, isRunning, statusOf, watch, whyFailed } from "./workspace-states";

export type WorkspaceUpdate = UpdateStep<AccountWorkspaceDeclaration, Provisioning, WorkspaceDetails>;
type Schema = Definition<unknown>["schema"];

/** For how long a workspace may look untouched before its update counts as reverted. */
const UNTOUCHED_MS = 10 * 60_000;

/** Sends the fields that changed, and no others, and waits until the workspace has them for good. */
export async function patch(step: WorkspaceUpdate, schema: Schema): Promise<WorkspaceDetails> {
  const { api, edits, target, live } = step;
  const fields = uniq(edits.map(({ path: [field = ""] }) => field));
  if (fields.includes("customTags") && isEmpty(target.customTags)) {
    throw new Refusal("cannot lose its last tag, as Databricks ignores an empty customTags. Declare one tag.");
  }
  const lacking = fields.filter((field) => target[field] === undefined);
  if (lacking.length > 0)
    throw new Refusal(`cannot lose ${listed(lacking)}: the API has no way to unset it. Declare a value.`);

  try {
    await api.workspaces.patch(live.raw.workspace_id, toWire(schema, pick(target, fields)));
  } catch (error) {
    // A second update is refused while the first is under way, so the workspace must be looked at before one is sent.
    if (error instanceof LostAnswer) throw new Stale(error.message);
    throw isRoleRefused(error) ? withRoleAdvice(error) : error;
  }
  return held(step, schema, fields);
}

async function held(step: WorkspaceUpdate, schema: Schema, fields: readonly string[]): Promise<WorkspaceDetails> {
  const { api, edits, rules, target, runtime, live } = step;
  const deadline = runtime.clock.now() + UNTOUCHED_MS;
  let wasBusy = false;

  return watch(step, live.raw.workspace_id, async (workspace): Promise<Look<WorkspaceDetails>> => {
    if (hasFailed(workspace)) throw new Refusal(`failed in its update. ${await whyFailed(step, workspace)}`);
    if (!isRunning(workspace)) {
      wasBusy = true;
      return { status: statusOf(workspace) };
    }
    const value = fromWire(schema, workspace);
    const missing = edits.filter(({ path, value: wanted }) => {
      const at = path.reduce((above, name) => above.field(name), rules);
      return !isSame(at, wanted, valueAt(rules, value, path));
    });
    if (missing.length === 0) return { done: workspace };

    // On a network of its owner's, a workspace may stay RUNNING throughout, and a failure shows only on the network.
    const isMoving = fields.includes("networkId");
    const network = isMoving ? await api.networks.catalogue.fresh(target.networkId as string) : undefined;
    const names = listed(uniq(missing.map(({ path: [field = ""] }) => field)));
    if (!wasBusy && network?.vpc_status !== "BROKEN" && runtime.clock.now() < deadline)
      return { status: `waiting for ${names}` };
    const faults = faultsOf(network).map((fault) => `\n  - ${fault}`);
    const advice =
      faults.length > 0 ? `Mend the network, and deploy again.${faults.join("")}` : "The account console may say why.";
    throw new Refusal(`runs on as it was: Databricks accepted the change of ${names}, and then reverted it. ${advice}`);
  });
}
