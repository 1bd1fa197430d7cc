import { difference, union } from "lodash";
import { isMissing } from "../databricks";
import { ServiceError } from "../errors";
import { unlessMissing } from "../missing";
import { confirmRemoval, isRemovedInTime } from "./confirm";
import { keyOf, type Name, type Principal, PrincipalCache, Summary } from "./principal-cache";
import { PrincipalLookup } from "./principal-lookup";
import type { CollectionName, PatchOperation, ScimEndpoint } from "./scim-endpoint";

export type { Name, Principal } from "./principal-cache";
export type { PrincipalDetails } from "./principal-lookup";

export interface EntitlementChange {
  readonly grant: readonly string[];
  readonly revoke: readonly string[];
}

/** The users, the service principals or the groups of one workspace or account. */
export class Principals {
  readonly cache: PrincipalCache;
  readonly lookup: PrincipalLookup;
  private readonly contested = new Set<string>();

  constructor(
    private readonly endpoint: ScimEndpoint,
    private readonly collection: CollectionName,
  ) {
    this.cache = new PrincipalCache(endpoint, collection);
    this.lookup = new PrincipalLookup(endpoint, collection);
  }

  /** Those of this name in any case, deactivated ones included. */
  named(name: Name, { skipCache }: { readonly skipCache: boolean }): Promise<Principal[]> {
    return this.cache.named(name, skipCache || this.contested.has(keyOf(name)));
  }

  /** All of them, or those whose name starts with this one in any case. */
  list(prefix?: Name): Promise<Principal[]> {
    const filter = prefix && `${prefix.attribute} sw ${JSON.stringify(prefix.value)}`;
    const excludedAttributes = this.collection === "Groups" ? "members,roles" : "roles";
    return this.endpoint.list(this.collection, Summary, { filter, excludedAttributes });
  }

  async create(name: Name, entity: object): Promise<Principal> {
    try {
      return await this.endpoint.post(this.collection, entity, Summary);
    } catch (error) {
      // Whichever list showed the name as free is out of date.
      if (isTaken(error)) this.contested.add(keyOf(name));
      throw error;
    }
  }

  /** One PATCH, or none if there is nothing to do. What it does not name stays. */
  change(id: string, operations: readonly PatchOperation[], entitlements?: EntitlementChange): Promise<void> {
    const { endpoint, collection } = this;
    return endpoint.http.runtime.inTurn(["principal", id], async () =>
      endpoint.patch(collection, id, [...operations, ...(entitlements ? await this.entitling(id, entitlements) : [])]),
    );
  }

  /** Takes entitlements away, and reads that back. */
  revoke(id: string, revoke: readonly string[]): Promise<void> {
    return this.takeAway(
      id,
      "the removal of the entitlements",
      () => this.entitling(id, { grant: [], revoke }),
      ({ entitlements }) => !revoke.some((name) => entitlements.includes(name)),
    );
  }

  /** Stops it from signing in, and reads that back. */
  deactivate(id: string): Promise<void> {
    return this.takeAway(
      id,
      "the deactivation",
      () => Promise.resolve([activating(false)]),
      ({ active }) => !active,
    );
  }

  /** Deletes it, and says whether it is gone. It stays in a workspace while it is in a group of the account that is there. */
  async remove(id: string): Promise<boolean> {
    const { runtime } = this.endpoint.http;
    const isGone = async (): Promise<boolean> => !(await this.cache.readOnce(id));
    await this.endpoint.delete(this.collection, id);
    if (!this.endpoint.isAccount) return isRemovedInTime(runtime, isGone);
    await confirmRemoval(runtime, "the delete", isGone);
    return true;
  }

  /** A principal that is gone counts as done. */
  private takeAway(
    id: string,
    what: string,
    plan: () => Promise<PatchOperation[]>,
    isDone: (principal: Principal) => boolean,
  ): Promise<void> {
    const { runtime } = this.endpoint.http;
    return runtime.inTurn(["principal", id], async () => {
      const operations = await plan();
      if (operations.length === 0) return;
      await unlessMissing(isMissing, this.endpoint.patch(this.collection, id, operations));
      await confirmRemoval(runtime, what, async () => {
        const principal = await this.cache.readOnce(id);
        return !principal || isDone(principal);
      });
    });
  }

  /** A `remove` may drop more than it names, so revoking replaces the list with what should be left of it. */
  private async entitling(id: string, { grant, revoke }: EntitlementChange): Promise<PatchOperation[]> {
    const held = revoke.length > 0 ? ((await this.cache.fresh(id))?.entitlements ?? []) : [];
    const kept = difference(held, revoke);
    if (kept.length === held.length && grant.length === 0) return [];
    const op = kept.length === held.length ? "add" : "replace";
    const value = (op === "add" ? grant : union(kept, grant)).map((name) => ({ value: name }));
    // The service refuses an empty list, and takes one empty entry for it.
    return [{ op, path: "entitlements", value: value.length > 0 ? value : [{}] }];
  }
}

/** The status and the wording have both varied. */
export function isTaken(error: unknown): error is ServiceError {
  return error instanceof ServiceError && (error.status === 409 || /already exists/i.test(error.detail));
}

/** The field takes the word as text. */
export function activating(active: boolean): PatchOperation {
  return { op: "replace", path: "active", value: String(active) };
}
