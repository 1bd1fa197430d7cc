import { z } from "zod";
import { ServiceError } from "../errors";
import type { Call, Http } from "../http";
import { perClient } from "../per-client";
import { ReadCache } from "../read-cache";

const PATH = "/api/2.0/instance-profiles";

const Profile = z.object({
  instance_profile_arn: z.string(),
  iam_role_arn: z.string().optional(),
  is_meta_instance_profile: z.boolean().optional(),
});
const List = z.object({ instance_profiles: z.array(Profile).default([]) });

export type Profile = z.infer<typeof Profile>;

/** Whether AWS refused the dry run of a launch with the profile. */
export function failsValidation(error: unknown): error is ServiceError {
  return error instanceof ServiceError && error.status === 400 && /verif|validat|AWS error/i.test(error.detail);
}

/** IAM takes a while to spread a new role. */
const NEW_ROLE: Call["retry"] = { when: failsValidation, forSeconds: 120 };

/** The instance profiles of one workspace. */
export class InstanceProfiles {
  /** There is no single read, and the list holds only the profiles that the caller may use. */
  readonly cache: ReadCache<Profile>;

  constructor(readonly http: Http) {
    const all = async (): Promise<Profile[]> =>
      (await http.json({ method: "GET", path: `${PATH}/list` }, List)).instance_profiles;
    this.cache = new ReadCache(http.runtime, {
      all,
      one: async (arn) => (await all()).find((profile) => profile.instance_profile_arn === arn),
      idOf: (profile) => profile.instance_profile_arn,
      singleReadsFirst: 0,
    });
  }

  async add(profile: Profile & { readonly skip_validation?: boolean }): Promise<void> {
    await this.http.send({ method: "POST", path: `${PATH}/add`, body: profile, once: true, retry: NEW_ROLE });
    this.cache.expect(profile.instance_profile_arn);
  }

  async edit(profile: Profile): Promise<void> {
    await this.http.send({ method: "POST", path: `${PATH}/edit`, body: profile, retry: NEW_ROLE });
  }

  /** One that is already gone is a success, in whatever words the service says so. */
  async remove(arn: string): Promise<void> {
    try {
      await this.http.send({ method: "POST", path: `${PATH}/remove`, body: { instance_profile_arn: arn } });
    } catch (error) {
      const mayBeGone = error instanceof ServiceError && [400, 404].includes(error.status);
      if (!mayBeGone || (await this.cache.fresh(arn))) throw error;
    }
  }
}

export const instanceProfilesOf = perClient((http) => new InstanceProfiles(http));
