import { SignInError } from "../errors";
import type { Runtime } from "../runtime";
import { expandHome } from "../sign-in/profiles";
import { reading } from "../sign-in/settings";
import { readCredentialsFile } from "./credentials-file";

interface Source {
  readonly token?: string;
  readonly account?: string;
  /** Names the token's place, for a message. */
  readonly tokenName: string;
}

export interface SpotToken {
  readonly token: string;
  readonly name: string;
}

/** The account that Pulumi config, the environment or the credentials file names. */
export function ambientSpotAccount(runtime: Runtime): string | undefined {
  return sourcesOf(runtime).find(({ account }) => account)?.account;
}

export function spotToken(runtime: Runtime): SpotToken {
  const sources = sourcesOf(runtime);
  const found = sources.find(({ token }) => token);
  if (found?.token) return { token: found.token.replace(/^Bearer\s+/i, ""), name: found.tokenName };
  throw new SignInError(`No Spot token is given. Set one of: ${sources.map(({ tokenName }) => tokenName).join("; ")}.`);
}

/** The file counts only if no token is set or a profile is named, so that its account never meets another's token. */
function sourcesOf(runtime: Runtime): Source[] {
  const { env, config } = runtime;
  const set = [
    {
      token: config("spotinst:token")?.trim(),
      account: config("spotinst:account")?.trim(),
      tokenName: "spotinst:token in Pulumi config",
    },
    { token: env.SPOTINST_TOKEN?.trim(), account: env.SPOTINST_ACCOUNT?.trim(), tokenName: "SPOTINST_TOKEN" },
  ];
  const profile = env.SPOTINST_CREDENTIALS_PROFILE || env.SPOTINST_PROFILE || undefined;
  if (profile === undefined && set.some(({ token }) => token)) return set;
  return [...set, runtime.shared(["spot profile"], () => profileOf(runtime, profile))];
}

function profileOf(runtime: Runtime, named: string | undefined): Source {
  const { env } = runtime;
  const path = env.SPOTINST_CREDENTIALS_FILE || env.SPOTINST_SHARED_CREDENTIALS_FILE || "~/.spotinst/credentials";
  const file = expandHome(runtime, path);
  const profiles = reading("Spot's credentials file", () => readCredentialsFile(file));
  const name = named ?? "default";
  if (profiles && name !== "default" && !profiles.has(name)) {
    const others = [...profiles.keys()].filter((other) => other !== "DEFAULT").join(", ") || "no named profile";
    throw new SignInError(`The Spot profile [${name}] is not in ${file}, which has: ${others}. Name one, or add it.`);
  }
  // A named profile borrows what it lacks from the default one.
  const valueOf = (key: string): string | undefined =>
    [name, "default", "DEFAULT"].map((each) => profiles?.get(each)?.get(key)).find(Boolean);
  return { token: valueOf("token"), account: valueOf("account"), tokenName: `token in profile [${name}] of ${file}` };
}
