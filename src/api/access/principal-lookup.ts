// Finds principals for a caller who need be no admin. A workspace lets only admins read by id, and gives all others
// lists that show names and ids.
import { compact, difference, union } from "lodash";
import type { z } from "zod";
import { backOff, type Query } from "../http";
import { type Name, Summary } from "./principal-cache";
import {
  type CollectionName,
  EXTRA_READS,
  Entries,
  equals,
  isForbidden,
  ownRolesOf,
  type ScimEndpoint,
  valuesOf,
} from "./scim-endpoint";

const Details = Summary.extend({ members: Entries, groups: Entries, roles: Entries });

export type PrincipalDetails = z.infer<typeof Details>;

const WITHOUT_MEMBERS = { attributes: "id,displayName,groups,roles,entitlements" };

export class PrincipalLookup {
  private mayReadById = true;

  constructor(
    private readonly endpoint: ScimEndpoint,
    private readonly collection: CollectionName,
  ) {}

  /** All that the caller may see of those with this id or name. */
  async find(by: string | Name, query?: Query): Promise<PrincipalDetails[]> {
    const { runtime } = this.endpoint.http;
    for (let attempt = 0; ; attempt++) {
      const found = compact(await (typeof by === "string" ? this.byId(by, query) : this.byName(by, query)));
      if (found.length > 0 || attempt === EXTRA_READS) return found;
      await runtime.clock.sleep(backOff(runtime, attempt));
    }
  }

  /** Of groups: those with these ids, and all that they are in, at any depth. Their members are not read. */
  async withAncestors(ids: readonly string[]): Promise<PrincipalDetails[]> {
    const found: PrincipalDetails[] = [];
    for (let next = ids, seen = ids; next.length > 0; seen = union(seen, next)) {
      const level = (await Promise.all(next.map((id) => this.find(id, WITHOUT_MEMBERS)))).flat();
      found.push(...level);
      next = difference(union(...level.map(({ groups }) => valuesOf(groups))), seen);
    }
    return found;
  }

  /** The ids of those that have a role in their own name. Roles are costly to list, so this is for rare cases. */
  async withRole(role: string): Promise<string[]> {
    const all = await this.endpoint.list(this.collection, Details, { attributes: "id,roles" });
    return all.flatMap(({ id, roles }) => (ownRolesOf(roles).includes(role) ? id : []));
  }

  private async byId(id: string, query?: Query): Promise<(PrincipalDetails | undefined)[]> {
    const listed = async (): Promise<PrincipalDetails | undefined> =>
      (await this.search("id", id)).find((each) => each.id === id);
    return [await this.read(id, query, listed)];
  }

  private async byName({ attribute, value }: Name, query?: Query): Promise<(PrincipalDetails | undefined)[]> {
    // A reduced list may hide the very name that it was filtered by.
    const listed = (await this.search(attribute, value))
      .map((each) => ({ [attribute]: value, ...each }))
      .filter((each) => each[attribute]?.toLowerCase() === value.toLowerCase());
    return Promise.all(listed.map((each) => this.read(each.id, query, () => Promise.resolve(each))));
  }

  private async read(
    id: string,
    query: Query | undefined,
    listed: () => Promise<PrincipalDetails | undefined>,
  ): Promise<PrincipalDetails | undefined> {
    try {
      if (this.mayReadById) return await this.endpoint.get(this.collection, id, Details, query);
    } catch (error) {
      if (this.endpoint.isAccount || !isForbidden(error)) throw error;
      this.mayReadById = false;
    }
    return listed();
  }

  /** It names no `attributes`, as one that the caller may not see gets the call refused. */
  private search(attribute: string, value: string): Promise<PrincipalDetails[]> {
    const excludedAttributes = this.collection === "Groups" ? "members,roles" : "roles";
    return this.endpoint.list(this.collection, Details, { filter: equals(attribute, value), excludedAttributes });
  }
}
