import { azureClientSecret } from "./azure/application";
import { lacking, type Method } from "./method";
import { oauthClient } from "./oauth";

const personalToken: Method = {
  type: "pat",
  askedBy: ["token"],
  prepare: (attempt) => (attempt.settings.token ? { bearer: attempt.settings.token } : lacking(attempt, "token")),
};

const password: Method = {
  type: "basic",
  askedBy: ["username"],
  prepare: () => ({ lacks: "Databricks no longer takes a user name and password" }),
};

/** In the order in which they are tried within one source. */
export const METHODS: readonly Method[] = [personalToken, oauthClient, azureClientSecret, password];

/** Tools in which a person may be signed in. They are tried when no source gives credentials. */
export const TOOLS: readonly Method[] = [];
