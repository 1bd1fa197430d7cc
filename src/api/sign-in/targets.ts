import type { Runtime } from "../runtime";
import { type AccountAddress, type Auth, parseHost, parseUrl, type Target, type WorkspaceAddress } from "./address";
import { ambientAccountHost, ambientWorkspace, noWorkspace } from "./ambient";
import { azureCloudNamedIn } from "./azure/clouds";
import { withConfiguredCloud } from "./azure/provider-config";
import { AWS_ACCOUNTS } from "./clouds";
import { namedSources } from "./profiles";
import { connectionSource, reading } from "./settings";

/** The given workspace, or else that of Pulumi config, the environment or the profile. */
export function workspaceTarget(runtime: Runtime, address?: WorkspaceAddress): Target {
  const workspace = address ?? ambientWorkspace(runtime);
  if (!workspace) throw noWorkspace(runtime);
  const parsed = parseHost(workspace.host);
  return {
    ...workspace,
    kind: "workspace",
    host: parsed.host,
    workspaceId: workspace.workspaceId ?? parsed.workspaceId,
    accountId: workspace.accountId ?? parsed.accountId,
  };
}

/** An account at its own host, or else at the configured one, or else at that of AWS. */
export function accountTarget(runtime: Runtime, { accountId, host, auth }: AccountAddress): Target {
  const origin = host ? parseHost(host).host : ambientAccountHost(runtime, accountId, connectionSource(auth));
  return { kind: "account", host: origin ?? AWS_ACCOUNTS, accountId, auth };
}

/** The Resource Manager of the configured Azure cloud, unless `PLUMBLINE_ARM_URL` moves it. */
export function armTarget(runtime: Runtime, auth?: Auth): Target {
  const moved = runtime.env.PLUMBLINE_ARM_URL;
  const url = moved
    ? reading("PLUMBLINE_ARM_URL", () => parseUrl(moved))
    : new URL(
        azureCloudNamedIn(withConfiguredCloud(runtime, namedSources(runtime, connectionSource(auth)).sources, "arm"))
          .arm,
      );
  return { kind: "arm", host: url.origin, auth };
}

/** Equal for targets that are the same place and the same identity. */
export function keyOf({ kind, host, workspaceId, accountId, azureResourceId, auth = {} }: Target): unknown[] {
  return [kind, host, workspaceId, accountId, azureResourceId, Object.entries(auth).sort()];
}
