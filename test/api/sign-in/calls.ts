import { workspaceClient } from "../../../src/api/databricks";
import { ok, reply } from "../server";

export const LIST = { method: "GET", path: "/api/2.1/clusters/list" };

/** Calls a workspace: the given one, or else the configured one. */
export const callWorkspace = (runtime, address = undefined) => workspaceClient(runtime, address).send(LIST);

/** A token service's answer. */
export const granted = (access_token, more = { expires_in: 3600 }) => ok({ access_token, ...more });

/** What a host with no discovery answers to the call that comes before each OAuth sign-in to a workspace. */
export const noDiscovery = reply(404);

export const formOf = ({ body }) => Object.fromEntries(new URLSearchParams(body));

/** The authorization header of each request that a server got. */
export const signaturesAt = ({ requests }) => requests.map(({ headers }) => headers.authorization);
