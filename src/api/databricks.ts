import { AddressBlocked, NetworkError, ServiceError, SignInError } from "./errors";
import { Http } from "./http";
import type { Runtime } from "./runtime";
import type { AccountAddress, Target, WorkspaceAddress } from "./sign-in/address";
import { TargetCredential } from "./sign-in/credential";
import { accountTarget, keyOf, workspaceTarget } from "./sign-in/targets";

const THROTTLED = ["RESOURCE_EXHAUSTED", "REQUEST_LIMIT_EXCEEDED"];
/** A new workspace sends those about its worker environment with status 400. */
const RETRY_LATER =
  /UnknownWorkerEnvironmentException|does not have any associated worker environments|There is no worker environment with id|Unknown worker environment|worker env .{0,200} not found|ClusterNotReadyException|REQUEST_LIMIT_EXCEEDED|RPC token bucket limit has been exceeded/;
const TRANSIENT = /Timed out after |deadline exceeded|try again later or try a faster operation/i;

/** Calls to a workspace: the given one, or else that of Pulumi config, the environment or the profile. */
export function workspaceClient(runtime: Runtime, address: WorkspaceAddress | undefined): Http {
  return clientOf(runtime, workspaceTarget(runtime, address));
}

/** Calls to an account. Paths start with `/api/2.0/accounts/{id}`. */
export function accountClient(runtime: Runtime, address: AccountAddress): Http {
  return clientOf(runtime, accountTarget(runtime, address));
}

/** Whether the API says that the object is not there. A gateway's 404, or an unknown endpoint's, says nothing of it. */
export function isMissing(error: unknown): boolean {
  if (!(error instanceof ServiceError) || error.isFromGateway) return false;
  if (error.code === "RESOURCE_DOES_NOT_EXIST" || error.code === "NOT_FOUND") return true;
  return error.status === 404 && error.code !== "ENDPOINT_NOT_FOUND" && error.code !== "FEATURE_DISABLED";
}

/** Whether the host cannot be reached or will not let us in. */
export function isShutOut(error: unknown): boolean {
  if (error instanceof SignInError || error instanceof NetworkError || error instanceof AddressBlocked) return true;
  if (!(error instanceof ServiceError)) return false;
  return error.isFromGateway || error.status === 401 || /Unauthorized access to (Org|workspace)/i.test(error.detail);
}

/** One client for each target, so that what it learns is shared. */
function clientOf(runtime: Runtime, target: Target): Http {
  return runtime.shared(["client", ...keyOf(target)], () => newClient(runtime, target));
}

function newClient(runtime: Runtime, target: Target): Http {
  return new Http(runtime, {
    origin: target.host,
    credential: new TargetCredential(runtime, target),
    isRetryLater: ({ codes, detail }) => codes.some((code) => THROTTLED.includes(code)) || RETRY_LATER.test(detail),
    isTransient: ({ detail }) => TRANSIENT.test(detail),
  });
}
