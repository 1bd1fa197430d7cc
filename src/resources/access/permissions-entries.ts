import { z } from "zod";
import {
  type Advice,
  type Check,
  eachKnown,
  exactlyOneOf,
  listed,
  oneOf,
  presenceIn,
  reportUnder,
  text,
} from "../core";
import { LEVELS, levelsOf, OWNER } from "./permissions-levels";
import { isAuthorization, typeOf } from "./permissions-objects";
import { applicationId } from "./principal-fields";

export const accessControl = z.strictObject({
  /** A user, by e-mail address in any case. An application id here names that service principal. Give this, `groupName` or `servicePrincipalName`. */
  userName: text.optional(),
  /** A group, by display name. `"users"` is everyone in the workspace. */
  groupName: text.optional(),
  /** A service principal, by application id. */
  servicePrincipalName: applicationId.optional(),
  /** A level that the object's type has, such as `"CAN_RESTART"`. Preview warns of one that it is not known to have. */
  permissionLevel: oneOf(...LEVELS),
});

/** One principal's level on an object. */
export type AccessControl = z.infer<typeof accessControl>;

export type Principal = Omit<AccessControl, "permissionLevel">;

const PRINCIPAL_FIELDS = ["userName", "groupName", "servicePrincipalName"] as const;

/**
 * Such as `user ada@example.com`. The service answers names in any case. It takes a service principal under `userName` too,
 * and answers under `servicePrincipalName`, so those two are told apart by the name alone.
 */
export function principalKey({ userName, groupName, servicePrincipalName }: Principal): string {
  if (userName === undefined && groupName !== undefined) return `group ${groupName.toLowerCase()}`;
  const name = (userName ?? servicePrincipalName ?? "").toLowerCase();
  return `${applicationId.safeParse(name).success ? "service principal" : "user"} ${name}`;
}

/** A key from stored state, where an earlier version may have taken an application id for a user. */
export function currentKey(key: string): string {
  return key.startsWith("user ") ? principalKey({ userName: key.slice("user ".length) }) : key;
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

/** A type may gain a level that only others had. A level that no type has gets the warning of any unknown word. */
export const adviseOnLevels: Advice<Granting> = ({ args, applied }) => {
  const type = typeOf(args) ?? "";
  const known = levelsOf(type);
  const deployed = new Set(applied?.accessControls.map(({ permissionLevel }) => permissionLevel));
  const odd = new Set<string>();
  eachKnown(args.accessControls, ({ permissionLevel: level }) => {
    if (known.length > 0 && LEVELS.includes(level) && !known.includes(level) && !deployed.has(level)) odd.add(level);
  });
  return odd.size > 0
    ? `gives ${listed([...odd])}, which this version does not know as a level of ${type} (it knows ${listed(known)}). It is sent, and the service decides.`
    : undefined;
};
