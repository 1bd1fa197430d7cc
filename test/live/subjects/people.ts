import { z } from "zod";
import type { CollectionName } from "../../../src/api/access/scim-endpoint.js";
import { patching } from "../../contract/subjects/people.js";
import { addGroup, valuesIn } from "../fixtures.js";
import { owned, theOwned } from "../owned.js";
import type { LiveSubject, Staged } from "../subject.js";
import type { Workspace } from "../workspace.js";

const COLLECTIONS = { User: "Users", ServicePrincipal: "ServicePrincipals", Group: "Groups" } as const;
const THEIRS = "allow-instance-pool-create";
const entitled = (name: string) => ({ entitlements: expect.arrayContaining([name]) });

async function read(workspace: Workspace, collection: CollectionName, id: string) {
  const details = await workspace.scim.get(collection, id, z.looseObject({}));
  return { ...details, entitlements: valuesIn(details, "entitlements"), members: valuesIn(details, "members") };
}

const add = ({ scim }: Workspace, collection: CollectionName, id: string, path: string, value: string) =>
  scim.patch(collection, id, [{ op: "add", path, value: [{ value }] }]);

/** Nobody can sign in as any of these. The account may keep one that a workspace deletes, so little but entitlements is changed. */
const principal = (
  type: keyof typeof COLLECTIONS,
  particulars: (workspace: Workspace) => Pick<Staged, "args" | "changes">,
): LiveSubject => ({
  type,
  makes: [type],
  async stage(workspace) {
    const collection = COLLECTIONS[type];
    const { args, changes } = particulars(workspace);
    return {
      args,
      objects: async () => Promise.all((await owned(workspace, type)).map(({ id }) => read(workspace, collection, id))),
      changes: [patching(collection, { allowClusterCreate: true }, entitled("allow-cluster-create")), ...changes],
      foreign: {
        add: async () => add(workspace, collection, (await theOwned(workspace, type)).id, "entitlements", THEIRS),
        live: entitled(THEIRS),
      },
      removable: { args: { workspaceAccess: true }, live: entitled("workspace-access") },
    };
  },
});

const user = principal("User", (workspace) => {
  const another = { userName: workspace.name("grace@example.com") };
  return {
    args: { userName: workspace.name("Ada@Example.com") },
    changes: [{ args: another, effect: "replace", live: another }],
  };
});

const servicePrincipal = principal("ServicePrincipal", (workspace) => ({
  args: { displayName: workspace.name("robot") },
  changes: [],
}));

const group = principal("Group", (workspace) => {
  const renamed = { displayName: workspace.name("renamed") };
  return { args: { displayName: workspace.name("team") }, changes: [patching("Groups", renamed, renamed)] };
});

const entitlements: LiveSubject = {
  type: "Entitlements",
  makes: ["Group"],
  async stage(workspace) {
    const groupId = await addGroup(workspace, "team");
    const revoked = { entitlements: expect.not.arrayContaining(["workspace-access"]) };
    return {
      needs: async () => ({ groupId }),
      args: { workspaceAccess: true },
      objects: async () =>
        [await read(workspace, "Groups", groupId)].filter((team) =>
          team.entitlements.some((name) => name.endsWith("-access")),
        ),
      changes: [patching("Groups", { workspaceAccess: false, databricksSqlAccess: true }, revoked)],
      foreign: { add: () => add(workspace, "Groups", groupId, "entitlements", THEIRS), live: entitled(THEIRS) },
      removable: { args: { allowClusterCreate: true }, live: entitled("allow-cluster-create") },
      isTakenOver: true,
    };
  },
};

/** The members are groups, which leave nothing in the account. */
const groupMembers: LiveSubject = {
  type: "GroupMembers",
  makes: ["Group"],
  async stage(workspace) {
    const made = await Promise.all(["team", "a", "b", "theirs"].map((name) => addGroup(workspace, name)));
    const [groupId, a, b, theirs] = made as [string, string, string, string];
    return {
      needs: async () => ({ groupId }),
      args: { memberIds: [a] },
      objects: async () =>
        [await read(workspace, "Groups", groupId)].filter(({ members }) => members.some((id) => id !== theirs)),
      changes: [
        patching("Groups", { memberIds: [b] }, { members: expect.arrayContaining([b]) }),
        { args: { exclusive: false }, effect: "none" },
      ],
      foreign: {
        add: () => add(workspace, "Groups", groupId, "members", theirs),
        live: { members: expect.arrayContaining([theirs]) },
      },
      isTakenOver: true,
    };
  },
};

export const subjects = [user, servicePrincipal, group, entitlements, groupMembers];
