import type { JWTInput } from "google-auth-library";
import { type Attempt, isIn, type Lack, lacking, type Method, type Pass } from "../method";
import { optional } from "../tokens";
import { readKey } from "./keys";
import { type GoogleAccount, impersonated, ownerOf } from "./tokens";

const ELSEWHERE: Lack = { lacks: "the host is not known to be in Google Cloud" };

export const googleKey: Method = {
  type: "google-credentials",
  askedBy: ["googleCredentials"],
  prepare(attempt) {
    if (!isIn("gcp", attempt)) return ELSEWHERE;
    const key = keyOf(attempt);
    if (!key) return lacking(attempt, "googleCredentials");
    if (key.type === "service_account") return googlePass(attempt, ownerOf(attempt.runtime, key));
    const setting = attempt.source.spell("googleServiceAccount");
    return { lacks: `it is not the key of a service account. Name one to impersonate in ${setting}` };
  },
};

export const googleImpersonation: Method = {
  type: "google-id",
  askedBy: ["googleServiceAccount"],
  prepare(attempt) {
    if (!isIn("gcp", attempt)) return ELSEWHERE;
    const { runtime } = attempt;
    const email = attempt.settings.googleServiceAccount;
    if (!email) return lacking(attempt, "googleServiceAccount");
    if (!/^[\w.+-]+@[\w.-]+$/.test(email)) return { lacks: "it must be the e-mail address of a service account" };
    const key = keyOf(attempt);
    return googlePass(attempt, key?.client_email === email ? ownerOf(runtime, key) : impersonated(runtime, email, key));
  },
};

function keyOf({ runtime, source, sources, settings }: Attempt): JWTInput | undefined {
  const { spell } = [source, ...sources].find(({ values }) => values.googleCredentials) ?? source;
  const given = settings.googleCredentials;
  return given ? readKey(runtime, spell("googleCredentials"), given) : undefined;
}

function googlePass({ runtime, target, source, settings }: Attempt, account: GoogleAccount): Pass {
  const key = [source.values.authType, settings.googleServiceAccount, settings.googleCredentials];
  // Only the calls that make things in the user's own project need the access token.
  const access = optional(runtime.clock, { key: ["google", ...key], fetch: () => account.accessToken() });
  return {
    bearer: { key: ["google", target.host, ...key], fetch: () => account.idToken(target.host) },
    headers: { "x-databricks-gcp-sa-access-token": access },
  };
}
