import type { Runtime } from "../api/runtime";
import type { WorkspaceAddress } from "../api/sign-in/address";
import { isGoneFromAccount } from "./account/vanished";
import { isGoneFromAzure } from "./azure/vanished";

/**
 * Whether a workspace is surely gone, which only what made it can say. If that cannot be asked, it is not. All that the
 * workspace held asks at once, so they share an answer; only a yes is kept, as a deploy may yet delete the workspace.
 */
export function isGone(runtime: Runtime, address: WorkspaceAddress): Promise<boolean> {
  const inquiry = runtime.shared<{ answer?: Promise<boolean> }>(["workspace gone", address], () => ({}));
  return (inquiry.answer ??= ask(runtime, address)
    .catch(() => false)
    .then((answer) => {
      if (!answer) inquiry.answer = undefined;
      return answer;
    }));
}

function ask(runtime: Runtime, address: WorkspaceAddress): Promise<boolean> {
  return (address.azureResourceId === undefined ? isGoneFromAccount : isGoneFromAzure)(runtime, address);
}
