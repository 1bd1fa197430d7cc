import { tokenEndpoint, usualEndpoint } from "./discovery";
import { fromAzureDevOps, fromFile, fromGitHub, fromVariable, type IdToken } from "./id-tokens";
import { type Attempt, type Lack, lacking, type Method } from "./method";
import { OIDC_VARIABLE, type Setting } from "./settings";
import { askForAccessToken } from "./token-service";

export const envOidc = federated("env-oidc", ["oidcTokenEnv", "clientId"], ({ runtime, source, settings }) => {
  const name = settings.oidcTokenEnv ?? (source.values.authType && OIDC_VARIABLE);
  return name ? fromVariable(runtime, name) : { lacks: `${OIDC_VARIABLE} is not set`, isIrrelevant: true };
});

export const fileOidc = federated("file-oidc", ["databricksIdTokenFilepath", "clientId"], (attempt) => {
  const file = attempt.settings.databricksIdTokenFilepath;
  if (file) return fromFile(attempt.runtime, file);
  return { ...lacking(attempt, "databricksIdTokenFilepath"), isIrrelevant: true };
});

export const githubOidc = federated("github-oidc", ["clientId"], ({ runtime, target, settings }) =>
  fromGitHub(runtime, settings.audience ?? (async () => (await tokenEndpoint(runtime, target)).audience)),
);

export const azureDevOpsOidc = federated("azure-devops-oidc", ["clientId"], ({ runtime }) => fromAzureDevOps(runtime));

/** A method that trades an OIDC token for one of Databricks. With no client id, the account's own policy applies. */
function federated(type: string, askedBy: Setting[], idTokenFor: (attempt: Attempt) => IdToken | Lack): Method {
  return {
    type,
    askedBy,
    prepare(attempt) {
      const { runtime, target } = attempt;
      const { clientId } = attempt.settings;
      if (target.kind === "arm") return { lacks: "Azure does not take its tokens", isIrrelevant: true };
      const idToken = idTokenFor(attempt);
      if ("lacks" in idToken) return idToken;
      return {
        bearer: {
          key: [usualEndpoint(target), clientId, ...idToken.key],
          async fetch() {
            const subject = await idToken.read();
            const { url, headers } = await tokenEndpoint(runtime, target);
            return askForAccessToken(runtime, {
              method: "POST",
              url,
              headers,
              body: new URLSearchParams({
                grant_type: "urn:ietf:params:oauth:grant-type:token-exchange",
                subject_token: subject,
                subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
                scope: "all-apis",
                ...(clientId && { client_id: clientId }),
              }),
              secrets: [subject],
              advice: "Check that a federation policy takes the token's issuer, subject and audience.",
            });
          },
        },
      };
    },
  };
}
