import { accountClient, workspaceClient } from "../api/databricks";
import type { Http } from "../api/http";
import type { Runtime } from "../api/runtime";
import { type AccountAddress, parseHost, plainAccountId, type WorkspaceAddress } from "../api/sign-in/address";
import { ambientAccount, ambientWorkspace, noWorkspace } from "../api/sign-in/ambient";
import { isObject, type JsonObject, member, UNKNOWN, type Value } from "../diff";
import { isSamePlace } from "../resources/connections";
import { Refusal } from "./lifecycle/failure";
import type { Scope } from "./handler";
import { isGone } from "./vanished-workspace";

/** Objects inside a workspace. `api` wraps the workspace's client. */
export function inWorkspace<Api>(api: (http: Http) => Api): Scope<Api> {
  return {
    defaults: (args, runtime) => (args.workspace ? {} : { workspace: defaultWorkspace(runtime) }),
    normalise: (args) => ({ ...args, workspace: withPlainHost(args.workspace, "workspaceId") }),
    confirm: (args, defaulted, runtime) => {
      const now = defaulted.includes("workspace") ? defaultWorkspace(runtime) : undefined;
      if (now && !isSamePlace(args.workspace, now)) throw moved("workspace", args.workspace, now);
    },
    connect: (args, runtime) => {
      // A preview passes with no workspace in sight, so that it needs no settings. The first call cannot.
      if (!args.workspace) throw noWorkspace(runtime);
      return api(workspaceClient(runtime, args.workspace as unknown as WorkspaceAddress));
    },
    place: (args) => args.workspace,
    // What a deleted workspace's host answers is not documented, so any failure is reason to ask.
    hasVanished: async (_error, args, runtime) =>
      args.workspace !== undefined && isGone(runtime, args.workspace as unknown as WorkspaceAddress),
  };
}

/** Objects of an account. `api` wraps the account's client. */
export function inAccount<Api>(api: (http: Http, account: AccountAddress) => Api): Scope<Api> {
  return {
    defaults: (args, runtime) => (args.account ? {} : { account: ambientAccount(runtime) as Value }),
    normalise: (args) => ({ ...args, account: withPlainHost(withPlainAccountId(args.account)) }),
    confirm: (args, defaulted, runtime) => {
      const now = defaulted.includes("account") ? ambientAccount(runtime) : undefined;
      if (now && now.accountId !== member(args.account, "accountId"))
        throw moved("account", args.account, now as unknown as Value);
    },
    connect: (args, runtime) => {
      const account = args.account as AccountAddress | undefined;
      if (!account) throw new Error("No Databricks account is given. Pass `account`, or set DATABRICKS_ACCOUNT_ID.");
      return api(accountClient(runtime, account), account);
    },
    place: (args) => member(args.account, "accountId"),
  };
}

/** Objects of the account if one is given, and else of a workspace. `api` gets the account in the first case. */
export function inWorkspaceOrAccount<Api>(api: (http: Http, account?: AccountAddress) => Api): Scope<Api> {
  const [workspace, account] = [inWorkspace(api), inAccount(api)];
  return eitherScope((args) => (args.account === undefined ? workspace : account));
}

/** Objects whose arguments say in which of several scopes they live. */
export function eitherScope<Api>(of: (args: JsonObject) => Scope<Api>): Scope<Api> {
  return {
    defaults: (args, runtime) => of(args).defaults?.(args, runtime) ?? {},
    normalise: (args) => of(args).normalise?.(args) ?? args,
    confirm: (args, defaulted, runtime) => of(args).confirm?.(args, defaulted, runtime),
    connect: (args, runtime) => of(args).connect(args, runtime),
    place: (args) => of(args).place(args),
    hasVanished: async (error, args, runtime) => (await of(args).hasVanished?.(error, args, runtime)) ?? false,
  };
}

/** Asked for by every resource, and the same all through a run. */
function defaultWorkspace(runtime: Runtime): Value {
  return runtime.shared(["default workspace"], () => ambientWorkspace(runtime) as Value);
}

/** A host pasted from the browser becomes an origin, and the id in its query moves to its own field. */
function withPlainHost(connection: Value, idField?: "workspaceId"): Value {
  if (!isObject(connection) || typeof connection.host !== "string" || connection.host === UNKNOWN) return connection;
  const parsed = parseHost(connection.host);
  return { ...(idField && { [idField]: parsed[idField] }), ...connection, host: parsed.host };
}

function withPlainAccountId(account: Value): Value {
  if (!isObject(account) || typeof account.accountId !== "string") return account;
  return { ...account, accountId: plainAccountId(account.accountId) };
}

function moved(kind: "workspace" | "account", recorded: Value, now: Value): Refusal {
  const name = (place: Value): string => {
    const [host, id] = [member(place, "host"), member(place, `${kind}Id`)] as (string | undefined)[];
    return [host, id && `(${kind} ${id})`].filter(Boolean).join(" ");
  };
  return new Refusal(
    `is in ${name(recorded)}, but Pulumi config, the environment or the profile now names ${name(now)}. ` +
      `Set that back. To move the resource, give it the new ${kind} as its ${kind} argument.`,
  );
}
