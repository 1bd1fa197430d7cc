import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import {
  applicationId,
  checkLevel,
  levelFields,
  type Paths,
  pathsOf,
  principalId,
} from "../resources/access/principal-fields";
import { exactlyOneOf, type Inputs, text } from "../resources/core";
import { type Lookup, type LookupOptions, lookUp, lookUpOutput } from "./lookup";
import { findPrincipal } from "./principal";

const schema = z.strictObject({
  ...levelFields,
  /** The application id. Give one of this, `displayName` and `scimId`. */
  applicationId: applicationId.optional(),
  /** The name that others see, in any case. Only one principal may have it. */
  displayName: text.optional(),
  /** The principal's id. */
  scimId: principalId.optional(),
});

export type GetServicePrincipalArgs = z.infer<typeof schema>;

export interface GetServicePrincipalResult extends Paths {
  /** The value for a group's `memberIds`. */
  readonly id: string;
  /** The same as `id`. */
  readonly scimId: string;
  /** What grants and tokens name it by. */
  readonly applicationId: string;
  /** Its name. */
  readonly displayName: string;
  /** Its id in an identity provider, or `""`. */
  readonly externalId: string;
  /** Whether it may sign in. It is `true` where the service hides that from a caller who is not an admin. */
  readonly active: boolean;
}

const lookup: Lookup<GetServicePrincipalArgs, GetServicePrincipalResult> = {
  name: "getServicePrincipal",
  schema,
  checks: [checkLevel, (args, report) => exactlyOneOf(args, ["applicationId", "displayName", "scimId"], report)],
  async find(args, runtime) {
    const attribute = args.applicationId === undefined ? "displayName" : "applicationId";
    const found = await findPrincipal(
      args,
      "servicePrincipals",
      args.scimId ?? { attribute, value: args[attribute] ?? "" },
      runtime,
    );
    const { id, applicationId = "", displayName = "", externalId = "", active } = found;
    return {
      id,
      scimId: id,
      applicationId,
      displayName,
      externalId,
      active,
      ...pathsOf("servicePrincipals", applicationId),
    };
  },
};

/**
 * Finds a service principal of a workspace, or of the account if that is given.
 *
 * @example
 * const { applicationId } = getServicePrincipalOutput({ displayName: "deploy" });
 */
export function getServicePrincipal(args: GetServicePrincipalArgs): Promise<GetServicePrincipalResult> {
  return lookUp(lookup, args);
}

/** {@link getServicePrincipal}, for arguments that may be outputs. */
export function getServicePrincipalOutput(
  args: Inputs<GetServicePrincipalArgs>,
  opts?: LookupOptions,
): pulumi.Output<GetServicePrincipalResult> {
  return lookUpOutput(lookup, args, opts);
}
