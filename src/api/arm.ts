import { Http } from "./http";
import type { Runtime } from "./runtime";
import { type Auth, parseUrl, type Target } from "./sign-in/address";
import { azureCloudNamedIn } from "./sign-in/azure/clouds";
import { TargetCredential } from "./sign-in/credential";
import { namedSources } from "./sign-in/profiles";
import { connectionSource, reading } from "./sign-in/settings";

export { ambientSubscription } from "./sign-in/azure/subscription";

/** Calls to Azure Resource Manager, signed with an Entra token. */
export function armClient(runtime: Runtime, auth?: Auth): Http {
  const target = armTarget(runtime, auth);
  return new Http(runtime, {
    origin: target.host,
    credential: new TargetCredential(runtime, target),
    isPassing: ({ status }) => [408, 500, 502, 504].includes(status),
  });
}

/** The Resource Manager of the configured Azure cloud, unless `PLUMBLINE_ARM_URL` moves it. */
export function armTarget(runtime: Runtime, auth?: Auth): Target {
  const moved = runtime.env.PLUMBLINE_ARM_URL;
  const url = moved
    ? reading("PLUMBLINE_ARM_URL", () => parseUrl(moved))
    : new URL(azureCloudNamedIn(namedSources(runtime, connectionSource(auth)).sources).arm);
  return { kind: "arm", host: url.origin, auth };
}
