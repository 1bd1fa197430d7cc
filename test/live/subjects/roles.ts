// `FederationPolicy`, and `Roles` in the account, have no subject. They take an admin of the account, and decide who can
// sign in to it.
import _ from "lodash";
import { z } from "zod";
import { accountIdOfHost } from "../../../src/api/roles/rule-sets.js";
import { patching } from "../../contract/subjects/people.js";
import { addGroup, addPrincipal } from "../fixtures.js";
import type { Offerings } from "../offerings.js";
import { owned } from "../owned.js";
import { Skip } from "../skip.js";
import type { LiveSubject } from "../subject.js";
import type { Wire, Workspace } from "../workspace.js";

export const RULE_SETS = "2.0/preview/accounts/access-control/rule-sets";
const USER = "roles/servicePrincipal.user";

type Rule = { role: string; principals?: string[] };

/** No AWS account has this id, so nothing can be launched with the profile. */
export const madeUpArn = (kind: "instance-profile" | "role", name: string) =>
  `arn:aws:iam::000000000000:${kind}/${name}`;

/** A service principal with no entitlement and no grant, and the paths of its rules and its secrets. */
export async function addRobot(workspace: Workspace, name: string) {
  const id = await addPrincipal(workspace, "ServicePrincipals", { displayName: workspace.name(name) });
  const { applicationId } = await workspace.until("the principal", () =>
    workspace.scim.get("ServicePrincipals", id, z.object({ applicationId: z.string() })),
  );
  return { id, applicationId, secrets: `2.0/accounts/servicePrincipals/${id}/credentials/secrets` };
}

export async function ruleSetName(workspace: Workspace, applicationId: string): Promise<string> {
  const accountId = await accountIdOfHost(workspace.http);
  if (!accountId) throw new Skip("The workspace does not tell the id of its account.");
  return `accounts/${accountId}/servicePrincipals/${applicationId}/ruleSets/default`;
}

export const readRules = (workspace: Workspace, name: string) =>
  workspace.get<{ etag: string; grant_rules?: Rule[] }>(RULE_SETS, { name, etag: "" });

export async function allowUse(workspace: Workspace, name: string, applicationId: string): Promise<void> {
  const { etag, grant_rules = [] } = await readRules(workspace, name);
  const [same, others] = _.partition(grant_rules, { role: USER });
  const principals = [...same.flatMap((rule) => rule.principals ?? []), `servicePrincipals/${applicationId}`];
  await workspace.send("PUT", RULE_SETS, {
    name,
    rule_set: { name, etag, grant_rules: [...others, { role: USER, principals }] },
  });
}

function requireAws({ cloud }: Offerings): void {
  if (cloud !== "aws") throw new Skip("Instance profiles exist on AWS alone.");
}

const instanceProfile: LiveSubject = {
  type: "InstanceProfile",
  makes: ["InstanceProfile"],
  async stage(workspace, offerings) {
    requireAws(offerings);
    const [first, second] = ["a", "b"].map((name) => madeUpArn("instance-profile", workspace.name(name)));
    const iamRoleArn = madeUpArn("role", workspace.name("role"));
    return {
      args: { instanceProfileArn: first, skipValidation: true },
      objects: async () => _.map(await owned(workspace, "InstanceProfile"), "details"),
      changes: [
        { args: { iamRoleArn }, writes: ["POST /api/2.0/instance-profiles/edit"], live: { iam_role_arn: iamRoleArn } },
        { args: { instanceProfileArn: second }, effect: "replace", live: { instance_profile_arn: second } },
      ],
    };
  },
};

/** The group has no members, so the roles reach nobody. */
const roles: LiveSubject = {
  type: "Roles",
  makes: ["Group", "InstanceProfile"],
  async stage(workspace, offerings) {
    requireAws(offerings);
    const groupId = await addGroup(workspace, "team");
    const [a, b, theirs] = ["a", "b", "theirs"].map((name) => madeUpArn("instance-profile", workspace.name(name)));
    for (const instance_profile_arn of [a, b, theirs])
      await workspace.post("2.0/instance-profiles/add", { instance_profile_arn, skip_validation: true });
    return {
      needs: async () => ({ groupId }),
      args: { roles: [a] },
      async objects() {
        const group = await workspace.scim.get("Groups", groupId, z.looseObject({}));
        const held = _.map(group?.roles as Wire[], "value");
        return held.some((role) => role !== theirs) ? [{ roles: held }] : [];
      },
      changes: [patching("Groups", { roles: [b] }, { roles: expect.not.arrayContaining([a]) })],
      foreign: {
        add: () => workspace.scim.patch("Groups", groupId, [{ op: "add", path: "roles", value: [{ value: theirs }] }]),
        live: { roles: expect.arrayContaining([theirs]) },
      },
      isTakenOver: true,
    };
  },
};

const ruleSet: LiveSubject = {
  type: "RuleSet",
  makes: ["ServicePrincipal"],
  async stage(workspace) {
    const made = await Promise.all(["robot", "a", "b", "theirs"].map((name) => addRobot(workspace, name)));
    const [applicationId, , , theirId] = _.map(made, "applicationId");
    const [, a, b, theirs] = made.map((each) => `servicePrincipals/${each.applicationId}`);
    const name = await ruleSetName(workspace, applicationId);
    return {
      args: { applicationId, grantRules: [{ role: USER, principals: [a] }] },
      async objects() {
        await workspace.settle();
        const users = _.find((await readRules(workspace, name)).grant_rules, { role: USER })?.principals ?? [];
        return users.includes(a) || users.includes(b) ? [{ users }] : [];
      },
      changes: [
        {
          args: { grantRules: [{ role: USER, principals: [b] }] },
          writes: [`PUT /api/${RULE_SETS}`],
          live: { users: expect.not.arrayContaining([a]) },
        },
      ],
      foreign: { add: () => allowUse(workspace, name, theirId), live: { users: expect.arrayContaining([theirs]) } },
      isTakenOver: true,
    };
  },
};

/** The account may keep the principal, so its secrets are short-lived. */
const secret: LiveSubject = {
  type: "ServicePrincipalSecret",
  makes: ["ServicePrincipal"],
  async stage(workspace) {
    const { id, secrets } = await addRobot(workspace, "robot");
    return {
      needs: async () => ({ servicePrincipalId: id }),
      args: { lifetime: "3600s" },
      objects: async () => (await workspace.get<{ secrets?: Wire[] }>(secrets)).secrets ?? [],
      changes: [{ args: { lifetime: "7200s" }, effect: "replace" }],
      cannotBeAdopted: true,
    };
  },
};

export const subjects = [instanceProfile, roles, ruleSet, secret];
