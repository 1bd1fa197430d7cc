import { z } from "zod";
import { type Check, eachKnown, exactlyOneOf, listed, presenceIn, reportUnder, text } from "../core";
import { isAuthorization, LEVELS, OWNER, typeOf } from "./permissions-objects";
import { applicationId } from "./principal-fields";

export const accessControl = z.strictObject({
  /** A user, by e-mail address in any case. Give this, `groupName` or `servicePrincipalName`. */
  userName: text.optional(),
  /** A group, by display name. `"users"` is everyone in the workspace. */
  groupName: text.optional(),
  /** A service principal, by application id. */
  servicePrincipalName: applicationId.optional(),
  /** A level that the object's type has, such as `"CAN_RESTART"`. Preview lists them if it is not one. */
  permissionLevel: text,
});

/** One principal's level on an object. */
export type AccessControl = z.infer<typeof accessControl>;

export type Principal = Omit<AccessControl, "permissionLevel">;

const PRINCIPAL_FIELDS = ["userName", "groupName", "servicePrincipalName"] as const;

/** Such as `user ada@example.com`. The service answers names in any case. */
export function principalKey({ userName, groupName, servicePrincipalName = "" }: Principal): string {
  if (userName !== undefined) return `user ${userName.toLowerCase()}`;
  if (groupName !== undefined) return `group ${groupName.toLowerCase()}`;
  return `service principal ${servicePrincipalName.toLowerCase()}`;
}

export const ADMINS = principalKey({ groupName: "admins" });

interface Granting {
  readonly accessControls: AccessControl[];
  readonly objectType?: string;
}

function ofEach(check: (entry: AccessControl, ...rest: Parameters<Check<Granting>>) => void): Check<Granting> {
  return (args, report) =>
    eachKnown(args.accessControls, (entry, index) => check(entry, args, reportUnder(report, "accessControls", index)));
}

export const entryChecks: readonly Check<Granting>[] = [
  ofEach((entry, _args, report) => exactlyOneOf(presenceIn(entry), PRINCIPAL_FIELDS, report)),
  ofEach(({ permissionLevel }, args, report) => {
    const type = typeOf(args);
    if (type !== undefined && !LEVELS[type].includes(permissionLevel))
      report("permissionLevel", `is not a level of ${type}. Use ${listed(LEVELS[type], "or")}.`);
  }),
  ofEach((entry, args, report) => {
    if (principalKey(entry) === ADMINS && !isAuthorization(args, "passwords"))
      report([], "names the admins, whose access is always kept and cannot be changed. Remove the entry.");
  }),
  ofEach((entry, _args, report) => {
    if (entry.permissionLevel === OWNER && "groupName" in entry)
      report([], "makes a group the owner, which only a user or a service principal can be. Give it CAN_MANAGE.");
  }),
  ({ accessControls }, report) => {
    const firsts = new Map<string, number>();
    eachKnown(accessControls, (entry, index) => {
      const first = firsts.get(principalKey(entry));
      if (first === undefined) firsts.set(principalKey(entry), index);
      else report(["accessControls", index], `names the same principal as entry ${first}. Keep the higher level.`);
    });
  },
  ({ accessControls }, report) => {
    if (accessControls.filter(({ permissionLevel }) => permissionLevel === OWNER).length > 1)
      report("accessControls", "has more than one IS_OWNER. Keep one, and give the others CAN_MANAGE.");
  },
];
