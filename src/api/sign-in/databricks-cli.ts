import { z } from "zod";
import { askCommand } from "./command";
import type { Attempt, Method } from "./method";
import { expandHome } from "./profiles";
import { isHomeOf } from "./reach";

const Printed = z.object({
  access_token: z.string().min(1),
  expiry: z.string().transform(Date.parse).pipe(z.number()),
});

/** With these the CLI could pick another host's sign-in than the one that is asked for. */
const STEERING = ["HOST", "CONFIG_PROFILE", "ACCOUNT_ID", "WORKSPACE_ID", "AUTH_TYPE", "TOKEN"];

/** A person who has run `databricks auth login`. */
export const databricksCli: Method = {
  type: "databricks-cli",
  askedBy: [],
  prepare(attempt) {
    const { runtime, target, settings } = attempt;
    if (target.kind === "arm") return { lacks: "Azure does not take its tokens", isIrrelevant: true };
    const which = selector(attempt);
    const command = {
      file: expandHome(runtime, settings.databricksCliPath ?? "databricks"),
      args: ["auth", "token", ...which],
      env: {
        ...Object.fromEntries(STEERING.map((name) => [`DATABRICKS_${name}`, undefined])),
        DATABRICKS_CONFIG_FILE: settings.configFile && expandHome(runtime, settings.configFile),
      },
      advice: `Run \`databricks auth login ${which.join(" ")}\`.`,
    };
    return {
      bearer: {
        key: [command],
        async fetch() {
          const { access_token, expiry } = await askCommand(runtime, command, Printed);
          return { value: access_token, expiresAt: expiry };
        },
      },
    };
  },
};

/** The CLI keeps a sign-in under its profile if it has one, and else under its host. */
function selector({ target, source, sources }: Attempt): string[] {
  const own = [source, ...sources].find(({ profile, values }) => profile && isHomeOf(values, target))?.profile;
  if (own) return ["--profile", own.name];
  const account = target.kind === "account" && target.accountId ? ["--account-id", target.accountId] : [];
  return ["--host", target.host, ...account];
}
