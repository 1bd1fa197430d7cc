import { z } from "zod";
import { ServiceError, SignInError, without } from "../errors";
import { type Call, Http } from "../http";
import type { Runtime } from "../runtime";
import type { Token } from "./tokens";

export interface TokenCall extends Pick<Call, "method" | "headers" | "body" | "query" | "noProxy"> {
  readonly url: string | URL;
  /** What the call sends that a refusal must not echo. */
  readonly secrets?: readonly (string | undefined)[];
  /** What to do about a refusal. */
  readonly advice?: string;
}

const seconds = z
  .union([z.number(), z.string().regex(/^\d+$/).transform(Number)])
  .optional()
  .catch(undefined);
const OAuthAnswer = z.object({ access_token: z.string().min(1), expires_in: seconds, expires_on: seconds });

/** Calls a service that gives tokens. Its refusal is a `SignInError`, so that a 404 is never taken for a missing object. */
export async function askTokenService<T>(runtime: Runtime, call: TokenCall, schema: z.ZodType<T>): Promise<T> {
  const { url, secrets = [], advice, ...rest } = call;
  const { origin, pathname, search } = new URL(url);
  const http = new Http(runtime, { origin, retrySeconds: 60 });
  try {
    return await http.json({ ...rest, path: pathname + search, urgent: true }, schema);
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    const said = without(secrets, error.message);
    throw new SignInError(advice && error.status < 500 ? `${said}\n${advice}` : said);
  }
}

/** Gets an access token in the form that OAuth defines. */
export async function askForAccessToken(runtime: Runtime, call: TokenCall): Promise<Token> {
  const answer = await askTokenService(runtime, call, OAuthAnswer);
  const fallback = answer.expires_on === undefined ? runtime.clock.now() + 3_600_000 : answer.expires_on * 1000;
  return {
    value: answer.access_token,
    expiresAt: answer.expires_in === undefined ? fallback : runtime.clock.now() + answer.expires_in * 1000,
  };
}
