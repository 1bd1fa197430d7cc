import * as pulumi from "@pulumi/pulumi";
import {
  Directory,
  Entitlements,
  type EntitlementsArgs,
  Group,
  GroupMembers,
  Permissions,
  User,
  WorkspaceAssignment,
} from "pulumi-plumbline";
import { account, analytics, metastore, workspace } from "./workspace";

const config = new pulumi.Config();

/** A group of the account, let into the workspace. What names the group there must depend on `assignment`. */
function team(name: string, entitlements: EntitlementsArgs): { group: Group; assignment: WorkspaceAssignment } {
  const group = new Group(name, { account });
  const users = config.requireObject<string[]>(name).map((userName) => new User(userName, { account }));
  const members = new GroupMembers(name, { group, members: users });
  const assignment = new WorkspaceAssignment(
    name,
    { workspace: analytics, principal: group },
    { dependsOn: metastore },
  );
  new Entitlements(name, { workspace, groupId: group.id, ...entitlements }, { dependsOn: assignment });

  // The group reads its directory, and those who are named here write in it.
  const directory = new Directory(name, { workspace, path: `/Teams/${name}` });
  const accessControls = [
    { groupName: group.displayName, permissionLevel: "CAN_READ" },
    ...users.map(({ userName }) => ({ userName, permissionLevel: "CAN_EDIT" })),
  ];
  new Permissions(name, { directory, accessControls }, { dependsOn: [assignment, members] });
  return { group, assignment };
}

export const engineers = team("engineers", { workspaceAccess: true, allowClusterCreate: true });
export const analysts = team("analysts", { workspaceAccess: true, databricksSqlAccess: true });

new Permissions(
  "tokens",
  {
    workspace,
    authorization: "tokens",
    accessControls: [{ groupName: engineers.group.displayName, permissionLevel: "CAN_USE" }],
  },
  { dependsOn: engineers.assignment },
);
