import type { Emulator } from "../../../src/emulator/index.js";
import { ACCOUNT, ADA, APPLICATION, LEVELS, WORKSPACE } from "../../providers/access/levels.js";
import { giving, MANAGER, profileArn, roleArn, USER } from "../../providers/roles/setting.js";
import type { FieldChange, Subject } from "../subject.js";
import { patching } from "./people.js";

const roles = [
  { ...WORKSPACE, names: ["etl", "reports", "theirs"].map(profileArn) },
  { ...ACCOUNT, names: ["account_admin", "marketplace_admin", "theirs"] },
].map(({ level, env, at, identities, names: [first, second, theirs] }): Subject => {
  const holders = (service: Emulator) =>
    (["groups", "users", "servicePrincipals"] as const)
      .flatMap((kind) => identities(service)[kind]())
      .filter((holder) => holder.roles.some((role) => role !== theirs))
      .map((handle) => ({ ...handle }));
  const movingTo = (type: string, name: string, live: object): FieldChange => ({
    to: async (declare, service) => (await declare(type, name, at(service))).id.split("/")[0],
    with: type === "Group" ? {} : { groupId: undefined },
    effect: "replace",
    live,
  });
  const isWorkspace = level === "workspace";
  // Whether account_admin may go depends on who deploys, which one switch hides. So it has tests of its own.
  const base = isWorkspace ? first : "billing_admin";
  return {
    type: "Roles",
    variant: `in the ${level}`,
    isRepetition: !isWorkspace,
    env,
    needs: async (declare, service) => ({ ...at(service), groupId: (await declare("Group", "team", at(service))).id }),
    args: { roles: [base] },
    objects: holders,
    changes: [
      patching("Groups", { roles: [second] }, { roles: expect.not.arrayContaining([base]) }),
      { args: { exclusive: false }, effect: "none" },
    ],
    fields: isWorkspace
      ? {
          userId: movingTo("User", ADA, { name: ADA }),
          groupId: movingTo("Group", "other", { name: "other" }),
          servicePrincipalId: movingTo("ServicePrincipal", "robot", { displayName: "robot" }),
        }
      : {},
    lacks: { zeros: "A role is a name, which cannot be empty" },
    removable: { args: { roles: [base, second] }, live: { roles: expect.arrayContaining([second]) } },
    foreign: {
      add(service) {
        const team = identities(service).group("team");
        team.edit({ roles: [...team.roles, theirs] });
      },
      live: { roles: expect.arrayContaining([theirs]) },
    },
    isTakenOver: true,
  };
});

const [DATA, OPS, THEIRS] = ["groups/data", "groups/ops", "groups/theirs"];
const OTHER_APPLICATION = "9f8e7d6c-1111-4222-8333-444455556666";
const ASSUMER = "roles/group.assumer";

/** What has a rule set. Before the first deploy, that is the account alone. */
function ruledObjects({ accountIdentities: people }: Emulator): Record<string, string | undefined> {
  if (people.groups().length === 0) return { account: undefined };
  return {
    first: `servicePrincipals/${APPLICATION}`,
    second: `servicePrincipals/${OTHER_APPLICATION}`,
    group: `groups/${people.group("theirs").id}`,
    account: undefined,
  };
}

const ruleSets = LEVELS.map(({ level, env, at }): Subject => {
  const isWorkspace = level === "workspace";
  const writes = [/^PUT \/api\/2\.0\/preview\/accounts\/.*access-control\/rule-sets$/];
  return {
    type: "RuleSet",
    variant: `in the ${level}`,
    isRepetition: !isWorkspace,
    env,
    async needs(_declare, service) {
      const people = service.accountIdentities;
      if (people.groups().length === 0) {
        for (const name of ["data", "ops", "theirs"]) people.addGroup(name);
        for (const applicationId of [APPLICATION, OTHER_APPLICATION])
          people.addServicePrincipal("robot", { applicationId });
      }
      return at(service);
    },
    args: { applicationId: APPLICATION.toUpperCase(), grantRules: [giving(USER, DATA)] },
    objects: (service) =>
      Object.entries(ruledObjects(service))
        .map(([of, object]) => ({ of, rules: service.ruleSet(object).rules }))
        .filter(({ rules }) => Object.values(rules).some((names) => names.includes(DATA) || names.includes(OPS))),
    changes: [
      {
        args: { grantRules: [giving(USER, OPS)] },
        writes,
        live: { rules: { [USER]: expect.not.arrayContaining([DATA]) } },
      },
      { args: { applicationId: OTHER_APPLICATION }, effect: "replace", live: { of: "second" } },
      { args: { exclusive: false }, effect: "none" },
    ],
    fields: isWorkspace
      ? {}
      : {
          groupId: {
            to: (_declare, service) => service.accountIdentities.groups().find(({ name }) => name === "theirs")?.id,
            with: { applicationId: undefined, grantRules: [giving(ASSUMER, DATA)] },
            effect: "replace",
            live: { of: "group", rules: { [ASSUMER]: [DATA] } },
          },
          name: {
            to: (_declare, service) => `accounts/${service.accountId}/ruleSets/default`,
            with: { applicationId: undefined },
            effect: "replace",
            live: { of: "account" },
          },
        },
    lacks: { zeros: "It sends only roles and names, and none of those may be empty" },
    removable: {
      args: { grantRules: [giving(USER, DATA), giving(MANAGER, OPS)] },
      live: { rules: { [MANAGER]: [OPS] } },
    },
    foreign: {
      add: (service) => service.ruleSet(`servicePrincipals/${APPLICATION}`).grant(USER, THEIRS),
      live: { rules: { [USER]: expect.arrayContaining([THEIRS]) } },
    },
    isTakenOver: true,
  };
});

const instanceProfile: Subject = {
  type: "InstanceProfile",
  args: { instanceProfileArn: profileArn("etl"), iamRoleArn: roleArn("etl") },
  objects: (service) => service.instanceProfiles.list().map(({ fields }) => fields),
  changes: [
    {
      args: { iamRoleArn: roleArn("reports") },
      writes: ["POST /api/2.0/instance-profiles/edit"],
      live: { iam_role_arn: roleArn("reports") },
    },
    {
      args: { instanceProfileArn: profileArn("reports") },
      effect: "replace",
      live: { instance_profile_arn: profileArn("reports") },
    },
  ],
  fields: {
    isMetaInstanceProfile: { to: true, effect: "replace" },
    skipValidation: { to: true, effect: "none" },
  },
  lacks: { foreign: "Its one field that can change is declared", removable: "Its role is dropped among the fields" },
  zeros: { args: { isMetaInstanceProfile: false }, sent: { is_meta_instance_profile: false } },
};

export const subjects = [...roles, ...ruleSets, instanceProfile];
