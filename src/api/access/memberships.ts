import { chunk } from "lodash";
import { z } from "zod";
import { ReadCache } from "../read-cache";
import { ServiceError } from "../errors";
import { backOff } from "../http";
import {
  EXTRA_READS,
  Entries,
  equals,
  groupsAmong,
  type PatchOperation,
  type ScimEndpoint,
  valuesOf,
} from "./scim-endpoint";

const GroupMembership = z
  .object({ id: z.string(), displayName: z.string().optional(), members: Entries })
  .transform(({ members, ...group }) => ({
    ...group,
    members: valuesOf(members),
    subgroups: groupsAmong(members),
    names: new Map(members.flatMap(({ value, display }) => (value && display ? [[value, display] as const] : []))),
  }));

/** A group with the ids of its direct members, and of those among them that may be groups. `names` has their display names by id. */
export type GroupMembership = z.infer<typeof GroupMembership>;

export interface Move {
  readonly id: string;
  readonly joins: boolean;
}

const MOVES_PER_CALL = 100;
/** A move that reads do not show is sent again, since a member that is still new is passed over in silence. */
const ROUNDS = 3;
/** With the usual pauses, about half a minute a round. */
const READS = 8;
const READS_AFTER_REFUSAL = 3;

/** Who is in the groups of one workspace or account. */
export class Memberships {
  readonly cache: ReadCache<GroupMembership>;

  constructor(private readonly endpoint: ScimEndpoint) {
    const query = { attributes: "id,displayName,members" };
    this.cache = new ReadCache(endpoint.http.runtime, {
      one: (id) => endpoint.get("Groups", id, GroupMembership, query),
      // An account's list has no members, and a large workspace's times out on them. So each group is read by id.
      idOf: ({ id }) => id,
      extraReads: EXTRA_READS,
    });
  }

  /** Makes the moves in batches, and reads them back. Gives those that never showed, or `undefined` if the group is gone. */
  async move(groupId: string, moves: readonly Move[]): Promise<readonly Move[] | undefined> {
    let pending: readonly Move[] | undefined = moves;
    for (let round = 1; round <= ROUNDS && pending?.length; round++) {
      const sent: readonly Move[] = pending;
      try {
        for (const batch of chunk(sent, MOVES_PER_CALL))
          await this.endpoint.patch("Groups", groupId, operationsOf(batch));
      } catch (error) {
        // One move that has been made already may get its whole batch refused.
        if (!(error instanceof ServiceError) || ![400, 404, 409].includes(error.status)) throw error;
        pending = await this.unseen(groupId, sent, READS_AFTER_REFUSAL);
        if (pending?.length && (pending.length === sent.length || round === ROUNDS)) throw error;
        continue;
      }
      pending = await this.unseen(groupId, sent, READS);
    }
    return pending;
  }

  private async unseen(groupId: string, moves: readonly Move[], maxReads: number): Promise<Move[] | undefined> {
    const { runtime } = this.endpoint.http;
    for (let read = 1; ; read++) {
      const group = await this.cache.fresh(groupId);
      const pending = group && stillToMake(moves, group);
      if (!pending?.length || read === maxReads) return pending;
      await runtime.clock.sleep(backOff(runtime, read));
    }
  }
}

export function stillToMake(moves: readonly Move[], group: GroupMembership): Move[] {
  const members = new Set(group.members);
  return moves.filter(({ id, joins }) => members.has(id) !== joins);
}

function operationsOf(moves: readonly Move[]): PatchOperation[] {
  const value = moves.filter(({ joins }) => joins).map(({ id }) => ({ value: id }));
  const leaving = moves.filter(({ joins }) => !joins);
  return [
    ...(value.length > 0 ? [{ op: "add", path: "members", value } as const] : []),
    ...leaving.map(({ id }) => ({ op: "remove", path: `members[${equals("value", id)}]` }) as const),
  ];
}
