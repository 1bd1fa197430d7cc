import type { Runtime } from "../api/runtime";
import type { WorkspaceAddress } from "../api/sign-in/address";

/**
 * Whether a workspace is surely gone, which only what made it can say. If that cannot be asked, it is not. All that the
 * workspace held asks at once, so they share an answer; only a yes is kept, as a deploy may yet delete the workspace.
 */
export function isGone(runtime: Runtime, address: WorkspaceAddress): Promise<boolean> {
  const check = runtime.shared<{ answer?: Promise<boolean> }>(["workspace gone", address], () => ({}));
  return (check.answer ??= ask(runtime, address)
    .catch(() => false)
    .then((answer) => {
      if (!answer) check.answer = undefined;
      return answer;
    }));
}

/** Every type in a workspace has this at hand and few ever ask, so those two areas are loaded only now. */
async function ask(runtime: Runtime, address: WorkspaceAddress): Promise<boolean> {
  return address.azureResourceId === undefined
    ? (await import("./account/vanished.js")).isGoneFromAccount(runtime, address)
    : (await import("./azure/vanished.js")).isGoneFromAzure(runtime, address);
}
