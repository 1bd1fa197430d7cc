import type { Kernel } from "../kernel/kernel";
import { Refusal, Reply } from "../kernel/reply";
import { bearerToken, type Request } from "../kernel/request";
import type { RoutedRequest } from "../kernel/router";
import type { Principal } from "../kernel/tokens";
import { isWire, type Wire } from "../kernel/wire";
import { subjectOf } from "./federation";
import { jwtOf } from "./jwt";

/** The kernel's audiences for each resource that a token can be asked for. */
const RESOURCES: readonly [RegExp, string[]][] = [
  [/^2ff814a6-3304-4ab8-85cb-cd0e6f879c1d$/, ["workspace", "account"]],
  [
    /^https:\/\/management\.(azure\.com|core\.windows\.net|(core\.)?(usgovcloudapi\.net|chinacloudapi\.cn))\/?$/,
    ["arm"],
  ],
];

export interface AzureIdentity {
  tenantId: string;
  subscriptionId: string;
  clientId: string;
  clientSecret: string;
}

/** The one Entra application, and where it lives. */
export function azureIdentity({ ids }: Kernel): AzureIdentity {
  const uuid = (label: string): string => ids.secret(label).replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  return {
    tenantId: "7e4a4700-5c1d-4b6e-8a3f-2d9c0b1e6f54",
    subscriptionId: "5b5c4190-3e7a-4d28-9f61-8c0a7d2b4e13",
    clientId: uuid("Entra client"),
    clientSecret: `8Q~${ids.secret("Entra secret")}`,
  };
}

/** Who is calling ARM. Refuses, as ARM does, a call with no live token for it. */
export function armPrincipal(kernel: Kernel, request: Request): Principal {
  const token = bearerToken(request);
  const grant = kernel.tokens.verify(token, "arm");
  if (typeof grant !== "string") return grant.principal;
  const [code, message] = !token
    ? ["AuthenticationFailed", "Authentication failed. The 'Authorization' header is missing."]
    : grant === "expired"
      ? ["ExpiredAuthenticationToken", "The access token has expired."]
      : ["InvalidAuthenticationToken", "The access token is invalid."];
  throw new Refusal(message, Reply.json(401, { error: { code, message } }));
}

function entraError(status: number, error: string, code: number, text: string): Refusal {
  const description = `AADSTS${code}: ${text}\r\nTrace ID: 0\r\nCorrelation ID: 0`;
  return new Refusal(description, Reply.json(status, { error, error_description: description, error_codes: [code] }));
}

function signIn(kernel: Kernel, application: AzureIdentity, tenant: string | undefined, form: Wire): Principal {
  const { tenantId, clientId, clientSecret } = application;
  if (tenant !== tenantId) throw entraError(400, "invalid_request", 90002, `Tenant '${String(tenant)}' not found.`);
  if (form.grant_type !== "client_credentials") {
    throw entraError(400, "unsupported_grant_type", 70003, "The grant type is not supported.");
  }
  if (form.client_id !== clientId) {
    throw entraError(400, "unauthorized_client", 700016, "The application was not found in the directory.");
  }
  if (form.client_assertion_type === "urn:ietf:params:oauth:client-assertion-type:jwt-bearer") {
    const text = "No matching federated identity record found for presented assertion.";
    if (!subjectOf(kernel, form.client_assertion)) throw entraError(400, "invalid_request", 70021, text);
  } else if (form.client_secret !== clientSecret) {
    throw entraError(401, "invalid_client", 7000215, "Invalid client secret provided.");
  }
  return { name: clientId, kind: "servicePrincipal", isAdmin: true };
}

/** Adds Entra's token endpoint, and gives the variables that sign a program in there. */
export function startEntra(kernel: Kernel, application: AzureIdentity, lifetime: () => number): Record<string, string> {
  const issue = ({ params, body }: RoutedRequest): Wire => {
    const form = isWire(body) ? body : {};
    const principal = signIn(kernel, application, params.tenant, form);
    const audiences = RESOURCES.find(([pattern]) => pattern.test(String(form.resource)))?.[1];
    if (!audiences) throw entraError(400, "invalid_resource", 500011, "The resource principal was not found.");
    const expiresAt = kernel.clock.now() + lifetime();
    return {
      token_type: "Bearer",
      // This version of the endpoint gives its numbers as text.
      expires_in: String(Math.floor(lifetime() / 1000)),
      expires_on: String(Math.floor(expiresAt / 1000)),
      resource: form.resource,
      access_token: kernel.tokens.issue({ principal, audiences, expiresAt }, jwtOf({ appid: principal.name })),
    };
  };
  kernel.openRoute("POST /entra/:tenant/oauth2/token", issue, { write: false });

  const { tenantId, subscriptionId, clientId, clientSecret } = application;
  return {
    AZURE_AUTHORITY_HOST: `${kernel.url}/entra`,
    PLUMBLINE_ARM_URL: kernel.url,
    ARM_TENANT_ID: tenantId,
    ARM_SUBSCRIPTION_ID: subscriptionId,
    ARM_CLIENT_ID: clientId,
    ARM_CLIENT_SECRET: clientSecret,
    DATABRICKS_HOST: kernel.url,
    DATABRICKS_CLOUD: "azure",
    // The personal token would win, and it opens the default workspace alone.
    DATABRICKS_TOKEN: "",
  };
}
