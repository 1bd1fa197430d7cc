import { unescape } from "node:querystring";
import { accountCaller } from "../access/scim/callers";
import { holderOfSecret } from "../credentials/secrets";
import type { Kernel } from "../kernel/kernel";
import { Refusal, refusal, Reply } from "../kernel/reply";
import { namedWorkspaceId, type Request } from "../kernel/request";
import type { Service } from "../kernel/service";
import type { Grant, Principal } from "../kernel/tokens";
import { isWire, type Wire } from "../kernel/wire";
import { azureIdentity, startEntra } from "./entra";
import { callerUnderPolicy, issueIdToken, issueIdTokenWith, subjectOf } from "./federation";
import { jwtOf } from "./jwt";

const switches = {
  expiresInIsText: "A token's `expires_in` is a string, not a number.",
  accessTokensOpaque: "An OAuth access token is not a JWT that names its holder.",
  tokensOnlyAtDiscoveredEndpoint: "The host, which is a unified one, answers 404 at `/oidc/v1/token`.",
};

const durations = { accessToken: 3_600_000, idToken: 300_000 };

function oauthError(status: number, error: string, description: string): Refusal {
  return new Refusal(description, Reply.json(status, { error, error_description: description }));
}

const invalidClient = (): Refusal => oauthError(401, "invalid_client", "Client authentication failed");

/** Finds who is signing in at a token endpoint, or throws an `oauthError`. */
export type GrantType = (kernel: Kernel, form: Wire, request: Request) => Principal;

const clientCredentials: GrantType = (kernel, form, { headers }) => {
  const basic = /^Basic (.+)$/i.exec(headers.authorization ?? "")?.[1];
  const [id, secret] = basic
    ? Buffer.from(basic, "base64").toString().split(":").map(unescape)
    : [form.client_id, form.client_secret];
  const client = kernel.tokens.clients.get(String(id));
  if (client && client.secret === secret) return client.principal;
  const holder = holderOfSecret(kernel, String(id), secret);
  if (!holder) throw invalidClient();
  return accountCaller(kernel, holder);
};

const tokenExchange: GrantType = (kernel, form) => {
  const isJwt = form.subject_token_type === "urn:ietf:params:oauth:token-type:jwt";
  const federated = isJwt && callerUnderPolicy(kernel, form.subject_token, form.client_id as string | undefined);
  if (federated) return federated;
  const subject = isJwt ? subjectOf(kernel, form.subject_token) : undefined;
  if (!subject) throw oauthError(400, "invalid_grant", "The token matches no federation policy, or has expired");
  if (form.client_id === undefined) return subject;
  const client = kernel.tokens.clients.get(form.client_id as string);
  if (!client) throw invalidClient();
  return client.principal;
};

const GRANT_TYPES = new Map<unknown, GrantType>([
  ["client_credentials", clientCredentials],
  ["urn:ietf:params:oauth:grant-type:token-exchange", tokenExchange],
]);

function signIn(kernel: Kernel, request: Request): Principal {
  const form = isWire(request.body) ? request.body : {};
  const grantType = GRANT_TYPES.get(form.grant_type);
  if (!grantType) throw oauthError(400, "unsupported_grant_type", "The grant type is missing or not supported");
  return grantType(kernel, form, request);
}

function tokenAnswer(kernel: Kernel, grant: Grant): Wire {
  const lifetime = kernel.durations(durations).accessToken;
  const seconds = Math.floor(lifetime / 1000);
  const expiresAt = kernel.clock.now() + lifetime;
  const claims = { sub: grant.principal.name, exp: Math.floor(expiresAt / 1000) };
  const token = kernel.switches(switches).accessTokensOpaque ? undefined : jwtOf(claims);
  return {
    access_token: kernel.tokens.issue({ ...grant, expiresAt }, token),
    token_type: "Bearer",
    scope: "all-apis",
    expires_in: kernel.switches(switches).expiresInIsText ? String(seconds) : seconds,
  };
}

function addTokenRoutes(kernel: Kernel): void {
  const forWorkspace = (request: Request): Wire => {
    if (kernel.switches(switches).tokensOnlyAtDiscoveredEndpoint) throw refusal(404, "NOT_FOUND", "Not Found", "html");
    const principal = signIn(kernel, request);
    // A principal that is not assigned to the workspace is answered as if its secret were wrong.
    if (!kernel.workspaces.get(kernel.workspaceIdOf(request))?.admits(principal)) throw invalidClient();
    return tokenAnswer(kernel, { principal, audiences: ["workspace"], workspaceId: namedWorkspaceId(request) });
  };
  kernel.openRoute("POST /oidc/v1/token", forWorkspace, { write: false });
  kernel.openRoute(
    "POST /oidc/accounts/:accountId/v1/token",
    (request) => {
      if (request.params.accountId !== kernel.accountId) throw invalidClient();
      return tokenAnswer(kernel, { principal: signIn(kernel, request), audiences: ["account", "workspace"] });
    },
    { write: false },
  );
}

function addDiscoveryRoutes(kernel: Kernel): void {
  const document = "/.well-known/oauth-authorization-server";
  for (const prefix of ["/oidc", "/oidc/accounts/:accountId"]) {
    kernel.openRoute(`GET ${prefix}${document}`, ({ path }) => {
      const issuer = kernel.url + path.slice(0, -document.length);
      return { issuer, authorization_endpoint: `${issuer}/v1/authorize`, token_endpoint: `${issuer}/v1/token` };
    });
  }
  // The account and its workspaces share one origin, so the account's tokens are the ones that open all of it.
  kernel.openRoute("GET /.well-known/databricks-config", (request) => {
    const workspace = kernel.workspaces.get(kernel.workspaceIdOf(request));
    return {
      oidc_endpoint: `${kernel.url}/oidc/accounts/{account_id}`,
      account_id: kernel.accountId,
      workspace_id: namedWorkspaceId(request),
      cloud: workspace?.cloud.toUpperCase(),
      host_type: "unified",
      token_federation_default_oidc_audiences: [kernel.accountId],
    };
  });
}

/** Sign-in: a personal token for the default workspace, one OAuth client and one Entra application. */
export const oauth = {
  switches,
  durations,
  start(kernel: Kernel) {
    const token = kernel.tokens.issue(
      { principal: kernel.user, audiences: ["workspace"], workspaceId: kernel.defaultWorkspace.id },
      `dapi${kernel.ids.secret("personal token")}`,
    );
    const clientId = kernel.ids.uuid();
    const clientSecret = `dose${kernel.ids.secret("client secret")}`;
    const principal: Principal = { name: clientId, kind: "servicePrincipal", isAdmin: true };
    kernel.tokens.clients.set(clientId, { secret: clientSecret, principal });
    const entra = azureIdentity(kernel);
    addTokenRoutes(kernel);
    addDiscoveryRoutes(kernel);
    return {
      env: { DATABRICKS_HOST: kernel.url, DATABRICKS_TOKEN: token },
      handles: {
        token,
        clientId,
        clientSecret,
        /** Gives the OAuth client a new secret. The old one, which `accountEnv` still holds, no longer signs in. */
        rotateClientSecret(): string {
          const secret = `dose${kernel.ids.hex(32)}`;
          kernel.tokens.clients.set(clientId, { secret, principal });
          return secret;
        },
        /** The variables that sign a program in to the account and to every workspace by OAuth. Use them over `env`, or alone. */
        accountEnv: {
          DATABRICKS_HOST: kernel.url,
          DATABRICKS_ACCOUNT_ID: kernel.accountId,
          DATABRICKS_CLIENT_ID: clientId,
          DATABRICKS_CLIENT_SECRET: clientSecret,
          DATABRICKS_TOKEN: "",
        },
        /** A new OIDC token that Databricks and Entra trust. One with claims needs a federation policy that takes them. */
        idToken(claims?: Record<string, unknown>): string {
          const lifetime = kernel.durations(durations).idToken;
          return claims ? issueIdTokenWith(kernel, claims, lifetime) : issueIdToken(kernel, lifetime);
        },
        entra,
        /** Gives the Entra application a new secret. The old one, which `azureEnv` still holds, no longer signs in. */
        rotateEntraSecret: (): string => (entra.clientSecret = `8Q~${kernel.ids.hex(32)}`),
        /** The variables that sign a program in to ARM and to every workspace by Entra. Use them over `env`, or alone. */
        azureEnv: startEntra(kernel, entra, () => kernel.durations(durations).accessToken),
      },
    };
  },
} satisfies Service;
