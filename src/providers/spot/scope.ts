import { SpotClient } from "../../api/spot/client";
import { ambientSpotAccount } from "../../api/spot/credentials";
import { type Group, Groups } from "../../api/spot/groups";
import { type Roll, Rolls } from "../../api/spot/rolls";
import type { GroupArgs } from "../../resources/spot/schema";
import type { Scope, Step, UpdateStep } from "../handler";
import { Refusal } from "../lifecycle/failure";

export interface SpotApi {
  readonly groups: Groups;
  readonly rolls: Rolls;
  /** The time by Spot's clock. */
  now(): number;
}

/** Rolls are read only for a group that has `roll`, or had it at the last deploy. */
export type RawGroup = Group & { readonly latestRoll?: Roll };

export type GroupStep = Step<GroupArgs, SpotApi>;
export type GroupUpdate = UpdateStep<GroupArgs, SpotApi, RawGroup>;

/** Objects of a Spot account. */
export const spotScope: Scope<SpotApi> = {
  defaults: (args, runtime) => (args.accountId ? {} : { accountId: ambientSpotAccount(runtime) }),
  confirm(args, defaulted, runtime) {
    const now = defaulted.includes("accountId") ? ambientSpotAccount(runtime) : undefined;
    if (now === undefined || now === args.accountId) return;
    throw new Refusal(
      `is in the Spot account ${args.accountId as string}, but Pulumi config, the environment or the credentials file now ` +
        `names ${now}. Set that back. To move the group, give it the new account as its accountId.`,
    );
  },
  connect: ({ accountId }, runtime) =>
    runtime.shared(["spot", accountId], () => {
      const client = new SpotClient(runtime, accountId as string | undefined);
      return { groups: new Groups(client), rolls: new Rolls(client), now: () => client.now() };
    }),
  place: (args) => args.accountId ?? "the default Spot account",
};
