import { Http } from "../http";
import type { Runtime } from "../runtime";
import type { Auth } from "../sign-in/address";
import { TargetCredential } from "../sign-in/credential";
import { armTarget, keyOf } from "../sign-in/targets";

export { ambientSubscription } from "../sign-in/azure/subscription";

/** Calls to Azure Resource Manager, signed with an Entra token. */
export function armClient(runtime: Runtime, auth?: Auth): Http {
  const target = armTarget(runtime, auth);
  return runtime.shared(
    ["client", ...keyOf(target)],
    () =>
      new Http(runtime, {
        origin: target.host,
        credential: new TargetCredential(runtime, target),
      }),
  );
}
