import { z } from "zod";
import { showsInTime } from "../access/confirm";
import {
  type CollectionName,
  Entries,
  equals,
  EXTRA_READS,
  ownRolesOf,
  type PatchOperation,
  type ScimEndpoint,
} from "../access/scim-endpoint";
import { ServiceError } from "../errors";
import { ReadCache } from "../read-cache";

const Holder = z.object({ id: z.string(), roles: Entries.transform(ownRolesOf) });

/** A principal with the roles that it has in its own name. */
export type RoleHolder = z.infer<typeof Holder>;

export interface RoleChange {
  readonly grant: readonly string[];
  readonly revoke: readonly string[];
}

/** The roles of the users, the service principals or the groups of one workspace or account. */
export class PrincipalRoles {
  readonly cache: ReadCache<RoleHolder>;

  constructor(
    private readonly endpoint: ScimEndpoint,
    private readonly collection: CollectionName,
  ) {
    this.cache = new ReadCache(endpoint.http.runtime, {
      // Roles are costly to list, so each principal is read by id.
      one: (id) => endpoint.get(collection, id, Holder, { attributes: "id,roles" }),
      idOf: ({ id }) => id,
      extraReads: EXTRA_READS,
    });
  }

  /** Makes the change in one PATCH, and says whether reads then show it. A principal that is gone has no roles. */
  async change(id: string, { grant, revoke }: RoleChange): Promise<boolean> {
    if (grant.length + revoke.length === 0) return true;
    const isDone = async (): Promise<boolean> => {
      const roles = (await this.cache.fresh(id))?.roles ?? [];
      return grant.every((role) => roles.includes(role)) && !revoke.some((role) => roles.includes(role));
    };
    const operations: PatchOperation[] = [
      ...(grant.length > 0 ? [{ op: "add", path: "roles", value: grant.map((value) => ({ value })) } as const] : []),
      ...revoke.map((role) => ({ op: "remove", path: `roles[${equals("value", role)}]` }) as const),
    ];
    try {
      await this.endpoint.patch(this.collection, id, operations);
    } catch (error) {
      // After a lost answer the PATCH is sent again, and may be refused for having nothing left to do.
      if (error instanceof ServiceError && [400, 404, 409].includes(error.status) && (await isDone())) return true;
      throw error;
    }
    return showsInTime(this.endpoint.http.runtime, isDone);
  }
}
