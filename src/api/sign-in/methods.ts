import { azureClientSecret, azureOidc, githubOidcAzure } from "./azure/application";
import { azureCli } from "./azure/cli";
import { managedIdentity } from "./azure/managed-identity";
import { databricksCli } from "./databricks-cli";
import { azureDevOpsOidc, envOidc, fileOidc, githubOidc } from "./federation";
import { googleImpersonation, googleKey } from "./google/methods";
import { lacking, type Method } from "./method";
import { oauthClient } from "./oauth";

const personalToken: Method = {
  type: "pat",
  askedBy: ["token"],
  prepare: (attempt) => (attempt.settings.token ? { bearer: attempt.settings.token } : lacking(attempt, "token")),
};

const password: Method = {
  type: "basic",
  askedBy: ["username"],
  prepare: () => ({ lacks: "Databricks no longer takes a user name and password" }),
};

/** In the order in which they are tried within one source. */
export const METHODS: readonly Method[] = [
  personalToken,
  oauthClient,
  envOidc,
  fileOidc,
  githubOidc,
  azureDevOpsOidc,
  azureClientSecret,
  managedIdentity,
  azureOidc,
  githubOidcAzure,
  googleImpersonation,
  googleKey,
  password,
];

/** What may be signed in already, with no setting to show it. Each is tried when no source gives credentials. */
export const TOOLS: readonly Method[] = [databricksCli, githubOidc, azureCli];
