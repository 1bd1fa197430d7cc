import { SignInError } from "../../errors";
import type { Runtime } from "../../runtime";
import type { Method } from "../method";
import { askForAccessToken } from "../token-service";
import { entraPass, outsideAzure } from "./pass";

const VIRTUAL_MACHINE = "http://169.254.169.254/metadata/identity/oauth2/token";

/** The identity of the machine. Its endpoint is called only for those who ask for this method. */
export const managedIdentity: Method = {
  type: "azure-msi",
  askedBy: ["azureUseMsi", "azureClientId"],
  prepare(attempt) {
    const { runtime, source, settings } = attempt;
    const isAskedFor = settings.azureUseMsi ?? source.values.authType;
    if (!isAskedFor) return { lacks: "it is not asked for", isIrrelevant: true };
    return (
      outsideAzure(attempt) ??
      entraPass(attempt, (resource) => {
        const { url, headers, version } = endpointOf(runtime, settings.azureMsiEndpoint);
        const query = { "api-version": version, resource, client_id: settings.azureClientId };
        const advice = "Check that the machine has a managed identity. If it has several, set ARM_CLIENT_ID.";
        return {
          key: [url, query],
          fetch: () => askForAccessToken(runtime, { method: "GET", url, headers, query, advice, noProxy: true }),
        };
      })
    );
  },
};

function endpointOf(
  { env }: Runtime,
  configured?: string,
): { url: string; headers: Record<string, string>; version: string } {
  const checked = (name: string, url: string): string => {
    if (/^https?:\/\//i.test(url) && URL.canParse(url)) return url;
    throw new SignInError(`Cannot use ${name}. It must be an address that starts with http:// or https://.`);
  };
  // App Service, Functions and Container Apps have an endpoint of their own.
  if (!configured && !env.ARM_MSI_ENDPOINT && env.IDENTITY_ENDPOINT && env.IDENTITY_HEADER) {
    const url = checked("IDENTITY_ENDPOINT", env.IDENTITY_ENDPOINT);
    return { url, headers: { "x-identity-header": env.IDENTITY_HEADER }, version: "2019-08-01" };
  }
  const url = configured
    ? checked("msiEndpoint in Pulumi config", configured)
    : checked("ARM_MSI_ENDPOINT", env.ARM_MSI_ENDPOINT || VIRTUAL_MACHINE);
  return { url, headers: { metadata: "true" }, version: "2018-02-01" };
}
