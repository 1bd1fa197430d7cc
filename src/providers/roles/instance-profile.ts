import { callerIfKnown, isAdmin } from "../../api/access/caller";
import {
  failsValidation,
  type InstanceProfiles,
  instanceProfilesOf,
  type Profile,
} from "../../api/roles/instance-profiles";
import { compact, type JsonObject } from "../../diff";
import { fromWire, toWire } from "../../resources/core";
import { type InstanceProfileDeclaration, instanceProfileDefinition } from "../../resources/roles/instance-profile";
import type { Handler } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { inWorkspace } from "../scopes";

const { schema } = instanceProfileDefinition;

const FIX_THE_ROLE =
  "Check that the workspace's cross-account role has iam:PassRole on the profile's role, and put that policy in " +
  "dependsOn. If the fault is not one of permissions, set skipValidation: true.";

const bodyOf = (fields: JsonObject): Profile => toWire(schema, fields) as Profile;

export const instanceProfile: Handler<InstanceProfileDeclaration, InstanceProfiles, Profile> = {
  definition: instanceProfileDefinition,
  scope: inWorkspace(instanceProfilesOf),

  async read(step, id) {
    const { cache, http } = step.api;
    const raw = await cache.read(id, step);
    if (raw) return { value: compact(fromWire(schema, raw)), raw };
    if (!(await callerIfKnown(http)) || (await isAdmin(http))) return undefined;
    throw new Refusal(
      "is not among the profiles that the one who deploys may use, and only an admin can tell whether it is gone. " +
        "Deploy as an admin of the workspace.",
    );
  },

  find: ({ api, args }, options) =>
    api.cache.find((profile) => profile.instance_profile_arn === args.instanceProfileArn, options),

  listing: {
    isFull: true,
    list: async (api) =>
      (await api.cache.all()).map((raw) => ({
        id: raw.instance_profile_arn,
        name: raw.instance_profile_arn.replace(/.*\//, ""),
        raw,
      })),
  },

  async create(step) {
    const { api, args, declared } = step;
    const id = await step.once(async () => {
      await api.add({ ...bodyOf(declared), skip_validation: args.skipValidation }).catch((error: unknown) => {
        throw failsValidation(error) ? new Error(`${error.message} ${FIX_THE_ROLE}`, { cause: error }) : error;
      });
      return args.instanceProfileArn;
    });
    return { id };
  },

  async update({ api, edits, target }) {
    if (edits.length > 0) await api.edit(bodyOf(target));
    return {};
  },

  delete: ({ api }, id) => api.remove(id),
};
