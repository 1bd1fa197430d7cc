import { isEmpty, uniq } from "lodash";
import { isRoleRefused } from "../../api/account/collection";
import type { NetworkDetails, Provisioning, WorkspaceDetails } from "../../api/account/provisioning";
import { LostAnswer } from "../../api/errors";
import { type Edit, isSame, valueAt } from "../../diff";
import type { AccountWorkspaceDeclaration } from "../../resources/account/account-workspace";
import { type Definition, fromWire, listed, toWire } from "../../resources/core";
import { changedFields } from "../factories/changed-fields";
import type { UpdateStep } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { withRoleAdvice } from "./creation";
import { faultsOf } from "./network";
import { hasFailed, isRunning, statusOf, watch, whyFailed } from "./workspace-states";

export type WorkspaceUpdate = UpdateStep<AccountWorkspaceDeclaration, Provisioning, WorkspaceDetails>;
type Patching = Pick<WorkspaceUpdate, "api" | "runtime" | "wait" | "rules" | "live" | "edits" | "target">;
type Schema = Definition<unknown>["schema"];

/** For how long a workspace may look untouched before its update counts as reverted, or as never received. */
const UNTOUCHED_MS = { accepted: 10 * 60_000, lost: 2 * 60_000 };

const fieldsIn = (edits: readonly Edit[]): string[] => uniq(edits.map(({ path: [field = ""] }) => field));

/** Sends the fields that changed, and no others, and waits until the workspace has them for good. */
export async function patch(update: Patching, schema: Schema): Promise<WorkspaceDetails> {
  const { api, target, live, runtime } = update;
  // Databricks ignores an empty customTags, so the last tags stay. Reading back tells the user which.
  const edits = update.edits.filter(({ path }) => path[0] !== "customTags" || !isEmpty(target.customTags));
  if (edits.length === 0) return live.raw;
  const step = { ...update, edits };
  const fields = fieldsIn(edits);

  const newNetwork = async (): Promise<NetworkDetails | undefined> =>
    fields.includes("networkId") ? api.networks.cache.fresh(target.networkId as string) : undefined;
  const wasBroken = (await newNetwork())?.vpc_status === "BROKEN";
  const lost = await send(step, toWire(schema, changedFields(step)));
  const deadline = runtime.clock.now() + UNTOUCHED_MS[lost ? "lost" : "accepted"];
  let wasBusy = false;

  return watch<WorkspaceDetails>(step, live.raw.workspace_id, async (workspace) => {
    if (hasFailed(workspace)) throw new Refusal(`failed in its update. ${await whyFailed(step, workspace)}`);
    wasBusy ||= !isRunning(workspace);
    if (!isRunning(workspace)) return { status: statusOf(workspace) };
    const missing = listed(fieldsIn(notShown(step, schema, workspace)));
    if (missing === "") return { done: workspace };

    // On a network of its owner's, a workspace may stay RUNNING throughout, and a failure shows only on the network.
    const network = await newNetwork();
    const hasEnded = wasBusy || (network?.vpc_status === "BROKEN" && !wasBroken);
    if (!hasEnded && runtime.clock.now() < deadline) return { status: `waiting for ${missing}` };
    throw lost && !hasEnded ? lost : reverted(missing, network);
  });
}

/** A second update is refused while the first is under way, so one whose answer is lost is watched, not repeated. */
async function send({ api, live }: Patching, body: object): Promise<LostAnswer | undefined> {
  try {
    await api.workspaces.patch(live.raw.workspace_id, body);
    return undefined;
  } catch (error) {
    if (error instanceof LostAnswer) return error;
    throw isRoleRefused(error) ? withRoleAdvice(error) : error;
  }
}

function notShown({ edits, rules }: Patching, schema: Schema, workspace: WorkspaceDetails): Edit[] {
  const live = fromWire(schema, workspace);
  return edits.filter(({ path, value }) => {
    const rule = path.reduce((above, name) => above.field(name), rules);
    return !isSame(rule, value, valueAt(rules, live, path));
  });
}

function reverted(fields: string, network: NetworkDetails | undefined): Refusal {
  const faults = faultsOf(network);
  const advice = faults === "" ? "The account console may say why." : `Fix the network, and deploy again.${faults}`;
  return new Refusal(`runs on as it was: Databricks accepted the change of ${fields}, and then reverted it. ${advice}`);
}
