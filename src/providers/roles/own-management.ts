// In a workspace, the one who deploys may change a rule set only as a manager of its object. An account's own routes take
// an account admin, who needs no rule.
import { callerIfKnown, groupsOfCaller, isAdmin } from "../../api/access/caller";
import type { Http } from "../../api/http";
import { entryKey, type GrantRule } from "../../resources/roles/grant-rules";

const isManaging = ({ role }: GrantRule): boolean => role.endsWith(".manager");

/**
 * Of the entries that are to go, those that must stay so that the deployer still manages the object: its own, or else
 * that of one of its groups. It gives `undefined` if the workspace does not say who deploys.
 */
export async function neededByDeployer(
  http: Http,
  leaving: readonly GrantRule[],
  staying: readonly GrantRule[],
): Promise<GrantRule[] | undefined> {
  const atRisk = leaving.filter(isManaging);
  if (atRisk.length === 0) return [];
  const caller = await callerIfKnown(http);
  if (!caller) return undefined;
  const naming =
    (names: readonly string[]) =>
    (entry: GrantRule): boolean =>
      isManaging(entry) && names.some((name) => entryKey({ ...entry, principals: [name] }) === entryKey(entry));

  const isOwn = naming([`users/${caller.userName}`, `servicePrincipals/${caller.userName}`]);
  if (staying.some(isOwn)) return [];
  if (atRisk.some(isOwn)) return atRisk.filter(isOwn);

  const groups = await groupsOfCaller(http);
  const names = ["account users", ...caller.groups, ...groups.flatMap(({ displayName }) => displayName ?? [])];
  const isOfItsGroup = naming(names.map((name) => `groups/${name}`));
  if (staying.some(isOfItsGroup)) return [];
  if (atRisk.some(isOfItsGroup)) return atRisk.filter(isOfItsGroup).slice(0, 1);

  // A workspace does not show the account's groups that are not assigned to it, and any of those may be the deployer's.
  return (await isAdmin(http)) ? [] : atRisk.filter(({ principals: [name = ""] }) => name.startsWith("groups/"));
}
