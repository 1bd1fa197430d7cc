import { compact, difference, intersection, map, partition } from "lodash";
import { adminChainOf, callerOf, groupsOfCaller } from "../../api/access/caller";
import { type Move, type GroupMembership, stillToMake } from "../../api/access/memberships";
import { type Scim, scimOf } from "../../api/access/scim";
import { type GroupMembersDeclaration, groupMembersDefinition, membersOf } from "../../resources/access/group-members";
import { entriesHandler, type SharedParent } from "../factories/entries-handler";
import type { Step } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { inWorkspaceOrAccount } from "../scopes";

type MembersStep = Step<GroupMembersDeclaration, Scim>;

const IDS_NAMED = 10;

const isAdmins = ({ accountCaller }: Scim, { displayName }: GroupMembership): boolean =>
  !accountCaller && displayName === "admins";

export const groupMembers = entriesHandler<GroupMembersDeclaration, Scim, SharedParent, GroupMembership>({
  definition: groupMembersDefinition,
  scope: inWorkspaceOrAccount(scimOf),
  parentOf: ({ args: { groupId } }) => ({ id: groupId, claimedAs: [membersOf(groupId)] }),

  async isReady({ api }, { id }) {
    api.memberships.cache.expect(id);
    return (await api.memberships.cache.fresh(id)) !== undefined;
  },

  noParent: ({ groupId }) =>
    `has a group that was not found (${groupId}). Check groupId, and whether the group is the account's or the workspace's.`,

  async read(step) {
    const { groupId, memberIds, exclusive } = step.args;
    const group = await step.api.memberships.cache.read(groupId, step);
    if (!group) return undefined;
    // What `exclusive` must leave is no drift.
    const spared = exclusive ? await sparedOf(step, group, difference(group.members, memberIds), memberIds) : [];
    const shown = difference(group.members, spared);
    const mayBeNeeded = isAdmins(step.api, group) ? shown : group.subgroups;
    return { value: { groupId, memberIds: shown }, raw: group, names: group.names, mayBeNeeded };
  },

  async update(step) {
    const moves = step.edits.map(({ path: [, id = ""], value }) => ({ id, joins: value !== undefined }));
    if (await move(step, step.live.raw, moves)) return { settled: step.edits };
    throw new Refusal("has lost its group. Deploy with --refresh to make both again.");
  },

  async remove(step, group, memberIds) {
    const live = await step.api.memberships.cache.fresh(group.id);
    const moves = memberIds.map((id) => ({ id, joins: false }));
    if (live) await move(step, live, stillToMake(moves, live));
  },
});

/** Of the members that are to go, those that the one who deploys needs in order to stay an admin. */
async function sparedOf(
  { api }: MembersStep,
  group: GroupMembership,
  leaving: readonly string[],
  staying: readonly string[],
): Promise<string[]> {
  if (api.accountCaller) return api.accountCaller.neededMembers(group.id, leaving, group.subgroups);
  if (leaving.length === 0) return [];
  if (isAdmins(api, group)) return intersection(leaving, compact([await protectedMember(api, group, staying)]));
  const chain = await adminChainOf(api.http);
  return chain.includes(group.id) ? intersection(leaving, chain) : [];
}

/**
 * The one who deploys must stay among a workspace's admins, or neither this deploy nor any other could go on. Gives the
 * member that this takes: that identity, or else a group that it is in, unless one such is among those `staying`.
 */
async function protectedMember(
  { http }: Scim,
  group: GroupMembership,
  staying: readonly string[],
): Promise<string | undefined> {
  const caller = await callerOf(http);
  if (group.members.includes(caller.id)) return caller.id;
  const ways = [caller.id, ...map(await groupsOfCaller(http), "id")];
  return ways.some((id) => staying.includes(id)) ? undefined : ways.find((id) => group.members.includes(id));
}

/** Says whether the group is still there. */
async function move(step: MembersStep, group: GroupMembership, wanted: readonly Move[]): Promise<boolean> {
  const [joining, leaving] = partition(wanted, "joins");
  const staying = [...difference(group.members, map(leaving, "id")), ...map(joining, "id")];
  const spared = await sparedOf(step, group, map(leaving, "id"), staying);
  if (spared.length > 0) {
    const where = isAdmins(step.api, group) ? "admins" : "a group that makes it an admin";
    step.warn(`leaves the one who deploys in ${where}, in person or through a group, as later deploys need that.`);
  }
  const moves = wanted.filter(({ id }) => !spared.includes(id));

  const failed = await step.api.memberships.move(group.id, moves);
  if (!failed?.length) return failed !== undefined;
  const ids = failed.map(({ id }) => id);
  const named =
    ids.slice(0, IDS_NAMED).join(", ") + (ids.length > IDS_NAMED ? ` and ${ids.length - IDS_NAMED} more` : "");
  throw new Refusal(
    `could not add or remove ${named}: the service accepted the change and did not make it. It does that for an id that is ` +
      `not of a user, service principal or group in this ${step.args.account ? "account" : "workspace"}. Correct memberIds, and deploy again.`,
  );
}
