import { SignInError } from "../errors";
import type { Runtime } from "../runtime";
import type { AccountAddress, WorkspaceAddress } from "./address";
import { accountHostOf, isAccountHost } from "./clouds";
import { namedSources } from "./profiles";
import { firstOf, type Source } from "./settings";

/** The workspace that Pulumi config, the environment or the profile gives. */
export function ambientWorkspace(runtime: Runtime): WorkspaceAddress | undefined {
  const sources = ambientSources(runtime);
  const host = workspaceSource(runtime)?.values.host;
  if (!host) return undefined;
  const agreeing = sources.filter(({ values }) => (values.host ?? host) === host);
  const workspaceId = firstOf(agreeing, "workspaceId");
  const accountId = firstOf(agreeing, "accountId");
  const azureResourceId = firstOf(agreeing, "azureWorkspaceResourceId");
  return {
    host,
    ...(workspaceId && { workspaceId }),
    ...(accountId && { accountId }),
    ...(azureResourceId && { azureResourceId }),
  };
}

/** Where the host of that workspace is written. */
export function workspaceSource(runtime: Runtime): Source | undefined {
  return ambientSources(runtime).find(({ values: { host } }) => host && !isAccountHost(host));
}

/** The account that Pulumi config, the environment or the profile gives. */
export function ambientAccount(runtime: Runtime): AccountAddress | undefined {
  const accountId = firstOf(ambientSources(runtime), "accountId");
  if (!accountId) return undefined;
  const host = ambientAccountHost(runtime, accountId);
  return { accountId, ...(host && { host }) };
}

/** The host that the same sources give for an account. A profile that the caller names comes before them. */
export function ambientAccountHost(runtime: Runtime, accountId: string, connection?: Source): string | undefined {
  const sources = ambientSources(runtime, connection);
  const host = firstOf(
    sources.filter(({ values }) => (values.accountId ?? accountId) === accountId),
    "host",
  );
  return host && accountHostOf(host);
}

/** Says where a workspace was looked for in vain. */
export function noWorkspace(runtime: Runtime): SignInError {
  const { sources, file } = namedSources(runtime);
  const looked = ambientSources(runtime);
  const lines = looked.map(
    ({ values, spell }) => `${spell("host")} ${values.host ? "is an account's host" : "is not set"}`,
  );
  if (!looked.some(({ profile }) => profile)) {
    const others = (): string => (file.names.length > 0 ? `, only ${file.names.join(", ")}` : "");
    lines.push(
      isSelfContained(sources)
        ? `${file.path} is not read, since a host or a token is set and no profile is named`
        : `${file.path} ${file.exists ? `has no default profile${others()}` : "does not exist"}`,
    );
  }
  return new SignInError(
    `No Databricks workspace is given:\n${lines.map((line) => `  - ${line}\n`).join("")}` +
      "Pass `workspace`, set DATABRICKS_HOST, or name a profile in DATABRICKS_CONFIG_PROFILE.",
  );
}

function ambientSources(runtime: Runtime, connection?: Source): Source[] {
  const { sources, file } = namedSources(runtime, connection);
  const fallback = isSelfContained(sources) ? undefined : file.defaultProfile();
  return fallback ? [...sources, fallback] : sources;
}

/** A token counts, since it must not go to whichever host the default profile happens to have. */
function isSelfContained(sources: readonly Source[]): boolean {
  return sources.some(({ values, profile }) => profile ?? values.host ?? values.token);
}
