// The service refuses to delete a config that has rules or workspaces, and goes on refusing for a while after they have
// gone. The words of that refusal are not documented, so its cause is read from the rules and the workspaces themselves.
import { isLeaving } from "../../api/account/provisioning";
import { isActive, mayBeInUse, type Networking } from "../../api/networking/networking";
import { isBeingDeleted } from "../../api/workspace-deletes";
import type { PollResult } from "../../api/wait";
import { listed } from "../../resources/core";
import { withAdvice } from "../account/creation";
import type { Step } from "../handler";
import { Refusal } from "../lifecycle/failure";

/** How long a workspace or a rule gets to show that it is on its way out too. */
const GRACE_MS = 60_000;
/** How long a refusal is retried when nothing shows a cause for it. */
const LINGER_MS = 15 * 60_000;

export async function deleteConfig(step: Step<unknown, Networking>, id: string): Promise<void> {
  const { api, runtime } = step;
  let since = runtime.clock.now();

  const afterRefusal = async (error: unknown): Promise<PollResult<true>> => {
    if (!mayBeInUse(error)) throw error;
    if (!(await api.configs.get(id))) return { done: true };
    const workspaces = await api.provisioning.workspaces.cache.all();
    const users = workspaces.filter((workspace) => workspace.network_connectivity_config_id === id);
    const names = listed(users.map(({ workspace_id }) => workspace_id));
    if (users.some((user) => isLeaving(user) || isBeingDeleted(runtime, user.workspace_id))) {
      since = runtime.clock.now();
      return { status: "waiting for a workspace to be deleted" };
    }

    const waited = runtime.clock.now() - since;
    if (waited < GRACE_MS) return { status: "still in use" };
    if (users.length > 0) {
      step.warn(
        `stays in the account (${id}), as it is bound to workspace ${names}, and Databricks cannot unbind a config. ` +
          `The stack no longer manages it. Delete it in the account console once no workspace uses it.`,
      );
      return { done: true };
    }
    const rules = (await api.rulesOf(id).list()).filter(isActive).map(({ rule_id }) => rule_id);
    if (rules.length > 0) {
      throw new Refusal(
        `was not deleted, as it still has private endpoint rules (${rules.join(", ")}). Delete those first, or ` +
          `declare the config again.`,
      );
    }
    if (waited < LINGER_MS) return { status: "waiting for Databricks to release it" };
    throw withAdvice(
      error,
      "It has no workspace and no active rule. A deleted rule can linger for a day: try again later.",
    );
  };

  const attempt = (): Promise<PollResult<true>> =>
    api.configs.remove(id).then(() => ({ done: true as const }), afterRefusal);
  await step.wait(attempt, { slowerBy: 5 });
}
