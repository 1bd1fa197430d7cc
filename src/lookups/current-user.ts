import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { applicationId, type Paths, pathsOf } from "../resources/access/principal-fields";
import { workspaceField } from "../resources/connections";
import type { Inputs } from "../resources/core";
import { type Lookup, type LookupOptions, lookUp, lookUpOutput } from "./lookup";
import { alphanumericOf } from "./principal";

const schema = z.strictObject(workspaceField);

export type GetCurrentUserArgs = z.infer<typeof schema>;

export interface GetCurrentUserResult extends Paths {
  /** The value for a group's `memberIds`. */
  readonly id: string;
  /** For a service principal, its application id. */
  readonly userName: string;
  /** The user name up to its `@`, with `_` for all but letters and digits. */
  readonly alphanumeric: string;
  /** Its id in an identity provider, or `""`. */
  readonly externalId: string;
  /** The workspace's address. */
  readonly workspaceUrl: string;
}

const lookup: Lookup<GetCurrentUserArgs, GetCurrentUserResult> = {
  name: "getCurrentUser",
  schema,
  async find({ workspace }, runtime) {
    const [{ workspaceClient }, { callerOf }] = await Promise.all([
      import("../api/databricks.js"),
      import("../api/access/caller.js"),
    ]);
    const http = workspaceClient(runtime, workspace);
    const { id, userName, externalId = "" } = await callerOf(http);
    const paths = pathsOf(applicationId.safeParse(userName).success ? "servicePrincipals" : "users", userName);
    return { id, userName, externalId, alphanumeric: alphanumericOf(userName), workspaceUrl: http.origin, ...paths };
  },
};

/**
 * Finds the user or service principal as whom the program signs in to a workspace.
 *
 * @example
 * const home = getCurrentUserOutput().home;
 */
export function getCurrentUser(args: GetCurrentUserArgs = {}): Promise<GetCurrentUserResult> {
  return lookUp(lookup, args);
}

/** {@link getCurrentUser}, for arguments that may be outputs. */
export function getCurrentUserOutput(
  args: Inputs<GetCurrentUserArgs> = {},
  opts?: LookupOptions,
): pulumi.Output<GetCurrentUserResult> {
  return lookUpOutput(lookup, args, opts);
}
