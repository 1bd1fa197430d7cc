import _ from "lodash";
import type { IdentityHandle } from "../../../src/emulator/index.js";
import { ADA, APPLICATION, LEVELS } from "../../providers/access/levels.js";
import { type Change, type FieldChange, SUBJECT, type Subject } from "../subject.js";

export const patching = (collection: string, args: object, live: object): Change => ({
  args: { ...args },
  writes: [new RegExp(`^PATCH .*/scim/v2/${collection}/\\d+$`)],
  live,
});

/** A deactivated principal is what removing the resource leaves in the account. */
const inUse = (handles: IdentityHandle[]) => handles.filter(({ active }) => active).map((handle) => ({ ...handle }));

const OTHER_APPLICATION = "9f8e7d6c-1111-4222-8333-444455556666";
const NO_FALSE = "An entitlement that is false is sent as a removal, which the change of Entitlements makes";

const granting = (name: string): FieldChange => ({ to: true, live: { entitlements: expect.arrayContaining([name]) } });

const entitlementFields = {
  workspaceAccess: granting("workspace-access"),
  databricksSqlAccess: granting("databricks-sql-access"),
  workspaceConsume: granting("workspace-consume"),
  allowClusterCreate: granting("allow-cluster-create"),
  allowInstancePoolCreate: granting("allow-instance-pool-create"),
};

const principals = LEVELS.flatMap(({ level, env, at, identities }): Subject[] => {
  const place = {
    variant: `in the ${level}`,
    env,
    needs: async (_declare, service) => at(service),
  } satisfies Partial<Subject>;
  const isWorkspace = level === "workspace";
  const entitling = (collection: string) =>
    isWorkspace ? [patching(collection, { allowClusterCreate: true }, { entitlements: ["allow-cluster-create"] })] : [];
  // A workspace may be unable to rename a user or a service principal.
  const renaming = (collection: string, displayName: string) =>
    isWorkspace ? [] : [patching(collection, { displayName }, { displayName })];
  const removable = isWorkspace
    ? { args: { workspaceAccess: true }, live: { entitlements: ["workspace-access"] } }
    : { args: { externalId: "e-1" }, live: { externalId: "e-1" } };
  const fields = isWorkspace ? { ...entitlementFields, externalId: { to: "e-1" } } : {};
  const activityFields = (all: "users" | "servicePrincipals"): Subject["fields"] => ({
    active: {
      to: false,
      objects: (service) => Array.from<object, object>(identities(service)[all](), (handle) => ({ ...handle })),
    },
    disableAsUserDeletion: { to: isWorkspace, effect: "none" },
  });

  return [
    {
      type: "User",
      ...place,
      revivedBy: { active: true },
      args: { userName: "Ada@Example.com" },
      objects: (service) => inUse(identities(service).users()),
      changes: [
        ...renaming("Users", "Ada"),
        ...entitling("Users"),
        { args: { userName: "grace@example.com" }, effect: "replace", live: { name: "grace@example.com" } },
      ],
      foreign: {
        add: (service) =>
          identities(service)
            .user(ADA)
            .edit({ roles: ["auditor"] }),
        live: { roles: ["auditor"] },
      },
      fields: { ...fields, ...activityFields("users"), ...(isWorkspace && { displayName: { to: "Ada" } }) },
      removable,
      zeros: isWorkspace ? { args: { active: false }, sent: { active: false } } : undefined,
    },
    {
      type: "ServicePrincipal",
      ...place,
      revivedBy: { active: true },
      args: isWorkspace ? { displayName: SUBJECT } : { applicationId: APPLICATION.toUpperCase(), displayName: SUBJECT },
      objects: (service) => inUse(identities(service).servicePrincipals()),
      changes: [...renaming("ServicePrincipals", "robot"), ...entitling("ServicePrincipals")],
      foreign: {
        add: (service) =>
          identities(service)
            .servicePrincipal(SUBJECT)
            .edit({ roles: ["auditor"] }),
        live: { roles: ["auditor"] },
      },
      fields: {
        ...fields,
        ...activityFields("servicePrincipals"),
        applicationId: { to: OTHER_APPLICATION, effect: "replace", live: { name: OTHER_APPLICATION } },
      },
      removable,
      zeros: isWorkspace ? { args: { active: false }, sent: { active: false } } : undefined,
    },
    {
      type: "Group",
      ...place,
      args: { displayName: SUBJECT },
      objects: (service) => inUse(identities(service).groups()),
      changes: [patching("Groups", { displayName: "renamed" }, { name: "renamed" }), ...entitling("Groups")],
      foreign: {
        add: (service) => identities(service).group(SUBJECT).addMembers(identities(service).addUser(ADA)),
        live: { members: [ADA] },
      },
      fields,
      lacks: { zeros: NO_FALSE },
      removable,
    },
  ];
});

/** Moves the entitlement from the subject's group to a new principal. */
const entitling = (type: string, all: "users" | "groups" | "servicePrincipals", name: string): FieldChange => ({
  to: async (declare) => (await declare(type, name)).id.split("/")[0],
  with: type === "Group" ? {} : { groupId: undefined },
  effect: "replace",
  objects: (service) =>
    service[all]()
      .filter(({ displayName }) => displayName !== "team")
      .map((handle) => ({ ...handle })),
  live: { entitlements: ["workspace-access"] },
});

const entitlements: Subject = {
  type: "Entitlements",
  needs: async (declare) => ({ groupId: (await declare("Group", "team")).id }),
  args: { workspaceAccess: true },
  objects: (service) =>
    inUse(service.groups()).filter(({ entitlements: held }) => held.some((name) => name.endsWith("-access"))),
  changes: [
    patching(
      "Groups",
      { workspaceAccess: false, databricksSqlAccess: true },
      { entitlements: expect.not.arrayContaining(["workspace-access"]) },
    ),
  ],
  fields: {
    ..._.mapValues(entitlementFields, (change): FieldChange => ({
      ...change,
      from: { workspaceAccess: undefined },
      objects: (service) => [{ ...service.group("team") }],
    })),
    userId: entitling("User", "users", ADA),
    groupId: entitling("Group", "groups", "other"),
    servicePrincipalId: entitling("ServicePrincipal", "servicePrincipals", "robot"),
  },
  lacks: { zeros: NO_FALSE },
  foreign: {
    add(service) {
      const team = service.group("team");
      team.edit({ entitlements: [...team.entitlements, "allow-instance-pool-create"] });
    },
    live: { entitlements: expect.arrayContaining(["allow-instance-pool-create"]) },
  },
  removable: {
    args: { allowClusterCreate: true },
    live: { entitlements: expect.arrayContaining(["allow-cluster-create"]) },
  },
  isTakenOver: true,
};

/** The ids of the members are known only once they are made, so `needs` fills them in. */
const groupMembers = LEVELS.map(({ level, env, at, identities }): Subject => {
  const [args, moved] = [{ memberIds: [] as string[] }, { memberIds: [] as string[] }];
  return {
    type: "GroupMembers",
    variant: `in the ${level}`,
    env,
    async needs(declare, service) {
      const group = await declare("Group", "team", at(service));
      if (identities(service).users().length === 0) {
        const ids = ["a", "b", "c"].map((name) => identities(service).addUser(name).id);
        args.memberIds.splice(0, Infinity, ...ids.slice(0, 2));
        moved.memberIds.splice(0, Infinity, ...ids.slice(1));
      }
      return { ...at(service), groupId: group.id };
    },
    args,
    objects: (service) =>
      inUse(identities(service).groups()).filter(({ members }) => members.some((name) => name !== ADA)),
    changes: [
      patching("Groups", moved, { members: expect.arrayContaining(["b", "c"]) }),
      { args: { exclusive: false }, effect: "none" },
    ],
    fields: {
      groupId: {
        to: async (declare, service) => (await declare("Group", "other", at(service))).id,
        effect: "replace",
        live: { name: "other" },
      },
    },
    lacks: { removable: "Every argument is required. One of the changes drops a member", zeros: "A member is an id" },
    foreign: {
      add: (service) => identities(service).group("team").addMembers(identities(service).addUser(ADA)),
      live: { members: expect.arrayContaining([ADA]) },
    },
    isTakenOver: true,
  };
});

export const subjects = [...principals, entitlements, ...groupMembers];
