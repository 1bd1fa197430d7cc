import { tokenEndpoint, usualEndpoint } from "./discovery";
import { lacking, type Method } from "./method";
import { askForAccessToken } from "./token-service";

export const oauthClient: Method = {
  type: "oauth-m2m",
  askedBy: ["clientId", "clientSecret"],
  prepare(attempt) {
    const { runtime, target } = attempt;
    const { clientId, clientSecret } = attempt.settings;
    if (!clientId || !clientSecret) return lacking(attempt, "clientId", "clientSecret");
    const basic = btoa(`${encodeURIComponent(clientId)}:${encodeURIComponent(clientSecret)}`);
    return {
      bearer: {
        key: [usualEndpoint(target), basic],
        async fetch() {
          const { url, headers } = await tokenEndpoint(runtime, target);
          return askForAccessToken(runtime, {
            method: "POST",
            url,
            headers: { ...headers, authorization: `Basic ${basic}` },
            body: new URLSearchParams({ grant_type: "client_credentials", scope: "all-apis" }),
            secrets: [clientSecret],
            // A workspace answers a principal that is not assigned to it just as it answers a wrong secret.
            advice: `Check the client's id and secret, and that the service principal is a member of this ${target.kind}.`,
          });
        },
      },
    };
  },
};
