import { z } from "zod";
import type { ReadOptions } from "../read-cache";
import { isMissing, isShutOut } from "../databricks";
import { ServiceError } from "../errors";
import { type Call, type Http, path, type Query, type Quota } from "../http";
import { unlessMissing } from "../missing";
import { allPages } from "../pages";

type CallClass = "get" | "list" | "patch" | "write";

const OF_ACCOUNT: Record<CallClass, Quota> = {
  get: { name: "account SCIM get", calls: 20, perSeconds: 1 },
  list: { name: "account SCIM list", calls: 240, perSeconds: 60 },
  patch: { name: "account SCIM patch", calls: 2, perSeconds: 1 },
  write: { name: "account SCIM write", calls: 5, perSeconds: 1 },
};

const WORKSPACE_READS: Quota = { name: "SCIM read", calls: 255, perSeconds: 60 };

const OF_WORKSPACE: Record<CallClass, Quota> = {
  get: WORKSPACE_READS,
  list: WORKSPACE_READS,
  patch: { name: "SCIM patch", calls: 10, perSeconds: 60, isSuspected: true },
  write: { name: "SCIM write", calls: 35, perSeconds: 60, isSuspected: true },
};

/** Identity reads are not monotonic: what one has shown, the next may miss. */
export const EXTRA_READS = 2;

/** The fewest items that a page is expected to hold, whatever `count` asks for. */
export const PAGE_SIZE = 100;

export type CollectionName = "Users" | "ServicePrincipals" | "Groups";

export interface PatchOperation {
  readonly op: "add" | "remove" | "replace";
  readonly path: string;
  readonly value?: string | readonly { readonly value?: string }[];
}

/** A multi-valued attribute, which is left out when it is empty. */
export const Entries = z
  .array(
    z.object({
      value: z.string().optional(),
      $ref: z.string().optional(),
      type: z.string().optional(),
      display: z.string().optional(),
    }),
  )
  .default([]);

export function valuesOf(entries: z.infer<typeof Entries>): string[] {
  return entries.flatMap(({ value }) => value ?? []);
}

/** A role that comes from a group is not the principal's own, and cannot be taken from it. */
export function ownRolesOf(roles: z.infer<typeof Entries>): string[] {
  return valuesOf(roles.filter(({ type }) => type !== "indirect"));
}

/** The members that are groups, or do not say what they are. */
export function groupsAmong(members: z.infer<typeof Entries>): string[] {
  return valuesOf(members.filter(({ $ref = "" }) => !/(^|\/)(Users|ServicePrincipals)\//.test($ref)));
}

/** A filter in which the value stays text, as SCIM writes strings the way JSON does. */
export function equals(attribute: string, value: string): string {
  return `${attribute} eq ${JSON.stringify(value)}`;
}

/** Whether the caller is signed in, and lacks the right to make this call. */
export function isForbidden(error: unknown): error is ServiceError {
  return (
    error instanceof ServiceError &&
    error.status === 403 &&
    !isShutOut(error) &&
    !/invalid access token/i.test(error.detail)
  );
}

/** The SCIM calls of a workspace, or of an account, each within its rate limit. */
export class ScimEndpoint {
  readonly isAccount: boolean;
  private readonly base: string;

  constructor(
    readonly http: Http,
    accountId?: string,
  ) {
    this.isAccount = accountId !== undefined;
    this.base = accountId === undefined ? "/api/2.0/preview/scim/v2" : path`/api/2.0/accounts/${accountId}/scim/v2`;
  }

  get<T>(collection: CollectionName, id: string, schema: z.ZodType<T>, query?: Query): Promise<T | undefined> {
    return unlessMissing(isMissing, this.http.json({ ...this.call("GET", "get", collection, id), query }, schema));
  }

  me<T>(schema: z.ZodType<T>): Promise<T> {
    return this.http.json({ ...this.call("GET", "get", "Me"), query: { excludedAttributes: "entitlements" } }, schema);
  }

  list<T>(collection: CollectionName, schema: z.ZodType<T>, query: Query, readOptions: ReadOptions = {}): Promise<T[]> {
    const Page = z.object({ Resources: z.array(schema).default([]) });
    return allPages(collection, async (startIndex = "1") => {
      const call = { ...this.call("GET", "list", collection), query: { ...query, startIndex, count: 10_000 } };
      const { Resources: items } = await this.http.json({ ...call, ...readOptions }, Page);
      return { items, next: items.length > 0 ? String(Number(startIndex) + items.length) : undefined };
    });
  }

  /** How many there are, in one small call that is not retried for long. `undefined` if the service does not say. */
  async count(collection: CollectionName): Promise<number | undefined> {
    const query = { attributes: "id", startIndex: 1, count: 1 };
    const call = { ...this.call("GET", "list", collection), query, isOptional: true };
    return (await this.http.json(call, z.object({ totalResults: z.coerce.number().optional() }))).totalResults;
  }

  post<T>(collection: CollectionName, entity: object, schema: z.ZodType<T>): Promise<T> {
    const schemas = [`urn:ietf:params:scim:schemas:core:2.0:${collection.slice(0, -1)}`];
    return this.http.json(
      { ...this.call("POST", "write", collection), body: { schemas, ...entity }, once: true },
      schema,
    );
  }

  async patch(collection: CollectionName, id: string, operations: readonly PatchOperation[]): Promise<void> {
    if (operations.length === 0) return;
    const body = { schemas: ["urn:ietf:params:scim:api:messages:2.0:PatchOp"], Operations: operations };
    await this.http.send({ ...this.call("PATCH", "patch", collection, id), body });
  }

  async delete(collection: CollectionName, id: string): Promise<void> {
    await unlessMissing(isMissing, this.http.send(this.call("DELETE", "write", collection, id)));
  }

  private call(method: Call["method"], callClass: CallClass, collection: CollectionName | "Me", id?: string): Call {
    const quota = (this.isAccount ? OF_ACCOUNT : OF_WORKSPACE)[callClass];
    return { method, path: `${this.base}/${collection}${id === undefined ? "" : path`/${id}`}`, quota };
  }
}
