import { collectionHandles, type CollectionHandles, type ObjectHandle } from "../kernel/collection-handles";
import type { Kernel } from "../kernel/kernel";
import type { Service } from "../kernel/service";
import { asReceived } from "../kernel/wire";
import type { Workspace } from "../kernel/workspace";
import { addProfileRoutes, type Profile, profilesOf } from "./instance-profiles";
import { addRuleSetRoutes } from "./rule-set-routes";
import { type RuleSet, ruleSetNamed } from "./rule-set-store";
import { durations, switches } from "./settings";

export interface RuleSetHandle {
  /** The principals of each role, sorted. */
  readonly rules: Record<string, string[]>;
  grant(role: string, principal: string): void;
  revoke(role: string, principal: string): void;
}

function ruleSetHandle(ruleSet: RuleSet): RuleSetHandle {
  return {
    get rules() {
      return Object.fromEntries(ruleSet.rules().map(({ role, principals }) => [role, principals]));
    },
    grant: (role, principal) => ruleSet.replace([...ruleSet.rules(), { role, principals: [principal] }]),
    revoke: (revoked, principal) =>
      ruleSet.replace(
        ruleSet.rules().map(({ role, principals }) => ({
          role,
          principals: principals.filter((each) => role !== revoked || each !== principal),
        })),
      ),
  };
}

function profileHandles(workspace: Workspace): CollectionHandles {
  const profiles = profilesOf(workspace);
  const handleOf = (profile: Profile): ObjectHandle => ({
    id: profile.instance_profile_arn,
    name: profile.instance_profile_arn.replace(/.*\//, ""),
    get fields() {
      return asReceived(profile);
    },
    edit: (fields) => profiles.edit({ ...profile, ...fields }),
    delete: () => profiles.remove(profile),
  });
  return collectionHandles(
    "instance profile",
    { list: () => profiles.all(), add: (fields) => profiles.add({ ...fields, skip_validation: true }) },
    handleOf,
  );
}

/** Rule sets and instance profiles. The roles of principals are SCIM's. */
export const roles = {
  switches,
  durations,
  start(kernel: Kernel) {
    addRuleSetRoutes(kernel);
    addProfileRoutes(kernel);
    return {
      handles: {
        /** The rule set of an object, such as `groups/` and an id or `servicePrincipals/` and an application id, or else of the account. */
        ruleSet: (object?: string): RuleSetHandle =>
          ruleSetHandle(
            ruleSetNamed(kernel, `accounts/${kernel.accountId}/${object ? `${object}/` : ""}ruleSets/default`),
          ),
      },
      workspaceHandles: (workspace: Workspace) => ({
        /** By ARN, or by the name at its end. */
        instanceProfiles: profileHandles(workspace),
        /** The validation of this profile fails, until the function that this returns is called. */
        failInstanceProfile(arn: string): () => void {
          const { unusable } = profilesOf(workspace);
          unusable.add(arn);
          return () => void unusable.delete(arn);
        },
      }),
    };
  },
} satisfies Service;
