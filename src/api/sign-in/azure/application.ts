import { path } from "../../http";
import { parseUrl } from "../address";
import { fromFile, fromGitHub, fromVariable, type IdToken } from "../id-tokens";
import { type Attempt, type Lack, lacking, type Method, type Pass } from "../method";
import { reading } from "../settings";
import { askForAccessToken } from "../token-service";
import { entraPass, outsideAzure } from "./pass";

/** What an application shows Entra to prove who it is. */
interface Proof {
  /** Tells it from other proofs. */
  readonly key: unknown;
  readonly advice: string;
  form(): Promise<{ client_secret: string } | { client_assertion: string; client_assertion_type: string }>;
}

export const azureClientSecret: Method = {
  type: "azure-client-secret",
  askedBy: ["azureClientId", "azureClientSecret"],
  prepare(attempt) {
    const secret = attempt.settings.azureClientSecret;
    if (!secret)
      return outsideAzure(attempt) ?? lacking(attempt, "azureClientId", "azureClientSecret", "azureTenantId");
    return applicationPass(attempt, {
      key: secret,
      advice: "Check the client's id and tenant, and that the secret is its value, not its id, and has not expired.",
      form: () => Promise.resolve({ client_secret: secret }),
    });
  },
};

/** An OIDC token for Entra, as Pulumi ESC, Kubernetes' workload identity and Azure's other tools pass it on. */
export const azureOidc = federated("azure-oidc", ({ runtime, settings }) => {
  const { azureOidcToken: token, azureOidcTokenFile } = settings;
  if (token) return { key: ["config", token], read: () => token };
  const file = azureOidcTokenFile || runtime.env.ARM_OIDC_TOKEN_FILE_PATH || runtime.env.AZURE_FEDERATED_TOKEN_FILE;
  const given = file ? fromFile(runtime, file) : fromVariable(runtime, "ARM_OIDC_TOKEN");
  return "lacks" in given ? { ...given, isIrrelevant: !file } : given;
});

export const githubOidcAzure = federated("github-oidc-azure", ({ runtime, settings }) =>
  fromGitHub(runtime, settings.azureOidcAudience ?? "api://AzureADTokenExchange"),
);

function federated(type: string, idTokenOf: (attempt: Attempt) => IdToken | Lack): Method {
  return {
    type,
    askedBy: ["azureClientId"],
    prepare(attempt) {
      const idToken = idTokenOf(attempt);
      if ("lacks" in idToken) return idToken;
      return applicationPass(attempt, {
        key: idToken.key,
        advice: "Check that a federated credential of the application takes the token's issuer, subject and audience.",
        form: async () => ({
          client_assertion: await idToken.read(),
          client_assertion_type: "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
        }),
      });
    },
  };
}

function applicationPass(attempt: Attempt, proof: Proof): Pass | Lack {
  const { runtime } = attempt;
  const { azureClientId, azureTenantId } = attempt.settings;
  const elsewhere = outsideAzure(attempt);
  if (elsewhere) return elsewhere;
  if (!azureClientId || !azureTenantId) return lacking(attempt, "azureClientId", "azureTenantId");

  return entraPass(attempt, (resource, cloud) => {
    const authority = reading("AZURE_AUTHORITY_HOST", () =>
      parseUrl(runtime.env.AZURE_AUTHORITY_HOST || cloud.authority),
    );
    const url = authority.origin + authority.pathname.replace(/\/$/, "") + path`/${azureTenantId}/oauth2/token`;
    return {
      key: [url, azureClientId, proof.key, resource],
      async fetch() {
        const form = await proof.form();
        return askForAccessToken(runtime, {
          method: "POST",
          url,
          body: new URLSearchParams({ grant_type: "client_credentials", client_id: azureClientId, resource, ...form }),
          secrets: ["client_secret" in form ? form.client_secret : form.client_assertion],
          advice: proof.advice,
        });
      },
    };
  });
}
