import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { checkLevel, levelFields, type Paths, pathsOf, principalId } from "../resources/access/principal-fields";
import { exactlyOneOf, type Inputs, text } from "../resources/core";
import { type Lookup, type LookupOptions, lookUp, lookUpOutput } from "./lookup";
import { alphanumericOf, findPrincipal } from "./principal";

const schema = z.strictObject({
  ...levelFields,
  /** The user name, in any case. Give this or `userId`. */
  userName: text.optional(),
  /** The user's id. */
  userId: principalId.optional(),
});

export type GetUserArgs = z.infer<typeof schema>;

export interface GetUserResult extends Paths {
  /** The value for a group's `memberIds`. */
  readonly id: string;
  /** The name by which the user signs in. */
  readonly userName: string;
  /** The full name, or `""`. */
  readonly displayName: string;
  /** The user name up to its `@`, with `_` for all but letters and digits. */
  readonly alphanumeric: string;
  /** Its id in an identity provider, or `""`. */
  readonly externalId: string;
  /** Whether the user may sign in. It is `true` where the service hides that from a caller who is not an admin. */
  readonly active: boolean;
}

const lookup: Lookup<GetUserArgs, GetUserResult> = {
  name: "getUser",
  schema,
  checks: [checkLevel, (args, report) => exactlyOneOf(args, ["userName", "userId"], report)],
  async find(args, runtime) {
    const by = args.userId ?? { attribute: "userName" as const, value: args.userName ?? "" };
    const {
      id,
      userName = "",
      displayName = "",
      externalId = "",
      active,
    } = await findPrincipal(args, "users", by, runtime);
    return {
      id,
      userName,
      displayName,
      externalId,
      active,
      alphanumeric: alphanumericOf(userName),
      ...pathsOf("users", userName),
    };
  },
};

/**
 * Finds a user of a workspace, or of the account if that is given, by name or id.
 *
 * @example
 * const userId = getUserOutput({ userName: "analyst@example.com" }).id;
 */
export function getUser(args: GetUserArgs): Promise<GetUserResult> {
  return lookUp(lookup, args);
}

/** {@link getUser}, for arguments that may be outputs. */
export function getUserOutput(args: Inputs<GetUserArgs>, opts?: LookupOptions): pulumi.Output<GetUserResult> {
  return lookUpOutput(lookup, args, opts);
}
