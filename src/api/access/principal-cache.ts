// The reads of users, service principals or groups that resources make. A few are single calls, and many share a list.
// There may be tens of thousands of principals, so they are counted first, and listed only once the stack has asked for as
// many of them as the list has pages.
import { z } from "zod";
import { ReadCache, type Source, type ReadOptions } from "../read-cache";
import {
  type CollectionName,
  EXTRA_READS,
  Entries,
  equals,
  PAGE_SIZE,
  type ScimEndpoint,
  valuesOf,
} from "./scim-endpoint";

export const Summary = z.object({
  id: z.string(),
  userName: z.string().optional(),
  applicationId: z.string().optional(),
  displayName: z.string().optional(),
  externalId: z.string().optional(),
  active: z.boolean().default(true),
  entitlements: Entries.transform(valuesOf),
});

/** What a resource compares of a user, a service principal or a group. */
export type Principal = z.infer<typeof Summary>;

const Listed = Summary.extend({ active: z.boolean().optional() });

export interface Name {
  readonly attribute: "userName" | "applicationId" | "displayName";
  readonly value: string;
}

const ATTRIBUTES: Record<CollectionName, string> = {
  Users: "id,userName,displayName,externalId,active",
  ServicePrincipals: "id,applicationId,displayName,externalId,active",
  Groups: "id,displayName,externalId",
};

/** So many principals are read one by one before a call is spent on counting. */
const READS_BEFORE_COUNT = 4;

export const keyOf = ({ attribute, value }: Name): string => `${attribute} ${value.toLowerCase()}`;

export class PrincipalCache {
  private readonly attributes: string;
  private readonly single: ReadCache<Principal>;
  private readonly shared: ReadCache<Principal>;
  private readonly askedFor = new Set<string>();
  private total: Promise<number | undefined> | undefined;
  private readonly fromList = new WeakSet<Principal>();
  /** The attributes that a list has shown of anyone. Lists may leave out any other. */
  private readonly listedAttributes = new Set<string>();

  constructor(
    private readonly endpoint: ScimEndpoint,
    private readonly collection: CollectionName,
  ) {
    // Roles and members are costly to list, so only what is compared is asked for.
    this.attributes = ATTRIBUTES[collection] + (endpoint.isAccount ? "" : ",entitlements");
    const source: Source<Principal> = {
      one: (id) => this.readOnce(id),
      idOf: ({ id }) => id,
      pageSize: PAGE_SIZE,
      extraReads: EXTRA_READS,
    };
    this.shared = new ReadCache(endpoint.http.runtime, { ...source, all: (readOptions) => this.list(readOptions) });
    this.single = new ReadCache(endpoint.http.runtime, source);
  }

  /** A list is used only if it is known to show the attributes that are `needed`. */
  async read(id: string, step: { readonly phase: string }, needed: readonly string[]): Promise<Principal | undefined> {
    const found = await ((await this.isWorthListing(id)) ? this.shared : this.single).read(id, step);
    const isShort = found && this.fromList.has(found) && needed.some((name) => !this.listedAttributes.has(name));
    return isShort ? this.fresh(id) : found;
  }

  /** The principal, by a read of its own that starts after this call. */
  fresh(id: string): Promise<Principal | undefined> {
    return this.single.fresh(id);
  }

  /** The same in one call, which may miss a principal that is there. */
  readOnce(id: string): Promise<Principal | undefined> {
    return this.endpoint.get(this.collection, id, Summary, { attributes: this.attributes });
  }

  /** The principal was just made, so a read that misses it is tried again for a while. */
  expect(id: string): void {
    this.single.expect(id);
    this.shared.expect(id);
  }

  async named(name: Name, skipCache: boolean): Promise<Principal[]> {
    const hasName = (principal: Principal): boolean =>
      principal[name.attribute]?.toLowerCase() === name.value.toLowerCase();
    const query = { filter: equals(name.attribute, name.value), attributes: this.attributes };
    const searchOnce = async (): Promise<Principal[]> =>
      (await this.endpoint.list(this.collection, Summary, query)).filter(hasName);
    // One search can miss a new principal, and the service would let a second one take the same display name.
    const search = async (): Promise<Principal[]> => {
      const found = await searchOnce();
      return found.length > 0 ? found : searchOnce();
    };
    return !skipCache && (await this.isWorthListing(keyOf(name)))
      ? this.shared.matching(hasName, { skipCache, search })
      : search();
  }

  private async isWorthListing(key: string): Promise<boolean> {
    // The reads that start together are all counted before any is made.
    await Promise.resolve(this.askedFor.add(key));
    if (this.askedFor.size <= READS_BEFORE_COUNT) return false;
    // The count only saves calls, so its failure is left for the single reads to meet.
    const total = await (this.total ??= this.endpoint.count(this.collection).catch(() => undefined));
    return total !== undefined && total <= this.askedFor.size * PAGE_SIZE;
  }

  private async list(readOptions: ReadOptions): Promise<Principal[]> {
    const items = await this.endpoint.list(this.collection, Listed, { attributes: this.attributes }, readOptions);
    return items.map((item) => {
      for (const [name, value] of Object.entries(item))
        if (!Array.isArray(value) || value.length > 0) this.listedAttributes.add(name);
      const principal = { ...item, active: item.active ?? true };
      this.fromList.add(principal);
      return principal;
    });
  }
}
