import type { AuthClient, IdTokenProvider, JWTInput } from "google-auth-library";
import { z } from "zod";
import { SignInError, without } from "../../errors";
import { fetchOf } from "../../exchange";
import { path } from "../../http";
import type { Runtime } from "../../runtime";
import { askForAccessToken, askTokenService } from "../token-service";
import type { Token } from "../tokens";
import { defaultKey } from "./keys";

const SCOPES = ["https://www.googleapis.com/auth/cloud-platform", "https://www.googleapis.com/auth/compute"];
const LIFETIME = 3_600_000;

/** The two tokens of a service account. */
export interface GoogleAccount {
  idToken(audience: string): Promise<Token>;
  accessToken(): Promise<Token>;
}

/** The service account that a key belongs to. */
export function ownerOf(runtime: Runtime, key: JWTInput): GoogleAccount {
  return {
    idToken: async (audience) =>
      hourLong(runtime, await withClient(runtime, key, (client) => idTokenOf(client, audience))),
    accessToken: async () => hourLong(runtime, await accessTokenOf(runtime, key)),
  };
}

/** A service account, acted for by the owner of a key, or else by the application default credentials. */
export function impersonated(runtime: Runtime, email: string, key: JWTInput | undefined): GoogleAccount {
  const generate = async <T>(what: string, body: object, schema: z.ZodType<T>): Promise<T> => {
    const call = {
      method: "POST",
      url: "https://iamcredentials.googleapis.com" + path`/v1/projects/-/serviceAccounts/${email}:${what}`,
      headers: { authorization: `Bearer ${key ? await accessTokenOf(runtime, key) : await defaultToken(runtime)}` },
      body,
      advice: `Check that the caller has the role Service Account Token Creator on ${email}.`,
    } as const;
    return askTokenService(runtime, call, schema);
  };
  const token = z.string().min(1);
  return {
    async idToken(audience) {
      const answer = await generate("generateIdToken", { audience, includeEmail: true }, z.object({ token }));
      return hourLong(runtime, answer.token);
    },
    async accessToken() {
      const answer = await generate("generateAccessToken", { scope: SCOPES }, z.object({ accessToken: token }));
      return hourLong(runtime, answer.accessToken);
    },
  };
}

/** The library's own search is not used, since it ends by probing for a metadata server. */
async function defaultToken(runtime: Runtime): Promise<string> {
  const { GOOGLE_OAUTH_ACCESS_TOKEN: given, GCE_METADATA_HOST: host } = runtime.env;
  if (given) return given.trim();
  const key = defaultKey(runtime);
  if (key) return accessTokenOf(runtime, key);
  if (!host) {
    throw new SignInError(
      "Found no Google credentials to impersonate it with. Run `gcloud auth application-default login`, or set " +
        "GOOGLE_APPLICATION_CREDENTIALS. On a machine in Google Cloud, set GCE_METADATA_HOST=metadata.google.internal.",
    );
  }
  const url = `http://${host}/computeMetadata/v1/instance/service-accounts/default/token`;
  const headers = { "metadata-flavor": "Google" };
  return (await askForAccessToken(runtime, { method: "GET", url, headers, noProxy: true })).value;
}

function idTokenOf(client: AuthClient & Partial<IdTokenProvider>, audience: string): Promise<string> {
  if (!client.fetchIdToken) throw new Error("they are of a kind that has no ID tokens");
  return client.fetchIdToken(audience);
}

function accessTokenOf(runtime: Runtime, key: JWTInput): Promise<string> {
  return withClient(runtime, key, async (client) => z.string().parse((await client.getAccessToken()).token));
}

async function withClient<T>(runtime: Runtime, key: JWTInput, use: (client: AuthClient) => Promise<T>): Promise<T> {
  const { GoogleAuth } = await import("google-auth-library");
  try {
    const transporterOptions = { fetchImplementation: fetchOf(runtime), noProxy: [/./] };
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- the key is the user's own, of any kind that Google makes
    return await use(new GoogleAuth({ scopes: SCOPES }).fromJSON(key, { transporterOptions }));
  } catch (error) {
    const said = without([key.private_key, key.client_secret, key.refresh_token], (error as Error).message);
    throw new SignInError(`Google gave no token (${said}). Check that the credentials are whole and still valid.`);
  }
}

function hourLong({ clock }: Runtime, value: string): Token {
  return { value, expiresAt: clock.now() + LIFETIME };
}
