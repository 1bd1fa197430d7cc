import compact from "lodash/compact";
import difference from "lodash/difference";
import map from "lodash/map";
import union from "lodash/union";
import { z } from "zod";
import { Catalogue } from "../catalogue";
import { ServiceError } from "../errors";
import { backOff } from "../http";
import {
  type CollectionName,
  DOUBTS,
  Entries,
  equals,
  PAGE_SIZE,
  type PatchOperation,
  type ScimEndpoint,
  valuesOf,
} from "./scim-endpoint";

const Summary = z.object({
  id: z.string(),
  userName: z.string().optional(),
  applicationId: z.string().optional(),
  displayName: z.string().optional(),
  externalId: z.string().optional(),
  active: z.boolean().default(true),
  entitlements: Entries.transform(valuesOf),
});

const Details = Summary.extend({ members: Entries, groups: Entries, roles: Entries });

/** What a resource compares of a user, a service principal or a group. */
export type Principal = z.infer<typeof Summary>;

export type PrincipalDetails = z.infer<typeof Details>;

export interface Name {
  readonly attribute: "userName" | "applicationId" | "displayName";
  readonly value: string;
}

export interface EntitlementChange {
  readonly grant: readonly string[];
  readonly revoke: readonly string[];
}

const ATTRIBUTES: Record<CollectionName, string> = {
  Users: "id,userName,displayName,externalId,active",
  ServicePrincipals: "id,applicationId,displayName,externalId,active",
  Groups: "id,displayName,externalId",
};

const keyOf = ({ attribute, value }: Name): string => `${attribute} ${value.toLowerCase()}`;

/** The users, the service principals or the groups of one workspace or account. */
export class Principals {
  readonly catalogue: Catalogue<Principal>;
  private readonly attributes: string;
  private readonly contested = new Set<string>();

  constructor(
    private readonly endpoint: ScimEndpoint,
    private readonly collection: CollectionName,
  ) {
    // Roles and members are costly to list, so only what is compared is asked for.
    const attributes = ATTRIBUTES[collection] + (endpoint.isAccount ? "" : ",entitlements");
    this.attributes = attributes;
    this.catalogue = new Catalogue(endpoint.http.runtime, {
      one: (id) => endpoint.get(collection, id, Summary, { attributes }),
      all: (urgency) => endpoint.list(collection, Summary, { attributes }, urgency),
      idOf: ({ id }) => id,
      pageSize: PAGE_SIZE,
      doubts: DOUBTS,
    });
  }

  /** Those of this name in any case, deactivated ones included. */
  named(name: Name, { afresh }: { readonly afresh: boolean }): Promise<Principal[]> {
    return this.catalogue.matching((principal) => hasName(principal, name), {
      afresh: afresh || this.contested.has(keyOf(name)),
      // One search can miss a new principal, and the service would let a second one take the same display name.
      search: async () => {
        const found = await this.search(name, this.attributes);
        return found.length > 0 ? found : this.search(name, this.attributes);
      },
    });
  }

  /** All that the caller, who need be no admin, may see of those with this id or name. */
  async lookUp(by: string | Name): Promise<PrincipalDetails[]> {
    const { endpoint, collection } = this;
    const { runtime } = endpoint.http;
    for (let doubt = 0; ; doubt++) {
      const ids = typeof by === "string" ? [by] : map(await this.search(by, `id,${by.attribute}`), "id");
      const found = compact(await Promise.all(ids.map((id) => endpoint.get(collection, id, Details))));
      if (found.length > 0 || doubt === DOUBTS) return found;
      await runtime.clock.sleep(backOff(runtime, doubt));
    }
  }

  /** Of groups: those with these ids, and all that they are in, at any depth. */
  async withAncestors(ids: readonly string[]): Promise<PrincipalDetails[]> {
    const found: PrincipalDetails[] = [];
    for (let next = ids, seen = ids; next.length > 0; seen = union(seen, next)) {
      const level = (await Promise.all(next.map((id) => this.lookUp(id)))).flat();
      found.push(...level);
      next = difference(union(...level.map(({ groups }) => valuesOf(groups))), seen);
    }
    return found;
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

  remove(id: string): Promise<void> {
    return this.endpoint.delete(this.collection, id);
  }

  private async search(name: Name, attributes: string): Promise<Principal[]> {
    const found = await this.endpoint.list(this.collection, Summary, {
      filter: equals(name.attribute, name.value),
      attributes,
    });
    return found.filter((principal) => hasName(principal, name));
  }

  /** A `remove` may drop more than it names, so revoking replaces the list with what should be left of it. */
  private async entitling(id: string, { grant, revoke }: EntitlementChange): Promise<PatchOperation[]> {
    const held = revoke.length > 0 ? ((await this.catalogue.fresh(id))?.entitlements ?? []) : [];
    const kept = difference(held, revoke);
    if (kept.length === held.length && grant.length === 0) return [];
    const op = kept.length === held.length ? "add" : "replace";
    const value = (op === "add" ? grant : union(kept, grant)).map((name) => ({ value: name }));
    // The service refuses an empty list, and takes one empty entry for it.
    return [{ op, path: "entitlements", value: value.length > 0 ? value : [{}] }];
  }
}

function hasName(principal: Principal, { attribute, value }: Name): boolean {
  return principal[attribute]?.toLowerCase() === value.toLowerCase();
}

/** The status and the wording have both varied. */
export function isTaken(error: unknown): error is ServiceError {
  return error instanceof ServiceError && (error.status === 409 || /already exists/i.test(error.detail));
}

/** The field takes the word as text. */
export function activating(active: boolean): PatchOperation {
  return { op: "replace", path: "active", value: String(active) };
}
