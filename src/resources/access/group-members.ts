import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { inPlace, option, ownedByEntry, replace } from "../../diff";
import { INSTEAD_OF_PROVIDER_CONFIG } from "../connections";
import { type Definition, exclusiveField, type Inputs, type Optional, type Outputs, Resource } from "../core";
import type { Group } from "./group";
import { checkLevel, levelFields, levelRules, principalId } from "./principal-fields";
import type { ServicePrincipal } from "./service-principal";
import type { User } from "./user";

const schema = z.strictObject({
  ...levelFields,
  /** The group. The members of an account's group are set in the account. */
  groupId: principalId,
  /** The ids of users, service principals and groups. Only the declared ones are owned. */
  memberIds: z.array(principalId),
  ...exclusiveField,
});

export type GroupMembersDeclaration = z.infer<typeof schema>;

export const membersOf = (groupId: string): string => `members of group ${groupId}`;

export const groupMembersDefinition: Definition<GroupMembersDeclaration> = {
  type: "GroupMembers",
  schema,
  shownInId: ["groupId"],
  rules: {
    ...levelRules,
    groupId: replace("the members join the new group, and then leave the old one"),
    memberIds: inPlace({ as: ownedByEntry }),
    exclusive: option(),
  },
  references: {
    groupId: { as: "group", to: { Group: "id" }, holds: true },
    memberIds: { as: "members", to: { User: "id", ServicePrincipal: "id", Group: "id" }, holds: true },
  },
  claims: {
    GroupMembers: ({ groupId, memberIds }: GroupMembersDeclaration) => ({
      parent: membersOf(groupId),
      items: [...memberIds],
      at: ["memberIds"],
    }),
  },
  collection: "memberIds",
  insteadOf: { ...INSTEAD_OF_PROVIDER_CONFIG, memberId: "List every member of the group in memberIds." },
  checks: [
    checkLevel,
    ({ groupId, memberIds }, report) => {
      if (memberIds.includes(groupId)) report("memberIds", "holds the group itself. Remove it.");
    },
  ],
};

export interface GroupMembersArgs extends Inputs<Optional<GroupMembersDeclaration, "groupId" | "memberIds">> {
  /** The group, in place of `groupId`. It brings its workspace or account. */
  group?: pulumi.Input<Group>;
  /** The members, in place of `memberIds`. */
  members?: pulumi.Input<readonly pulumi.Input<User | ServicePrincipal | Group>[]>;
}

export interface GroupMembers extends Outputs<GroupMembersDeclaration> {}

/**
 * Any number of members of one group, written in batches and read back. Others' members stay unless `exclusive` is set, so
 * several of these may share a group.
 *
 * @example
 * const analysts = new Group("analysts");
 * const members = ["ada@example.com", "grace@example.com"].map((userName) => new User(userName));
 * new GroupMembers("analysts", { group: analysts, members });
 */
export class GroupMembers extends Resource {
  constructor(name: string, args: GroupMembersArgs, opts?: pulumi.CustomResourceOptions) {
    super(groupMembersDefinition, name, args, opts);
  }
}
