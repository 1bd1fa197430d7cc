import { type Provisioning, provisioningOf } from "../../api/account/provisioning";
import { cloudOf } from "../../api/sign-in/clouds";
import { type JsonObject, member, UNKNOWN } from "../../diff";
import type { Scope } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { inAccount } from "../scopes";

export type ProvisionedCloud = "aws" | "gcp";

const NAMES = { aws: "AWS", gcp: "Google Cloud", azure: "Azure" };
const HOSTS = { aws: "https://accounts.cloud.databricks.com", gcp: "https://accounts.gcp.databricks.com" };

export const accountScope: Scope<Provisioning> = inAccount(provisioningOf);

/** The account, for an object that belongs on one cloud. A host that is known to be on another is refused before any call. */
export function accountOn(cloudFor: (args: JsonObject) => ProvisionedCloud | undefined): Scope<Provisioning> {
  const confirmCloud = (args: JsonObject, host: unknown): void => {
    const actual = typeof host === "string" && host !== UNKNOWN ? cloudOf(host)?.name : undefined;
    const wanted = cloudFor(args);
    if (actual === undefined || actual === wanted || (wanted === undefined && actual !== "azure")) return;
    const [cloud, example] = wanted ? [NAMES[wanted], HOSTS[wanted]] : [`${NAMES.aws} or ${NAMES.gcp}`, HOSTS.aws];
    throw new Refusal(
      `is for ${cloud}, but its account's host is on ${NAMES[actual]}. Set account.host to one such as ${example}.`,
    );
  };
  return {
    ...accountScope,
    confirm(args, defaulted, runtime) {
      accountScope.confirm?.(args, defaulted, runtime);
      confirmCloud(args, member(args.account, "host"));
    },
    connect(args, runtime) {
      const api = accountScope.connect(args, runtime);
      confirmCloud(args, api.http.origin);
      return api;
    },
  };
}
