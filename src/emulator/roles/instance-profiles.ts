import { z } from "zod";
import { identitiesOf } from "../access/scim/identities";
import { rosterOf } from "../access/scim/roster";
import { flag, readFields } from "../kernel/fields";
import type { Kernel, WorkspaceCall } from "../kernel/kernel";
import { invalidParameter, refusal } from "../kernel/reply";
import type { Principal } from "../kernel/tokens";
import { unlessEmpty } from "../kernel/wire";
import { perWorkspace, type Workspace } from "../kernel/workspace";
import { durations, switches } from "./settings";

const Fields = z.object({
  instance_profile_arn: z.string().regex(/^arn:aws[\w-]*:iam::\d{12}:instance-profile\/.+/),
  iam_role_arn: z.string().startsWith("arn:").optional(),
  is_meta_instance_profile: flag.default(false),
});
const Add = Fields.extend({ skip_validation: flag.default(false) });

export type Profile = z.infer<typeof Fields>;

/** The instance profiles that are registered in one workspace. */
class Profiles {
  /** The ARNs with which the workspace's role may not launch an instance. */
  readonly unusable = new Set<string>();
  readonly #byArn = new Map<string, Profile>();
  readonly #firstTried = new Map<string, number>();

  constructor(private readonly workspace: Workspace) {}

  all(): Profile[] {
    return [...this.#byArn.values()];
  }

  /** An admin may use them all, and anyone else those that are among its roles or its groups'. */
  usableBy(caller: Principal): Profile[] {
    const roster = rosterOf(this.workspace);
    const holders = identitiesOf(this.workspace.kernel).withGroups(roster.identityOf(caller));
    const mayUse = (arn: string): boolean => holders.some((holder) => roster.rolesOf(holder).has(arn));
    return this.all().filter((profile) => caller.isAdmin || mayUse(profile.instance_profile_arn));
  }

  add(body: unknown): Profile {
    const { skip_validation, ...profile } = readFields(Add, body);
    const arn = profile.instance_profile_arn;
    if (this.workspace.cloud !== "aws") throw invalidParameter("Instance profiles exist only on AWS.");
    if (this.#byArn.has(arn)) throw invalidParameter(`The instance profile ${arn} has already been added.`);
    if (!skip_validation) this.#validate(arn);
    this.#byArn.set(arn, profile);
    return profile;
  }

  edit(body: unknown): void {
    const { instance_profile_arn, iam_role_arn } = readFields(Fields, body);
    const profile = this.#get(instance_profile_arn);
    if (iam_role_arn !== undefined || !this.workspace.kernel.switches(switches).profileEditKeepsRole)
      profile.iam_role_arn = iam_role_arn;
  }

  /** Those who could use it lose that role. */
  remove(body: unknown): void {
    const arn = this.#get(readFields(Fields, body).instance_profile_arn).instance_profile_arn;
    const roster = rosterOf(this.workspace);
    this.#byArn.delete(arn);
    for (const identity of roster.all()) roster.rolesOf(identity).delete(arn);
  }

  #get(arn: string): Profile {
    const profile = this.#byArn.get(arn);
    if (profile) return profile;
    throw invalidParameter(`The instance profile ${arn} is not registered.`);
  }

  #validate(arn: string): void {
    const { kernel } = this.workspace;
    const since = this.#firstTried.get(arn) ?? kernel.clock.now();
    this.#firstTried.set(arn, since);
    const isNew = kernel.clock.now() < since + kernel.durations(durations).iamLag;
    if (this.unusable.has(arn) || (isNew && kernel.switches(switches).newProfilesFailValidation)) {
      const cause = "AWS error: You are not authorized to perform this operation.";
      throw refusal(400, "DRY_RUN_FAILED", `Verification of the instance profile failed. ${cause}`);
    }
  }
}

export const profilesOf: (workspace: Workspace) => Profiles = perWorkspace((workspace) => new Profiles(workspace));

export function addProfileRoutes(kernel: Kernel): void {
  const base = "/api/2.0/instance-profiles";
  kernel.workspaceRoute(`GET ${base}/list`, ({ workspace, principal }) => ({
    instance_profiles: unlessEmpty(profilesOf(workspace).usableBy(principal)),
  }));
  for (const action of ["add", "edit", "remove"] as const) {
    kernel.workspaceRoute(`POST ${base}/${action}`, ({ workspace, principal, body }: WorkspaceCall) => {
      if (!principal.isAdmin) throw refusal(403, "PERMISSION_DENIED", "Only admins can manage instance profiles.");
      profilesOf(workspace)[action](body);
    });
  }
}
